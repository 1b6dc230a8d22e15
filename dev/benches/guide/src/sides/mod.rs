//! The ways to choose a token.

#[cfg(feature = "glrmask")]
mod glr;
mod llg;
mod ours;

use anyhow::Result;

use crate::model::Model;

/// An engine that has been set up for one vocabulary.
pub trait Side {
    fn compile(&self, schema: &str) -> Result<Box<dyn Compiled + '_>>;
}

/// A form, as one side keeps it between replies.
pub trait Compiled {
    /// Begins a reply of at most `budget` tokens.
    fn begin(&self, budget: usize) -> Result<Box<dyn Reply + '_>>;

    /// Whether it promises to end a reply within its budget.
    fn keeps_budget(&self) -> bool {
        false
    }
}

pub trait Reply {
    /// Finds the best token that is allowed, and commits it.
    fn pick(&mut self, logits: &[f32]) -> Result<u32>;
    fn is_done(&mut self) -> bool;
}

pub type SetUp = fn(&Model) -> Result<Box<dyn Side>>;

/// Ours is the first.
pub const ALL: &[(&str, SetUp)] = &[
    ("ours", ours::set_up),
    ("llguidance mask", |model| llg::set_up(model, false)),
    ("llguidance check", |model| llg::set_up(model, true)),
    #[cfg(feature = "glrmask")]
    ("glrmask", glr::set_up),
];
