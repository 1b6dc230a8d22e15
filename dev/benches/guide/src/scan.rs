//! The peers' scans of the logits, written so that they become vector instructions.

const BLOCK: usize = 256;
const LANES: usize = 16;
const WORD: usize = u32::BITS as usize;

/// The token with the highest logit.
pub fn best(logits: &[f32]) -> u32 {
    let (mut top, mut start) = (f32::NEG_INFINITY, 0);
    for (index, peak) in logits.chunks(BLOCK).map(peak).enumerate() {
        if peak > top {
            (top, start) = (peak, index * BLOCK);
        }
    }
    let offset = logits[start..].iter().position(|&it| it == top);
    (start + offset.unwrap_or(0)) as u32
}

/// The token with the highest logit of those whose bit is set.
///
/// It reads no logits where the mask is empty, and looks at single bits only where some logit is the highest so far.
pub fn best_allowed(logits: &[f32], mask: &[u32]) -> Option<u32> {
    let (mut top, mut best) = (f32::NEG_INFINITY, None);
    let blocks = logits.chunks(BLOCK).zip(mask.chunks(BLOCK / WORD));
    for (start, (block, words)) in (0..).step_by(BLOCK).zip(blocks) {
        let is_empty = words.iter().fold(0, |all, word| all | word) == 0;
        if is_empty || words[0] != 0 && peak(block) <= top {
            continue;
        }
        for (start, (row, &word)) in (start..).step_by(WORD).zip(block.chunks(WORD).zip(words)) {
            let mut bits = if word != 0 && peak(row) > top {
                word
            } else {
                0
            };
            while bits != 0 {
                let bit = bits.trailing_zeros();
                if let Some(&logit) = row.get(bit as usize).filter(|&&it| it > top) {
                    (top, best) = (logit, Some(start + bit));
                }
                bits &= bits - 1;
            }
        }
    }
    best
}

#[inline]
fn peak(logits: &[f32]) -> f32 {
    let higher = |peak: f32, logit: f32| if logit > peak { logit } else { peak };
    let ((rows, rest), mut lanes) = (logits.as_chunks::<LANES>(), [f32::NEG_INFINITY; LANES]);
    for row in rows {
        lanes = std::array::from_fn(|lane| higher(lanes[lane], row[lane]));
    }
    for width in [8, 4, 2, 1] {
        (0..width).for_each(|lane| lanes[lane] = higher(lanes[lane], lanes[lane + width]));
    }
    rest.iter().copied().fold(lanes[0], higher)
}

#[test]
fn the_scans_agree_with_a_plain_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    for share in [0.0, 0.002, 0.1, 0.9, 1.0] {
        let logits = Vec::from_iter((0..3001).map(|_| rng.f32()));
        let allowed = Vec::from_iter((0..3001).filter(|_| rng.f32() < share));
        let mut mask = [0; 94];
        allowed
            .iter()
            .for_each(|id| mask[id / WORD] |= 1 << (id % WORD));
        let lower_first = |&a: &usize, &b: &usize| logits[b].total_cmp(&logits[a]);
        let plain = allowed.into_iter().min_by(lower_first);
        assert_eq!(best_allowed(&logits, &mask).map(|it| it as usize), plain);
        assert_eq!(Some(best(&logits) as usize), (0..3001).min_by(lower_first));
    }
}
