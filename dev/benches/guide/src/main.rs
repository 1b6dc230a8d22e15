//! Measures the time to choose a token, with our guide and with engines for constrained decoding.
//!
//! Arguments narrow the run: each is the name of a vocabulary, a form or a side.

mod forms;
mod measure;
mod model;
mod scan;
mod sides;

use anyhow::{Result, ensure};
use kit::report::{Table, duration, figure};

use crate::measure::{Measured, Task, Times};
use crate::model::Model;

const VOCABULARIES: [&str; 2] = ["smol", "large"];

/// A table's heading, the times that it shows, and how it sums them up.
type Measure = (&'static str, fn(&Measured) -> &Times, fn(&[f64]) -> f64);

const MEASURES: [Measure; 5] = [
    ("Following, mean", |it| &it.following, mean),
    ("Following, 99th", |it| &it.following, percentile_99),
    ("Random, mean", |it| &it.random, mean),
    ("Random, 99th", |it| &it.random, percentile_99),
    ("First token", |it| &it.first, mean),
];

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run the benchmark with --release");
    let mut names = Vec::from_iter(std::env::args().skip(1));
    let vocabularies = chosen(VOCABULARIES.to_vec(), |it| it, &mut names);
    let forms = chosen(forms::all(), |it| it.name, &mut names);
    let sides = chosen(sides::ALL.to_vec(), |it| it.0, &mut names);
    ensure!(
        names.is_empty(),
        "no vocabulary, form or side is named {names:?}"
    );

    let mut rows = Vec::new();
    for vocabulary in vocabularies {
        let model = Model::load(vocabulary)?;
        let engines = sides.iter().map(|it| it.1(&model));
        let engines = engines.collect::<Result<Vec<_>>>()?;
        for form in &forms {
            let task = Task::new(&model, form)?;
            let cells = task.measure(&engines);
            rows.push((format!("{}, {vocabulary}", form.name), cells));
        }
    }

    println!("In brackets is the first side's time over that side's.\n");
    let mut notes = Vec::new();
    for (heading, times, sum_up) in MEASURES {
        let mut table = Table::new([heading].into_iter().chain(sides.iter().map(|it| it.0)));
        for (label, cells) in &rows {
            let first = times(&cells[0]).as_deref().ok().map(sum_up);
            let cell = |(index, cell)| match (times(cell).as_deref().map(sum_up), first) {
                (Ok(time), Some(first)) if index > 0 => {
                    format!("{} ({})", duration(time), ratio(first / time))
                }
                (Ok(time), _) => duration(time),
                (Err(why), _) => format!("fails [{}]", note(&mut notes, why)),
            };
            table.row(label, cells.iter().enumerate().map(cell));
        }
        println!("{table}");
    }
    for (number, note) in (1..).zip(notes) {
        println!("{number}. {note}");
    }
    Ok(())
}

/// Those of `all` whose names it takes out of `names`, or all if there are none.
fn chosen<T>(mut all: Vec<T>, name: fn(&T) -> &str, names: &mut Vec<String>) -> Vec<T> {
    let found = Vec::from_iter(names.extract_if(.., |it| all.iter().any(|each| name(each) == it)));
    all.retain(|each| found.is_empty() || found.iter().any(|it| name(each) == it));
    all
}

/// The number of the note that gives this reason.
fn note(notes: &mut Vec<String>, why: &anyhow::Error) -> usize {
    let text = format!("{why:#}").lines().next().unwrap_or("").to_owned();
    let index = notes.iter().position(|it| *it == text);
    notes.extend(index.is_none().then_some(text));
    index.map_or(notes.len(), |it| it + 1)
}

fn ratio(value: f64) -> String {
    match value {
        ..0.005 => "under 0.01".to_owned(),
        _ => figure(value),
    }
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn percentile_99(times: &[f64]) -> f64 {
    *(times
        .to_vec()
        .select_nth_unstable_by(times.len() * 99 / 100, f64::total_cmp))
    .1
}
