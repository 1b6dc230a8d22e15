//! What gpt-extract's targets share. An input is one byte that picks a root type, and then a text.

use std::sync::LazyLock;

use conformance::{Matching, zoo};
use fastrand::Rng;

static ROOTS: LazyLock<Vec<Matching>> =
    LazyLock::new(|| zoo::subjects().into_iter().map(Matching::new).collect());

pub fn split(input: &[u8]) -> Option<(&'static Matching, &[u8])> {
    let (&root, text) = input.split_first()?;
    Some((&ROOTS[usize::from(root) % ROOTS.len()], text))
}

// Blind mutation seldom finds a valid body, so now and then one is made from the form.
libfuzzer_sys::fuzz_mutator!(
    |input: &mut [u8], size: usize, max_size: usize, seed: u32| {
        let mut rng = Rng::with_seed(seed.into());
        if rng.u8(..32) == 0 {
            let root = rng.usize(..ROOTS.len());
            let body = ROOTS[root].sample(&mut rng);
            if body.len() < max_size {
                input[0] = root as u8;
                input[1..=body.len()].copy_from_slice(body.as_bytes());
                return body.len() + 1;
            }
        }
        libfuzzer_sys::fuzzer_mutate(input, size, max_size)
    }
);
