//! `check` and `decode` against the peers.

use std::time::Duration;

use anyhow::Result;
use peers::{Contender, Workload};

use crate::Field;
use crate::bodies::{self, Layout};
use crate::report::chart::{self, Panel};
use crate::report::{Ratio, Report, Table, duration, size};
use crate::timing::{self, Entry};

/// One workload in one layout: its mean size, and each contender's seconds for a body.
struct Heat<'a> {
    field: &'a Field,
    size: f64,
    times: Vec<(&'static str, f64)>,
}

impl<'a> Heat<'a> {
    fn run(field: &'a Field, layout: Layout, time: Duration) -> Result<Self> {
        let Field {
            workload,
            ours,
            peers,
        } = field;
        let mut contenders = vec![&ours.check];
        contenders.extend(&peers.validators);
        contenders.push(&ours.decode);
        contenders.extend(&peers.parsers);
        if layout == Layout::Compact {
            contenders.extend([
                &peers.value_stack,
                &ours.decode_borrowed,
                &ours.decode_and_clone,
            ]);
        }
        let bodies = bodies::valid(*workload, layout, bodies::count(*workload));
        let entry = |contender| Entry::accepting(contender, &bodies);
        let entries: Vec<_> = contenders.iter().copied().map(entry).collect();
        let seconds = timing::race(&entries, time)?;
        let names = contenders.iter().map(|contender| contender.name);
        Ok(Self {
            field,
            size: bodies::mean_size(&bodies),
            times: names.zip(seconds).collect(),
        })
    }

    fn seconds(&self, contender: &Contender) -> f64 {
        let time = self.times.iter().find(|(name, _)| *name == contender.name);
        time.expect("the contender was in the race").1
    }

    /// The time of the fastest of `others`, over that of `base`.
    fn ratio(&self, others: &[Contender], base: &Contender) -> (Workload, f64) {
        let fastest = others
            .iter()
            .map(|other| self.seconds(other))
            .fold(f64::INFINITY, f64::min);
        (self.field.workload, fastest / self.seconds(base))
    }
}

pub fn run(fields: &[Field], layouts: &[Layout], time: Duration) -> Result<Report> {
    let mut report = Report::default();
    let (mut checks, mut decodes) = (Vec::new(), Vec::new());
    for &layout in layouts {
        let heats = fields.iter().map(|field| Heat::run(field, layout, time));
        let heats = heats.collect::<Result<Vec<_>>>()?;
        let [check, decode] = against_the_fastest(&heats, layout);
        checks.push((layout, check.clone()));
        decodes.push((layout, decode.clone()));
        report.ratios.extend([check, decode]);
        if layout == Layout::Compact {
            report.ratios.extend(compact_only(&heats));
            report.details.push(times(&heats, layout).to_string());
        } else {
            eprintln!("{}", times(&heats, layout));
        }
    }
    report.chart = Some(chart::draw(&[
        Panel {
            title: "check",
            subtitle: "speed against the fastest JSON Schema validator",
            series: &checks,
        },
        Panel {
            title: "decode",
            subtitle: "speed against the fastest parser with garde",
            series: &decodes,
        },
    ]));
    Ok(report)
}

fn against_the_fastest(heats: &[Heat], layout: Layout) -> [Ratio; 2] {
    let checks = |heat: &Heat| heat.ratio(&heat.field.peers.validators, &heat.field.ours.check);
    let decodes = |heat: &Heat| heat.ratio(&heat.field.peers.parsers, &heat.field.ours.decode);
    [
        Ratio::by_workload(
            &format!("`check` speed, {}", layout.name()),
            "fastest validator",
            heats.iter().map(checks),
        ),
        Ratio::by_workload(
            &format!("`decode` speed, {}", layout.name()),
            "fastest parser + garde",
            heats.iter().map(decodes),
        ),
    ]
}

fn compact_only(heats: &[Heat]) -> [Ratio; 3] {
    use std::slice::from_ref as only;
    let stack =
        |heat: &Heat| heat.ratio(only(&heat.field.peers.value_stack), &heat.field.ours.decode);
    let cow = |heat: &Heat| {
        heat.ratio(
            only(&heat.field.ours.decode_borrowed),
            &heat.field.ours.check,
        )
    };
    let floor = |heat: &Heat| {
        let ours = &heat.field.ours;
        let [check, decode, both] =
            [&ours.check, &ours.decode, &ours.decode_and_clone].map(|each| heat.seconds(each));
        (heat.field.workload, decode / (check + both - decode))
    };
    [
        Ratio::by_workload(
            "`decode` time, compact",
            "`check` + clone + drop",
            heats.iter().map(floor),
        ),
        Ratio::by_workload(
            "`decode` speed, compact",
            "the `Value` stack",
            heats.iter().map(stack),
        ),
        Ratio::by_workload(
            "`Cow` `decode` time, compact",
            "`check`",
            heats.iter().map(cow),
        ),
    ]
}

fn times(heats: &[Heat], layout: Layout) -> Table {
    let corner = format!("One {} body", layout.name());
    let workloads = heats.iter().map(|heat| heat.field.workload.name());
    let mut table = Table::new([corner.as_str()].into_iter().chain(workloads));
    table.row("mean size", heats.iter().map(|heat| size(heat.size)));
    for (index, (name, _)) in heats[0].times.iter().enumerate() {
        table.row(name, heats.iter().map(|heat| duration(heat.times[index].1)));
    }
    table
}
