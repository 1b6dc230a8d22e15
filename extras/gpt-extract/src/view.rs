//! The seam between an extractor and what one consumer is sent.

use crate::json::Json;
use crate::model::{Id, Model};

/// A form as one consumer takes it, and the way back from its answers.
pub(crate) trait View: Send + Sync {
    /// Just what the model may write. Faults, repair and streams judge by this.
    fn written(&self) -> &Model;

    /// The schema to send, which may admit more.
    fn schema(&self) -> &str;

    /// The form's own JSON for `json`, which is a valid value of `node` in [`Self::written`].
    ///
    /// `branch` gives the first of a node's branches that admits a value. Each value keeps its place.
    fn back(&self, node: Id, json: &Json, branch: &mut dyn FnMut(Id, &Json) -> Id) -> Json;
}
