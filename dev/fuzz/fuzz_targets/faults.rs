//! `faults` against the reader's verdict.

#![no_main]

mod matching;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((matching, body)) = matching::split(input) {
        matching.faults(body);
    }
});
