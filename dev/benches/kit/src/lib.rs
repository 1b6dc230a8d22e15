//! What every benchmark needs: workloads, their bodies, a clock and reports. It has no peer in it.

#![allow(missing_docs, reason = "only the benchmarks use it")]

pub mod bodies;
pub mod cargo;
pub mod heap;
pub mod report;
pub mod timing;
mod workload;

pub use workload::Workload;

/// Reads one body, drops whatever it built, and says whether the body was accepted.
pub type Read = dyn Fn(&[u8]) -> bool;

/// One way to read a workload's bodies.
pub struct Contender {
    /// Its name in the tables.
    pub name: &'static str,
    /// The work that is timed.
    pub read: Box<Read>,
}

impl Contender {
    /// Names a way to read.
    pub fn new(name: &'static str, read: impl Fn(&[u8]) -> bool + 'static) -> Self {
        let read = Box::new(read);
        Self { name, read }
    }
}
