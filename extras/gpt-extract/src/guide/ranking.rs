//! Tokens in the order of their scores. Of equal ones the lower id comes first, and NaN is as low as can be.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BLOCK: usize = 256;
const LANES: usize = 16;

/// The best few of all tokens. Mostly only the first is asked for, which takes one pass.
pub(super) struct Best<'a> {
    scores: &'a [f32],
    /// The highest score in each block that has not been given.
    peaks: Vec<f32>,
    given: Vec<usize>,
}

impl<'a> Best<'a> {
    pub fn new(scores: &'a [f32]) -> Self {
        Self {
            scores,
            peaks: scores.chunks(BLOCK).map(peak).collect(),
            given: Vec::new(),
        }
    }
}

impl Iterator for Best<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        let block_at = |start: usize| &self.scores[start..self.scores.len().min(start + BLOCK)];
        if let Some(&last) = self.given.last() {
            let (start, mut left) = (last / BLOCK * BLOCK, [f32::NEG_INFINITY; BLOCK]);
            left[..block_at(start).len()].copy_from_slice(block_at(start));
            for given in self.given.iter().filter(|&it| it / BLOCK == last / BLOCK) {
                left[given - start] = f32::NEG_INFINITY;
            }
            self.peaks[last / BLOCK] = peak(&left);
        }
        let top = Some(peak(&self.peaks)).filter(|&it| it > f32::NEG_INFINITY)?;
        let start = BLOCK * self.peaks.iter().position(|&it| it == top)?;
        let mut ids = (start..).zip(block_at(start));
        let (id, _) = ids.find(|&(id, &score)| score == top && !self.given.contains(&id))?;
        self.given.push(id);
        Some(id as u32)
    }
}

/// The comparison is written so that it becomes one vector instruction.
#[inline]
fn peak(scores: &[f32]) -> f32 {
    let higher = |peak: f32, score: f32| if score > peak { score } else { peak };
    let ((rows, rest), mut lanes) = (scores.as_chunks::<LANES>(), [f32::NEG_INFINITY; LANES]);
    for row in rows {
        lanes = std::array::from_fn(|lane| higher(lanes[lane], row[lane]));
    }
    for width in [8, 4, 2, 1] {
        (0..width).for_each(|lane| lanes[lane] = higher(lanes[lane], lanes[lane + width]));
    }
    rest.iter().copied().fold(lanes[0], higher)
}

/// All of `tokens`, in order.
pub(super) fn ranked(scores: &[f32], tokens: Vec<u32>) -> impl Iterator<Item = u32> + use<> {
    let entry = |id: u32| {
        let score = scores
            .get(id as usize)
            .map_or(f32::NEG_INFINITY, |it| it.max(f32::NEG_INFINITY));
        // The bits of a float, arranged to compare as it does.
        let bits = (score + 0.0).to_bits() as i32;
        (bits ^ ((bits >> 31) & i32::MAX), Reverse(id))
    };
    let mut heap = BinaryHeap::from_iter(tokens.into_iter().map(entry));
    std::iter::from_fn(move || Some(heap.pop()?.1.0))
}

/// Adds Gumbel noise to logits. The best of any set of tokens is then a draw from the softmax over just that set.
pub(super) struct Noise {
    pub temperature: f32,
    pub state: u64,
}

impl Noise {
    pub fn scores(&mut self, logits: &[f32]) -> Vec<f32> {
        let noisy = |logit: &f32| {
            // SplitMix64, and a uniform number that is neither 0 nor 1.
            self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            let uniform = ((mixed >> 41) as f32 + 0.5) / (1 << 23) as f32;
            logit - self.temperature * (-uniform.ln()).ln()
        };
        logits.iter().map(noisy).collect()
    }
}
