//! Makes a value of JSON that the machine has accepted.

use std::sync::Arc;

use gpt_runtime::Rejection;

use crate::Fault;

pub(crate) type Maker<T> = Arc<dyn Fn(&[u8]) -> Result<T, Fault> + Send + Sync>;

pub(crate) enum Build<T> {
    /// A type's own `decode`. As a closure it would need `T: 'static`.
    Decode(fn(&[u8]) -> Result<T, Rejection>),
    Composed(Maker<T>),
}

impl<T> Build<T> {
    pub fn composed(make: impl Fn(&[u8]) -> Result<T, Fault> + Send + Sync + 'static) -> Self {
        Self::Composed(Arc::new(make))
    }

    #[inline]
    pub fn run(&self, body: &[u8]) -> Result<T, Fault> {
        match self {
            Self::Decode(decode) => decode(body).map_err(Fault::from),
            Self::Composed(make) => make(body),
        }
    }
}

impl<T> Clone for Build<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Decode(decode) => Self::Decode(*decode),
            Self::Composed(make) => Self::Composed(Arc::clone(make)),
        }
    }
}
