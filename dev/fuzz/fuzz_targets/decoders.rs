//! Generated `check` and `decode` against the oracle. An input is one byte that picks a root type,
//! and then a body.

#![no_main]

use std::sync::LazyLock;

use conformance::{Layout, Trial, zoo};
use fastrand::Rng;

static TRIALS: LazyLock<Vec<Trial>> =
    LazyLock::new(|| zoo::subjects().into_iter().map(Trial::new).collect());

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&TRIALS); }, |input: &[u8]| {
    if let Some((&root, body)) = input.split_first() {
        let _ = TRIALS[usize::from(root) % TRIALS.len()].judge(body);
    }
});

// Blind mutation seldom finds a valid body, so now and then one is made from the form.
libfuzzer_sys::fuzz_mutator!(
    |input: &mut [u8], size: usize, max_size: usize, seed: u32| {
        let mut rng = Rng::with_seed(seed.into());
        if rng.u8(..32) == 0 {
            let root = rng.usize(..TRIALS.len());
            let body = TRIALS[root].sample(rng.choice(Layout::ALL).unwrap(), &mut rng);
            if body.len() < max_size {
                input[0] = root as u8;
                input[1..=body.len()].copy_from_slice(body.as_bytes());
                return body.len() + 1;
            }
        }
        libfuzzer_sys::fuzzer_mutate(input, size, max_size)
    }
);
