//! Times one side on one form, and checks what it writes.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gpt_extract::Extractor;

use crate::forms::Form;
use crate::model::Model;
use crate::sides::{Compiled, Side};

/// How many tokens are timed in a round, with each kind of logits.
const FOLLOWED: usize = 4000;
const RANDOM: usize = 2000;
/// The budget of a reply to random logits, at which a peer is cut off. A body has this much to spare.
const BUDGET: usize = 400;
/// A side gets this many rounds, but begins no more of them after `PATIENCE`.
const ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_millis(1200);

/// The seconds that each step took, or why there are none.
pub type Times = Result<Vec<f64>>;

pub struct Measured {
    pub following: Times,
    pub random: Times,
    /// Its one step goes from the schema's text to the first token.
    pub first: Times,
}

pub struct Task<'a> {
    model: &'a Model,
    form: &'a Form,
    /// The tokens of enough bodies.
    bodies: Vec<Vec<u32>>,
}

impl<'a> Task<'a> {
    pub fn new(model: &'a Model, form: &'a Form) -> Result<Self> {
        let (mut bodies, mut count) = (Vec::new(), 0);
        for body in &form.bodies {
            if count < FOLLOWED {
                bodies.push(model.split(body)?);
                count += bodies[bodies.len() - 1].len();
            }
        }
        Ok(Self {
            model,
            form,
            bodies,
        })
    }

    /// Every round compiles anew and takes the same steps. Each step counts with its least time, which leaves out
    /// what other processes did to it.
    pub fn measure(&self, side: &dyn Side) -> Measured {
        let start = Instant::now();
        let mut least = self.round(side);
        for _ in (1..ROUNDS).take_while(|_| start.elapsed() < PATIENCE) {
            let next = self.round(side);
            lower(&mut least.following, next.following);
            lower(&mut least.random, next.random);
            lower(&mut least.first, next.first);
        }
        least
    }

    fn round(&self, side: &dyn Side) -> Measured {
        let mut logits = vec![0.0; self.model.tokens.len()];
        let wish = self.bodies[0][0];
        self.model
            .step(&mut Rng::with_seed(1), Some(wish), &mut logits);
        let start = Instant::now();
        let ready = side.compile(&self.form.schema).and_then(|compiled| {
            let mut reply = compiled.begin(BUDGET)?;
            let (token, seconds) = (reply.pick(&logits)?, start.elapsed().as_secs_f64());
            ensure!(token == wish, "it refuses the first token");
            drop(reply);
            Ok((compiled, seconds))
        });
        match ready {
            Ok((compiled, seconds)) => Measured {
                following: self.following(&*compiled, &mut logits),
                random: self.random(&*compiled, &mut logits),
                first: Ok(vec![seconds]),
            },
            Err(why) => {
                let failed = || Err(anyhow::anyhow!("it cannot take the form: {why}"));
                Measured {
                    following: failed(),
                    random: failed(),
                    first: failed(),
                }
            }
        }
    }

    fn following(&self, compiled: &dyn Compiled, logits: &mut [f32]) -> Times {
        let (mut times, mut rng) = (Vec::with_capacity(FOLLOWED), Rng::with_seed(2));
        for body in &self.bodies {
            let mut reply = compiled.begin(body.len() + BUDGET)?;
            for (at, &wish) in body.iter().enumerate().take(FOLLOWED - times.len()) {
                self.model.step(&mut rng, Some(wish), logits);
                let token = timed(&mut times, || reply.pick(logits))?;
                let text = || self.model.text(&body[at.saturating_sub(8)..=at]);
                ensure!(token == wish, "it refuses the end of `{}`", text());
                ensure!(
                    reply.is_done() == (at + 1 == body.len()),
                    "it is wrong about the end at `{}`",
                    text()
                );
            }
        }
        Ok(times)
    }

    fn random(&self, compiled: &dyn Compiled, logits: &mut [f32]) -> Times {
        let (mut times, mut rng) = (Vec::with_capacity(RANDOM + BUDGET), Rng::with_seed(3));
        let judge = Extractor::from_schema(&self.form.schema)?;
        while times.len() < RANDOM {
            let (mut reply, mut tokens) = (compiled.begin(BUDGET)?, Vec::new());
            while tokens.len() < BUDGET && !reply.is_done() {
                self.model.step(&mut rng, None, logits);
                tokens.push(timed(&mut times, || reply.pick(logits))?);
            }
            if reply.is_done() {
                let text = self.model.text(&tokens);
                judge
                    .decode(&text)
                    .context("it wrote a text that the form does not admit")?;
            }
        }
        Ok(times)
    }
}

fn timed<T>(times: &mut Vec<f64>, step: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = step();
    times.push(start.elapsed().as_secs_f64());
    result
}

fn lower(least: &mut Times, next: Times) {
    match (least, next) {
        (Ok(least), Ok(next)) => least.iter_mut().zip(next).for_each(|(a, b)| *a = a.min(b)),
        (least, next) => *least = next,
    }
}
