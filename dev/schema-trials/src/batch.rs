//! Builds the code of many schemas as one program, and asks it for forms and verdicts.

use std::fmt::Write;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// For each schema, reads a line of bodies, and writes its form and a line of verdicts.
const JUDGE: &str = r#"
fn judge<T: gpt_runtime::Root + gpt_runtime::DecodeOwned>() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", T::SCHEMA);
    for body in line.split_terminator('\t') {
        assert_eq!(T::check(body).is_ok(), T::decode(body).is_ok(), "{body}");
        print!("{}", u8::from(T::check(body).is_ok()));
    }
    println!();
}
"#;

/// The name that every trial gives its root type.
pub const ROOT: &str = "Document";

pub struct Job {
    pub code: String,
    pub bodies: Vec<Value>,
}

pub struct Answer {
    pub form: Value,
    pub accepted: Vec<bool>,
}

pub struct Rustc {
    /// `libgpt_runtime-*.rlib`, in the folder that also has its dependencies.
    pub runtime: PathBuf,
    /// Where answers are kept, so that a run that is stopped can go on.
    pub work: PathBuf,
}

impl Rustc {
    /// An answer for each job, or why its code does not build or run.
    pub fn answers(&self, jobs: &[Job]) -> Vec<Result<Answer>> {
        match (self.run(jobs), jobs) {
            (Ok(answers), _) => answers.into_iter().map(Ok).collect(),
            (Err(error), [_]) => vec![Err(error)],
            (Err(_), _) => jobs
                .chunks(jobs.len().div_ceil(2).max(1))
                .flat_map(|it| self.answers(it))
                .collect(),
        }
    }

    fn run(&self, jobs: &[Job]) -> Result<Vec<Answer>> {
        let mut program = format!("#![deny(warnings)]{JUDGE}");
        let (mut calls, mut input) = (String::new(), String::new());
        for (index, job) in jobs.iter().enumerate() {
            writeln!(program, "mod m{index} {{\n{}}}", job.code)?;
            writeln!(calls, "judge::<m{index}::{ROOT}>();")?;
            job.bodies
                .iter()
                .try_for_each(|body| write!(input, "{body}\t"))?;
            input.push('\n');
        }
        writeln!(program, "fn main() {{\n{calls}}}")?;

        let mut hasher = DefaultHasher::new();
        (&program, &input, fs::metadata(&self.runtime)?.modified()?).hash(&mut hasher);
        let stem = self.work.join(format!("batch_{:016x}", hasher.finish()));
        let [source, bodies, binary, answers] =
            ["rs", "in", "exe", "out"].map(|it| stem.with_extension(it));
        if !answers.exists() {
            fs::create_dir_all(&self.work)?;
            fs::write(&source, program)?;
            fs::write(&bodies, input)?;
            let deps = self
                .runtime
                .parent()
                .context("the runtime is not in a folder")?;
            let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
            rustc
                .args([
                    "--edition=2024",
                    "-Ccodegen-units=1",
                    "--error-format=short",
                    "-L",
                ])
                .arg(deps);
            rustc.arg(format!("--extern=gpt_runtime={}", self.runtime.display()));
            output(rustc.arg(&source).arg("-o").arg(&binary))?;
            fs::write(
                &answers,
                output(Command::new(&binary).stdin(File::open(&bodies)?))?,
            )?;
            [source, bodies, binary]
                .iter()
                .try_for_each(fs::remove_file)?;
        }

        let text = fs::read_to_string(answers)?;
        let lines: Vec<_> = text.lines().collect();
        ensure!(lines.len() == 2 * jobs.len(), "the answers are incomplete");
        let answer = |pair: &[&str]| {
            Ok(Answer {
                form: serde_json::from_str(pair[0])?,
                accepted: pair[1].chars().map(|verdict| verdict == '1').collect(),
            })
        };
        lines.chunks(2).map(answer).collect()
    }
}

/// What a command printed. Anything on stderr is a failure: some of rustc's warnings cannot be denied.
fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success() && errors.is_empty(),
        "{}: {errors}",
        output.status
    );
    Ok(output.stdout)
}
