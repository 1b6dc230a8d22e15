//! Root types that between them use every attribute and every supported type.

/// Derives `Form` and `Serialize` for each item.
macro_rules! forms {
    ($($item:item)*) => { $(#[derive(gpt_runtime::Form, serde::Serialize)] $item)* };
}

/// Defines `subjects`, which lists a module's roots.
macro_rules! roots {
    ($($root:ty),* $(,)?) => {
        /// This module's root types.
        pub fn subjects() -> Vec<crate::Subject> {
            vec![$(crate::subject!($root)),*]
        }
    };
}

pub mod collections;
pub mod enums;
pub mod lookalikes;
pub mod recursion;
pub mod scalars;
pub mod strings;
pub mod structs;

/// Every root type.
pub fn subjects() -> Vec<crate::Subject> {
    [
        scalars::subjects(),
        strings::subjects(),
        collections::subjects(),
        structs::subjects(),
        enums::subjects(),
        recursion::subjects(),
        lookalikes::subjects(),
    ]
    .concat()
}
