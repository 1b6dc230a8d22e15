//! Measures gpt-extract's streams, repair and loop.

mod contenders;
#[path = "../../src/forms.rs"]
mod forms;
mod replies;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gpt_runtime::Form;
use kit::bodies::{self, Body, Layout};
use kit::heap::mean_peak;
use kit::report::{Page, Ratio, Report, Table, figure};
use kit::timing::{Entry, race, ratio};
use kit::{Contender, Workload};

use crate::contenders::{Ours, SIZES, jiter, jsonmodem};
use crate::forms::owned;

/// Measures gpt-extract's streams against their peers.
#[derive(Parser)]
struct Options {
    /// Put the tables into docs/performance.md
    #[arg(long)]
    write: bool,
    /// For a profiler: read a workload (or `long`) once as `check`, `whole`, `4`, `16`, `repair` or `ask`, and nothing else
    #[arg(long, num_args = 2, value_names = ["WORKLOAD", "WAY"], conflicts_with = "write")]
    once: Vec<String>,
}

#[derive(Form)]
#[form(root)]
#[expect(dead_code, reason = "it is never decoded")]
struct Long(#[form(len = ..=1_000_000)] String);

/// One form's readers and bodies. The long string is no workload.
struct Field {
    workload: Option<Workload>,
    ours: Ours,
    bodies: Vec<Body>,
}

const TIME: Duration = Duration::from_millis(400);

fn main() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run the benchmark with --release");
    let options = Options::parse();
    let mut all = Workload::ALL.map(Some).into_iter().chain([None]);
    if let [workload, way] = &options.once[..] {
        let workload = all
            .find(|&it| name(it) == workload)
            .context("no such workload")?;
        let Field { ours, bodies, .. } = Field::new(workload);
        let [small, large] = &ours.events;
        let ways = [
            ("check", &ours.check),
            ("whole", &ours.whole),
            ("4", small),
            ("16", large),
            ("repair", &ours.replies[0]),
            ("ask", &ours.replies[1]),
        ];
        let (_, way) = ways
            .into_iter()
            .find(|it| it.0 == way)
            .context("no such way")?;
        println!("{} bytes", bodies.concat().len());
        return Entry::accepting(way, &bodies).read_all();
    }
    let fields = Vec::from_iter(all.map(Field::new));
    for (section, report) in [
        ("replies", replies::measure(&fields)?),
        ("stream", measure(&fields)?),
    ] {
        println!("{}", report.markdown());
        if options.write {
            Page::open()?.update(section, &report)?;
        }
    }
    Ok(())
}

fn name(workload: Option<Workload>) -> &'static str {
    workload.map_or("long", Workload::name)
}

impl Field {
    fn new(workload: Option<Workload>) -> Self {
        let ours = match workload {
            Some(Workload::ToolCall) => Ours::of::<owned::ToolCall>(),
            Some(Workload::Message) => Ours::of::<owned::Message>(),
            Some(Workload::DomEdit) => Ours::of::<owned::DomEdit>(),
            Some(Workload::Records) => Ours::of::<owned::Records>(),
            Some(Workload::Trace) => Ours::of::<owned::Trace>(),
            Some(Workload::Strings) => Ours::of::<owned::Strings>(),
            None => Ours::of::<Long>(),
        };
        let bodies = match workload {
            Some(workload) => bodies::valid(workload, Layout::Pretty, bodies::count(workload) / 10),
            None => bodies::long_strings(64 << 10, 20),
        };
        Self {
            workload,
            ours,
            bodies,
        }
    }
}

/// A measure's value for each field that has one.
type Cells = Vec<(Option<Workload>, f64)>;

fn measure(fields: &[Field]) -> Result<Report> {
    let [
        mut small,
        mut large,
        mut partial,
        mut whole,
        mut time,
        mut memory,
    ]: [Cells; 6] = Default::default();
    let mut speeds = Table::new([
        "MB/s",
        "`check`",
        "One chunk",
        "Events, 16 B",
        "jsonmodem, 16 B",
        "Events, 4 B",
        "jsonmodem, 4 B",
    ]);
    let peers = SIZES.map(jsonmodem);
    for &Field {
        workload,
        ref ours,
        ref bodies,
    } in fields
    {
        let wrong = workload.map_or(Vec::new(), |it| bodies::out_of_bounds(it, 20));
        for reader in ours.events.iter().chain([&ours.whole]) {
            Entry::rejecting(reader, &wrong).read_all()?;
        }
        let readers = [
            &ours.check,
            &ours.whole,
            &ours.events[1],
            &peers[1],
            &ours.events[0],
            &peers[0],
        ];
        let seconds = race(
            &readers.map(|reader| Entry::accepting(reader, bodies)),
            3 * TIME,
        )?;
        whole.push((workload, seconds[1] / seconds[0]));
        large.push((workload, seconds[3] / seconds[2]));
        small.push((workload, seconds[5] / seconds[4]));
        let size = bodies::mean_size(bodies);
        speeds.row(
            name(workload),
            seconds.iter().map(|it| figure(size / it / 1e6)),
        );

        let sizes = match workload {
            Some(workload) => bodies::small_and_large(workload, Layout::Pretty),
            None => Some([
                bodies::long_strings(6_400, 200),
                bodies::long_strings(64_000, 20),
            ]),
        };
        if let Some([small, large]) = sizes {
            let reader = &ours.events[1];
            let to_tenfold = 10.0 * bodies::mean_size(&small) / bodies::mean_size(&large);
            let entries = [&large, &small].map(|bodies| Entry::accepting(reader, bodies));
            time.push((workload, ratio(entries, TIME)? * to_tenfold));
            memory.push((
                workload,
                mean_peak(reader, &large)? / mean_peak(reader, &small)? * to_tenfold,
            ));
            partial.extend(keeping_current(&ours.partial, &large)?.map(|it| (workload, it)));
        }
    }
    let rows = [
        ("Events speed, 4-byte chunks", "jsonmodem", small),
        ("Events speed, 16-byte chunks", "jsonmodem", large),
        ("Partial value speed", "jiter", partial),
        ("Time in one chunk", "`check`", whole),
        ("Time, 10× the size", "the small body", time),
        ("Memory, 10× the size", "the small body", memory),
    ];
    let ratios = rows.into_iter().flat_map(|(measure, against, cells)| {
        let of_workloads = cells
            .iter()
            .filter_map(|&(workload, value)| Some((workload?, value)));
        let long = cells.iter().find(|cell| cell.0.is_none());
        let long =
            long.map(|cell| Ratio::single(&format!("{measure}, long string"), against, cell.1));
        [Ratio::by_workload(measure, against, of_workloads)]
            .into_iter()
            .chain(long)
    });
    Ok(Report {
        ratios: ratios.collect(),
        details: vec![speeds.to_string()],
        chart: None,
    })
}

/// jiter's time over ours for the first 16 KiB of some of `bodies`, if any is that long.
fn keeping_current(ours: &Contender, bodies: &[Body]) -> Result<Option<f64>> {
    let starts = bodies
        .iter()
        .filter_map(|body| Some(body.get(..16 << 10)?.to_vec()));
    let (starts, peer) = (Vec::from_iter(starts.take(4)), jiter());
    let entries = [&peer, ours].map(|reader| Entry::accepting(reader, &starts));
    (!starts.is_empty())
        .then(|| ratio(entries, TIME))
        .transpose()
}
