//! Holds derived forms, validators and decoders to each other, to serde and to public suites.

mod allocation;
mod auto;
mod bodies;
mod custom;
mod deserialize;
mod differential;
mod exactness;
mod harness;
mod hostile;
#[cfg(unix)]
mod page_boundary;
mod ported;
mod public_suites;
mod published;
mod rejections;
mod with_serde;

/// Derives `Form`, and what assertions need, for each item.
macro_rules! forms {
    ($($item:item)*) => { $(#[derive(gpt_runtime::Form, serde::Serialize, Debug, PartialEq)] $item)* };
}
use forms;
