//! Compiles public JSON Schemas, builds the generated code with rustc, and judges it against the
//! `jsonschema` crate. `dev/scripts/live/schemas.sh` runs it.

mod batch;
mod canonical;
mod data;
mod figures;
mod limits;
mod mutate;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use gpt_compiler::Schema;
use serde_json::Value;

use crate::batch::{Job, ROOT, Rustc};
use crate::data::Trial;
use crate::figures::{Figures, generate};

#[derive(Parser)]
struct Options {
    /// The folder with real-schemas.jsonl and json-schema-test-suite
    data: Option<PathBuf>,
    /// Take every Nth schema
    #[arg(long, default_value = "1")]
    every: NonZero<usize>,
    /// Take each form in this folder's insta snapshots to types and back
    #[arg(long, requires = "runtime")]
    round_trip: Vec<PathBuf>,
    /// Build the largest forms that the compiler lets through
    #[arg(long, requires = "runtime")]
    limits: bool,
    /// The built libgpt_runtime-*.rlib. Without it, code is generated but not built
    #[arg(long)]
    runtime: Option<PathBuf>,
    /// Where finished batches are kept, so that a stopped run can go on
    #[arg(long, default_value = "target/schema-trials")]
    work: PathBuf,
    /// List each refusal, and each valid instance that is lost
    #[arg(long)]
    verbose: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let work = options.work.clone();
    let rustc = options
        .runtime
        .clone()
        .map(|runtime| Rustc { runtime, work });
    let mut faults = Vec::new();
    if let Some(folder) = &options.data {
        let mut run = |name: &str, load: fn(&Path) -> Result<Vec<Trial>>, targets: (f64, f64)| {
            let trials = load(&folder.join(name))?
                .into_iter()
                .step_by(options.every.get());
            let mut figures = Figures::measure(&trials.collect::<Vec<_>>(), rustc.as_ref())?;
            figures.require(targets.0, targets.1);
            println!("{name}");
            figures.print();
            if options.verbose {
                figures.losses.iter().for_each(|loss| println!("  {loss}"));
            }
            faults.append(&mut figures.faults);
            anyhow::Ok(())
        };
        run("real-schemas.jsonl", data::lines, (92.0, 85.0))?;
        run("json-schema-test-suite", data::suite, (0.0, 0.0))?;
    }
    if let Some(rustc) = rustc.as_ref().filter(|_| options.limits) {
        limits::run(rustc)?;
    }
    if let Some(rustc) = rustc.filter(|_| !options.round_trip.is_empty()) {
        faults.extend(round_trip(&options.round_trip, &rustc)?);
    }
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    ensure!(faults.is_empty(), "{} faults", faults.len());
    Ok(())
}

/// Compiles each form untightened, and lists those whose generated type publishes another.
fn round_trip(folders: &[PathBuf], rustc: &Rustc) -> Result<Vec<String>> {
    let (mut forms, mut jobs) = (Vec::new(), Vec::new());
    for folder in folders {
        for path in data::files(folder, "snap")? {
            let text = std::fs::read_to_string(&path)?;
            let content = text.split_once("\n---\n").map_or("", |it| it.1);
            let is_form =
                |it: &Value| it["additionalProperties"] == false || it["anyOf"].is_array();
            if let Some(form) = serde_json::from_str(content).ok().filter(is_form) {
                let code = generate(Schema::value(ROOT, form.clone()))?
                    .code()
                    .to_owned();
                jobs.push(Job {
                    code,
                    bodies: Vec::new(),
                });
                forms.push((path, form));
            }
        }
    }
    ensure!(!forms.is_empty(), "no snapshot holds a form");
    let mut faults = Vec::new();
    for ((path, form), answer) in forms.iter().zip(rustc.answers(&jobs)) {
        if !canonical::are_equivalent(form, &answer?.form) {
            faults.push(format!(
                "{}: the generated type has another form",
                path.display()
            ));
        }
    }
    println!(
        "round trips\n  {} of {} forms are equivalent",
        forms.len() - faults.len(),
        forms.len()
    );
    Ok(faults)
}
