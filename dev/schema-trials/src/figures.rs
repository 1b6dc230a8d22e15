//! Runs one set of trials, and counts what came of them.

use std::time::{Duration, Instant};

use anyhow::Result;
use gpt_compiler::{Build, BuildError, Generated, Schema, Tighten};
use serde_json::Value;

use crate::batch::{Answer, Job, ROOT, Rustc};
use crate::data::Trial;
use crate::mutate::mutants;

const BATCH: usize = 25;
const MUTANTS: usize = 40;

#[derive(Default)]
pub struct Figures {
    schemas: usize,
    compiled: usize,
    built: usize,
    times: Vec<Duration>,
    /// Valid instances: of all schemas, of those that compiled, and those accepted.
    valid: [usize; 3],
    invalid: usize,
    invalid_accepted: usize,
    /// Those of them that are invalid only for writing an integer as `1.0`, which draft 4 forbids.
    /// The form allows it, so rejecting them would be a disagreement.
    respelled: usize,
    bodies: usize,
    disagreements: usize,
    /// Everything that must never happen, a line each.
    pub faults: Vec<String>,
    /// What may happen but is worth a look: refusals and lost instances.
    pub losses: Vec<String>,
}

pub fn generate(schema: Schema) -> Result<Generated, BuildError> {
    Build::new().schema(schema).generate()
}

impl Figures {
    pub fn measure(trials: &[Trial], rustc: Option<&Rustc>) -> Result<Self> {
        let mut figures = Self::default();
        for trials in trials.chunks(BATCH) {
            let compiled = trials
                .iter()
                .filter_map(|it| Some((it, figures.compile(it)?)));
            let (trials, jobs): (Vec<_>, Vec<_>) = compiled.unzip();
            let answers = rustc.map(|it| it.answers(&jobs)).unwrap_or_default();
            for ((trial, job), answer) in trials.into_iter().zip(&jobs).zip(answers) {
                match answer {
                    Ok(answer) => figures.judge(trial, job, &answer)?,
                    Err(error) => figures.faults.push(format!("{}: {error}", trial.name)),
                }
            }
        }
        figures.times.sort();
        Ok(figures)
    }

    fn compile(&mut self, trial: &Trial) -> Option<Job> {
        let schema = Schema::value(ROOT, trial.schema.clone());
        let start = Instant::now();
        let generated = generate(schema.tighten(Tighten::default()).ignore_unknown(true));
        self.times.push(start.elapsed());
        self.schemas += 1;
        let valid = trial.tests.iter().filter(|it| it.valid).count();
        self.valid[0] += valid;
        match generated {
            Ok(generated) => {
                self.compiled += 1;
                self.valid[1] += valid;
                let labelled = trial.tests.iter().map(|it| it.data.clone());
                let bodies = labelled.chain(mutants(trial, MUTANTS)).collect();
                return Some(Job {
                    code: generated.code().to_owned(),
                    bodies,
                });
            }
            Err(error) => match error.notes().first() {
                Some(note) => self.losses.push(format!("{}: refused: {note}", trial.name)),
                None => self
                    .faults
                    .push(format!("{}: failed with no place: {error}", trial.name)),
            },
        }
        None
    }

    fn judge(&mut self, trial: &Trial, job: &Job, answer: &Answer) -> Result<()> {
        let name = &trial.name;
        let oracle = |schema: &Value| {
            jsonschema::options()
                .should_validate_formats(true)
                .build(schema)
        };
        let form = oracle(&answer.form)?;
        // A schema that the oracle cannot read is judged by its labels alone.
        let source = oracle(&trial.schema).ok();
        self.built += 1;
        for (index, (body, &accepted)) in job.bodies.iter().zip(&answer.accepted).enumerate() {
            self.bodies += 1;
            if accepted != form.is_valid(body) {
                self.disagreements += 1;
                self.faults
                    .push(format!("{name}: code and form disagree on {body}"));
            }
            let label = trial.tests.get(index).map(|it| it.valid);
            let valid = label.or_else(|| source.as_ref().map(|it| it.is_valid(body)));
            self.invalid += usize::from(valid == Some(false));
            if accepted && valid == Some(false) {
                self.invalid_accepted += 1;
                // Only under draft 4 does the oracle tell the two spellings apart.
                let only_spelling = source.as_ref().is_some_and(|source| {
                    !source.is_valid(body) && source.is_valid(&with_plain_integers(body))
                });
                if only_spelling {
                    self.respelled += 1;
                } else {
                    self.faults
                        .push(format!("{name}: accepts the invalid {body}"));
                }
            } else if label == Some(true) {
                self.valid[2] += usize::from(accepted);
                if let Err(why) = form.validate(body) {
                    let at = why.instance_path();
                    self.losses.push(format!(
                        "{name}: lost at {at}: {:.200}",
                        why.masked().to_string()
                    ));
                }
            }
        }
        if let Err(error) = generate(Schema::value(ROOT, answer.form.clone())) {
            self.faults.push(format!(
                "{name}: its form does not compile untightened: {error}"
            ));
        }
        Ok(())
    }

    /// Adds a fault if too few schemas compiled, or too few of all valid instances were accepted.
    pub fn require(&mut self, compiled: f64, accepted: f64) {
        if percent(self.compiled, self.schemas) < compiled {
            self.faults
                .push(format!("fewer than {compiled}% of the schemas compile"));
        }
        if self.built > 0 && percent(self.valid[2], self.valid[0]) < accepted {
            self.faults.push(format!(
                "fewer than {accepted}% of the valid instances are accepted"
            ));
        }
    }

    pub fn print(&self) {
        let share = |label: &str, part, whole| {
            println!(
                "  {label:<36}{part} of {whole} ({:.1}%)",
                percent(part, whole)
            );
        };
        share("schemas that compile", self.compiled, self.schemas);
        if let (Some(median), Some(most)) =
            (self.times.get(self.times.len() / 2), self.times.last())
        {
            println!(
                "  {:<36}median {median:.1?}, most {most:.1?}",
                "time to generate"
            );
        }
        if self.built > 0 {
            share("generated code that builds", self.built, self.compiled);
            share("valid instances accepted", self.valid[2], self.valid[0]);
            share(
                "  of the schemas that compile",
                self.valid[2],
                self.valid[1],
            );
            share(
                "invalid bodies accepted",
                self.invalid_accepted,
                self.invalid,
            );
            println!("  {:<36}{}", "  for a 1.0 in draft 4", self.respelled);
            share("code and form disagree", self.disagreements, self.bodies);
        }
    }
}

fn with_plain_integers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_plain_integers).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(name, value)| (name.clone(), with_plain_integers(value)))
            .collect(),
        _ => match value.as_f64().filter(|_| value.is_f64()) {
            Some(float) if (float as i64) as f64 == float => Value::from(float as i64),
            _ => value.clone(),
        },
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
