//! `Deserialize` by the form against a serde derive, which checks no bound.

use std::time::Duration;

use anyhow::Result;
use peers::Contender;
use serde_json::Value;

use crate::Field;
use crate::bodies::{self, Body, Layout};
use crate::report::{Ratio, Report};
use crate::timing::{self, Entry};

/// As `Value`s, this much text still fits the cache.
const VALUE_BYTES: f64 = 1e6;

pub fn run(fields: &[Field], time: Duration) -> Result<Report> {
    let mut ratios = Vec::new();
    let mut add = |input: &str, measure: &dyn Fn(&Field) -> Result<f64>| {
        let cells = fields
            .iter()
            .map(|field| Ok((field.workload, measure(field)?)));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        ratios.push(Ratio::by_workload(
            &format!("time from {input}"),
            "a serde derive",
            cells,
        ));
        anyhow::Ok(())
    };
    for layout in [Layout::Pretty, Layout::Compact] {
        add(&format!("{} text", layout.name()), &|field| {
            from_text(field, layout, time)
        })?;
    }
    add("a `&Value`", &|field| from_value(field, time))?;
    Ok(Report {
        ratios,
        ..Report::default()
    })
}

fn from_text(field: &Field, layout: Layout, time: Duration) -> Result<f64> {
    let bodies = bodies::valid(field.workload, layout, bodies::count(field.workload));
    let both = [&field.ours.deserializing, &field.peers.deserializing];
    timing::ratio(both.map(|each| Entry::accepting(&each.text, &bodies)), time)
}

/// The values are made beforehand, so what the clock takes for a body is the position of one.
fn from_value(field: &Field, time: Duration) -> Result<f64> {
    let bodies = bodies::valid(
        field.workload,
        Layout::Compact,
        bodies::count(field.workload),
    );
    let count = bodies
        .len()
        .min((VALUE_BYTES / bodies::mean_size(&bodies)) as usize);
    let positions: Vec<Body> = (0..count).map(|at| at.to_ne_bytes().into()).collect();
    let contender = |read: fn(&Value) -> bool| {
        let values = bodies[..count]
            .iter()
            .map(|body| serde_json::from_slice(body));
        let values: Vec<Value> = values.collect::<Result<_, _>>()?;
        anyhow::Ok(Contender::new("`Deserialize`", move |position| {
            read(&values[usize::from_ne_bytes(position.try_into().expect("a position"))])
        }))
    };
    let both = [
        contender(field.ours.deserializing.value)?,
        contender(field.peers.deserializing.value)?,
    ];
    timing::ratio(
        both.each_ref()
            .map(|each| Entry::accepting(each, &positions)),
        time,
    )
}
