//! The seam between an extractor and what one consumer is sent.

use crate::Error;
use crate::json::Json;
use crate::model::{Id, Model};
use crate::route::Route;

/// Gives the first of a node's branches that admits a value.
pub(crate) type Branch<'a> = dyn FnMut(Id, &Json) -> Id + 'a;

/// A form as one consumer takes it, and the way back from its answers.
pub(crate) trait View: Send + Sync {
    /// Just what the model may write. Faults, repair and streams judge by this.
    fn written(&self) -> &Model;

    /// The schema to send, which may admit more.
    fn schema(&self) -> &str;

    /// Whether the consumer takes that schema.
    fn fits(&self) -> Result<(), Error>;

    /// What the model would write for `json`, which `form` admits.
    fn there(&self, form: &Model, json: &Json, branch: &mut Branch<'_>) -> Json;

    /// The form's own JSON for `json`, which is a valid value of `node` in [`Self::written`], or the
    /// start of one. A start may be too short to tell. Each value keeps its place.
    fn back(&self, node: Id, json: &Json) -> Option<Json>;

    /// Whether [`Self::back`] ever changes a value.
    fn reshapes(&self) -> bool;

    /// Where the form's lists at the end of `route` are written, as paths.
    fn lists(&self, route: &Route) -> Vec<String>;
}
