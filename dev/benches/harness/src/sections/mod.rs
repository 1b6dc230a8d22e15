//! The measurements, and their targets.

pub mod compile;
pub mod http;
pub mod reject;
pub mod scale;
pub mod serde;
pub mod speed;
