//! The reader on any bytes: `check_json` against an independent parser, and a free-form value and
//! a bare string against their forms.

#![no_main]

use std::sync::LazyLock;

use conformance::{Trial, judge_strictness, zoo};

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let subjects = zoo::subjects().into_iter();
    subjects
        .filter(|subject| ["Free", "Text"].contains(&subject.name))
        .map(Trial::new)
        .collect()
});

libfuzzer_sys::fuzz_target!(init: assert_eq!(TRIALS.len(), 2), |body: &[u8]| {
    judge_strictness(body);
    for trial in TRIALS.iter() {
        let _ = trial.judge(body);
    }
});
