//! The command line.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use peers::Workload;

use crate::bodies::Layout;

/// Measures gpt-runtime against its peers, and prints the ratios.
#[derive(Parser)]
#[command(name = "bench", args_conflicts_with_subcommands = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The sections to run [default: all]
    pub sections: Vec<Section>,
    /// Only these workloads
    #[arg(short, long = "workload", value_delimiter = ',', value_parser = workload())]
    pub workloads: Vec<Workload>,
    /// Only these layouts, in the speed section
    #[arg(short, long = "layout", value_delimiter = ',')]
    pub layouts: Vec<Layout>,
    /// Seconds after which an in-process comparison starts no more rounds, once it has three
    #[arg(short, long, default_value = "0.5", value_parser = seconds)]
    pub time: Duration,
    /// Put these sections' tables and the chart into docs/performance.md
    #[arg(long, conflicts_with_all = ["workloads", "layouts"])]
    pub write: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run one reader of gpt-runtime and nothing else, for a profiler
    Repeat(Repeat),
}

#[derive(Args)]
pub struct Repeat {
    pub operation: Operation,
    #[arg(value_parser = workload())]
    pub workload: Workload,
    #[arg(default_value = "compact")]
    pub layout: Layout,
    /// Passes over the bodies
    #[arg(short = 'n', long, default_value = "100")]
    pub passes: NonZeroUsize,
    /// Distinct bodies [default: as many as the benchmark has]
    #[arg(short, long)]
    pub bodies: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Operation {
    Check,
    Decode,
    /// Decode into Cow<str> fields
    Cow,
    /// Check bodies whose last byte is wrong
    Reject,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// Check and decode against the peers, in each layout
    Speed,
    /// Deserializing by the form against a serde derive
    Serde,
    /// Rejecting at the last byte against accepting
    Reject,
    /// Time and memory for a body ten times the size
    Scale,
    /// Requests a second through an address (needs wrk)
    Http,
    /// Compile time of 100 structs, of a large enum, and of a first build
    Compile,
}

impl Section {
    pub const ALL: [Self; 6] = [
        Self::Speed,
        Self::Serde,
        Self::Reject,
        Self::Scale,
        Self::Http,
        Self::Compile,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Serde => "serde",
            Self::Reject => "reject",
            Self::Scale => "scale",
            Self::Http => "http",
            Self::Compile => "compile",
        }
    }
}

fn workload() -> impl TypedValueParser<Value = Workload> {
    PossibleValuesParser::new(Workload::ALL.map(Workload::name)).try_map(|name| {
        let found = Workload::ALL.into_iter().find(|each| each.name() == name);
        found.ok_or("no such workload")
    })
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
