//! Writes a Rust program full of random `Form` types, which puts each root on trial.
//!
//! Usage: `random-types SEED FAMILIES`. The program takes the number of bodies to judge.

mod family;
mod field;

use std::process::ExitCode;

use fastrand::Rng;

use family::Family;

const PRELUDE: &str = r#"#![allow(warnings)]
use std::{borrow::Cow, collections::*, net::*, num::*, rc::Rc, sync::Arc};
use conformance::deps::{*, compact_str::CompactString, indexmap::*, smallvec::SmallVec};
use conformance::{Subject, Tally, Trial, subject, twins, zoo::lookalikes::{Rung, Twin}, zoo::recursion::Tree};

macro_rules! form {
    ($($item:tt)*) => {
        #[derive(gpt_runtime::Form, serde::Serialize)]
        #[form(crate = conformance::deps::gpt_runtime)]
        #[serde(crate = "conformance::deps::serde")]
        $($item)*
    };
}

form! { struct Page<T> { #[form(items = ..=2)] rows: Vec<T>, more: bool } }
form! { #[serde(tag = "side", content = "is")] enum Either<L, R> { Left(L), Right(R) } }

fn run(seed: u64, subjects: &[Subject]) {
    let bodies: usize = std::env::args().nth(1).expect("a number of bodies").parse().unwrap();
    let mut tally = Tally::default();
    for &subject in subjects {
        tally += Trial::new(subject).run(seed, bodies.div_ceil(subjects.len()));
        conformance::views::survive(subject, seed, bodies.div_ceil(subjects.len() * 20));
        let tokens = conformance::guided::Tokens::pieces(subject, &mut fastrand::Rng::with_seed(seed));
        tokens.end_validly(subject, seed, bodies.div_ceil(subjects.len() * 50));
        tokens.refuse_nothing_good(subject, seed, bodies.div_ceil(subjects.len() * 100));
    }
    println!("seed {seed}: {} roots, {tally}", subjects.len());
}
"#;

fn main() -> ExitCode {
    let arguments: Result<Vec<u64>, _> =
        std::env::args().skip(1).map(|text| text.parse()).collect();
    let Ok(&[seed, families]) = arguments.as_deref() else {
        eprintln!("usage: random-types SEED FAMILIES");
        return ExitCode::FAILURE;
    };
    let mut rng = Rng::with_seed(seed);
    let mut subjects = Vec::new();
    println!("{PRELUDE}");
    for index in 0..families {
        let (source, roots) = Family::generate(rng.fork());
        println!("mod m{index} {{\nuse super::*;\n{source}}}\n");
        subjects.extend(
            roots
                .iter()
                .map(|root| format!("subject!(m{index}::T{root})")),
        );
    }
    println!("fn main() {{ run({seed}, &[{}]) }}", subjects.join(", "));
    ExitCode::SUCCESS
}
