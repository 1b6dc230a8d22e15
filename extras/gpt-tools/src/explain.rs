//! All that is wrong with a call's arguments, so that a model can mend them in one try.

use std::sync::OnceLock;

use gpt_extract::{Body, Extractor, Faults};
use gpt_runtime::Rejection;

use crate::CallError;

/// The reader alone decides on a call. The form is read only once one has been rejected.
pub(crate) struct Explainer {
    form: &'static str,
    extractor: OnceLock<Option<Extractor<Body>>>,
}

impl Explainer {
    pub(crate) fn new(form: &'static str) -> Self {
        let extractor = OnceLock::new();
        Self { form, extractor }
    }

    /// Arguments that fit the form have broken a rule of the type's own, which `rejection` names.
    pub(crate) fn faults(&self, arguments: &[u8], rejection: Rejection) -> Faults {
        let extractor = self
            .extractor
            .get_or_init(|| Extractor::from_form(self.form).ok());
        let faults = extractor.as_ref().map(|it| it.faults(arguments));
        faults
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| gpt_extract::Fault::from(rejection).into())
    }

    /// Puts every fault in place of the first.
    pub(crate) fn widen(&self, arguments: &[u8], error: CallError) -> CallError {
        match error {
            CallError::Rejected(first) => {
                CallError::Unreadable(self.faults(arguments, first).to_string())
            }
            other => other,
        }
    }
}
