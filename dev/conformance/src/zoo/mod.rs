//! Root types that between them use every attribute and every supported type.

/// Derives `Form` and `Serialize` for each item.
macro_rules! forms {
    ($($item:item)*) => { $(#[derive(gpt_runtime::Form, serde::Serialize)] $item)* };
}

/// Defines `subjects`, which lists a module's roots.
macro_rules! roots {
    ($($root:ident $(<$lifetime:lifetime>)?),* $(,)?) => {
        /// This module's root types.
        pub fn subjects() -> Vec<crate::Subject> {
            vec![$(crate::subject!($root $(<$lifetime>)?)),*]
        }
    };
}

pub mod auto;
pub mod collections;
pub mod enums;
pub mod lookalikes;
pub mod recursion;
pub mod ruled;
pub mod scalars;
pub mod strings;
pub mod structs;

/// Every root type whose `decode` takes all that its form does.
pub fn subjects() -> Vec<crate::Subject> {
    [
        scalars::subjects(),
        strings::subjects(),
        collections::subjects(),
        structs::subjects(),
        enums::subjects(),
        recursion::subjects(),
        lookalikes::subjects(),
        auto::subjects(),
    ]
    .concat()
}
