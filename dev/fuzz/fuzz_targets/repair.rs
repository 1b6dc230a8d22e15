//! `repair`, whose result the reader must accept.

#![no_main]

mod matching;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((matching, body)) = matching::split(input) {
        matching.repair(body);
    }
});
