//! The benchmark's measurements.
//!
//! gpt-runtime comes in as a [`Product`], so a change to it does not rebuild this crate.

mod agreement;
mod options;
mod repeat;
mod sections;

use anyhow::{Result, ensure};
use clap::Parser;
use kit::{bodies, cargo, heap, report, timing};
use peers::{Contender, Deserializing, Peers, Workload};

use crate::bodies::Layout;
use crate::options::{Command, Options, Section};
use crate::report::Page;

/// gpt-runtime, as the benchmark sees it.
pub struct Product {
    /// Its readers for a workload.
    pub readers: fn(Workload) -> Readers,
    /// `decode` for a list of lists of strings, with bounds of 16.
    pub snug: Contender,
    /// The same with bounds of 100,000.
    pub roomy: Contender,
}

/// What gpt-runtime derives for one workload.
pub struct Readers {
    /// The published form.
    pub schema: &'static str,
    /// `check`.
    pub check: Contender,
    /// `decode` into `String` fields.
    pub decode: Contender,
    /// `decode`, and a clone of its value.
    pub decode_and_clone: Contender,
    /// `Deserialize` by the form.
    pub deserializing: Deserializing,
    /// `decode` into `Cow<str>` fields.
    pub decode_borrowed: Contender,
    /// Where `check` rejects a body, if it does.
    pub rejected_at: fn(&[u8]) -> Option<usize>,
}

/// Everyone who reads one workload.
struct Field {
    workload: Workload,
    ours: Readers,
    peers: Peers,
}

/// Runs what the command line asks for.
///
/// # Errors
///
/// If a contender gives a wrong verdict, a tool fails, or the docs cannot be written.
pub fn main(product: &Product) -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run the benchmark with --release");
    let options = Options::parse();
    match &options.command {
        Some(Command::Repeat(request)) => repeat::run(product, request),
        None => measure(product, &options),
    }
}

fn measure(product: &Product, options: &Options) -> Result<()> {
    let workloads = chosen(&options.workloads, &Workload::ALL);
    let layouts = chosen(&options.layouts, &Layout::ALL);
    let mut page = options.write.then(Page::open).transpose()?;

    let field = |&workload| Field {
        workload,
        ours: (product.readers)(workload),
        peers: Peers::new(workload),
    };
    let fields: Vec<Field> = workloads.iter().map(field).collect();
    fields.iter().try_for_each(agreement::verify)?;

    for section in chosen(&options.sections, &Section::ALL) {
        let report = match section {
            Section::Speed => sections::speed::run(&fields, &layouts, options.time)?,
            Section::Serde => sections::serde::run(&fields, options.time)?,
            Section::Reject => sections::reject::run(&fields, options.time)?,
            Section::Scale => sections::scale::run(product, &fields, options.time)?,
            Section::Http => sections::http::run()?,
            Section::Compile => sections::compile::run()?,
        };
        println!("{}", report.markdown());
        if let Some(page) = &mut page {
            page.update(section.name(), &report)?;
        }
    }
    Ok(())
}

/// What was asked for, in the order of `all`; or everything, if nothing was.
fn chosen<T: Copy + PartialEq>(asked: &[T], all: &[T]) -> Vec<T> {
    let wanted = |item: &T| asked.is_empty() || asked.contains(item);
    all.iter().copied().filter(wanted).collect()
}
