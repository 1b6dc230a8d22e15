//! Times the sides on one form, and checks what they write.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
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
/// A side gets this many rounds, but begins no more of them once it has spent `PATIENCE`.
const ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(2);
const FIRST: Duration = Duration::from_millis(30);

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

    /// The sides take turns, so that they meet the same machine. Every round compiles anew and takes the same steps,
    /// and each step counts with its least time, which leaves out what other processes did to it.
    pub fn measure(&self, sides: &[Box<dyn Side>]) -> Vec<Measured> {
        let timed_round = |side: &dyn Side| {
            let start = Instant::now();
            (self.round(side), start.elapsed())
        };
        let mut all = Vec::from_iter(sides.iter().map(|it| timed_round(&**it)));
        for _ in 1..ROUNDS {
            for (side, (least, spent)) in sides.iter().zip(&mut all) {
                if *spent < PATIENCE {
                    let (next, time) = timed_round(&**side);
                    lower(&mut least.following, next.following);
                    lower(&mut least.random, next.random);
                    lower(&mut least.first, next.first);
                    *spent += time;
                }
            }
        }
        all.into_iter().map(|it| it.0).collect()
    }

    fn round(&self, side: &dyn Side) -> Measured {
        let mut logits = vec![0.0; self.model.tokens.len()];
        match self.first(side, &mut logits) {
            Ok((compiled, seconds)) => Measured {
                following: self.following(&*compiled, &mut logits),
                random: self.random(&*compiled, &mut logits),
                first: Ok(vec![seconds]),
            },
            Err(why) => {
                let failed = || Err(anyhow!("it cannot take the form: {why}"));
                Measured {
                    following: failed(),
                    random: failed(),
                    first: failed(),
                }
            }
        }
    }

    /// The compiled form, and the least time to the first token in as many tries as fit into `FIRST`.
    fn first<'s>(
        &self,
        side: &'s dyn Side,
        logits: &mut [f32],
    ) -> Result<(Box<dyn Compiled + 's>, f64)> {
        let (wish, began, mut least) = (self.bodies[0][0], Instant::now(), Duration::MAX);
        self.model.step(&mut Rng::with_seed(1), Some(wish), logits);
        loop {
            let start = Instant::now();
            let compiled = side.compile(&self.form.schema)?;
            let mut reply = compiled.begin(BUDGET)?;
            ensure!(reply.pick(logits)? == wish, "it refuses the first token");
            least = least.min(start.elapsed());
            drop(reply);
            if began.elapsed() > FIRST {
                return Ok((compiled, least.as_secs_f64()));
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
            if reply.is_done() || compiled.keeps_budget() {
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
