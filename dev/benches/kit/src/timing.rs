//! Times contenders in rotation, so that drift in the machine's speed hits them all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Contender;
use anyhow::{Result, bail};

use crate::bodies::Body;

/// How much one contender reads before the next has its turn: enough to take far longer than a
/// switch, and little enough to stay in cache, as a body that has just arrived is.
const TURN_BYTES: usize = 2 << 20;
const MIN_ROUNDS: usize = 3;

/// A contender, the bodies it is to read, and the verdict it must give on each.
pub struct Entry<'a> {
    contender: &'a Contender,
    bodies: &'a [Body],
    valid: bool,
}

impl<'a> Entry<'a> {
    pub fn accepting(contender: &'a Contender, bodies: &'a [Body]) -> Self {
        Self {
            contender,
            bodies,
            valid: true,
        }
    }

    pub fn rejecting(contender: &'a Contender, bodies: &'a [Body]) -> Self {
        Self {
            contender,
            bodies,
            valid: false,
        }
    }

    /// Reads every body once. Never inlined, so that a profiler can be told to look only here.
    #[inline(never)]
    pub fn read_all(&self) -> Result<()> {
        for body in self.bodies {
            if (self.contender.read)(black_box(body)) != self.valid {
                let (name, body) = (self.contender.name, String::from_utf8_lossy(body));
                let verdict = if self.valid { "rejected" } else { "accepted" };
                bail!("{name} wrongly {verdict} this body:\n{body}");
            }
        }
        Ok(())
    }

    fn part(&self, index: usize, parts: usize) -> Self {
        let edge = |index| self.bodies.len() * index / parts;
        let bodies = &self.bodies[edge(index)..edge(index + 1)];
        Self { bodies, ..*self }
    }

    fn seconds(&self) -> Result<f64> {
        // Whoever came first would otherwise pay for bringing the bodies into the cache.
        let lines = self.bodies.iter().flat_map(|body| body.iter().step_by(64));
        black_box(lines.fold(0, |all, byte| all ^ byte));
        let start = Instant::now();
        self.read_all()?;
        Ok(start.elapsed().as_secs_f64())
    }
}

/// Each entry's seconds for one body.
///
/// A round takes every entry through all of its bodies, a part at a time. A part counts with its
/// median over the rounds.
pub fn race(entries: &[Entry], time: Duration) -> Result<Vec<f64>> {
    let bytes: usize = entries[0].bodies.iter().map(Vec::len).sum();
    let parts = bytes.div_ceil(TURN_BYTES);
    let mut samples = vec![vec![Vec::new(); entries.len()]; parts];
    let start = Instant::now();
    for round in (0..).take_while(|&round| round < MIN_ROUNDS || start.elapsed() < time) {
        for (part, samples) in samples.iter_mut().enumerate() {
            for turn in 0..entries.len() {
                let entry = (round + part + turn) % entries.len();
                samples[entry].push(entries[entry].part(part, parts).seconds()?);
            }
        }
    }
    let per_body = |(index, entry): (usize, &Entry)| {
        let medians = samples.iter().map(|part| median(part[index].clone()));
        medians.sum::<f64>() / entry.bodies.len() as f64
    };
    Ok(entries.iter().enumerate().map(per_body).collect())
}

/// The first entry's time over the second's.
pub fn ratio(entries: [Entry; 2], time: Duration) -> Result<f64> {
    let seconds = race(&entries, time)?;
    Ok(seconds[0] / seconds[1])
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0
}
