//! The real `gptform` binary, against files and loopback servers.

mod act;
mod challenge;
mod compile;
mod extract;
mod files;
mod generators;
mod judging;
mod kept;
mod live;
#[cfg(feature = "llama")]
mod local;
mod mock;
mod probe;
#[cfg(unix)]
mod programs;
#[path = "../../../../dev/released/gptform.rs"]
mod released;
mod run;
mod servers;
mod verdicts;
