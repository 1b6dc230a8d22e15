//! The dearest rejection: all of the body is read, and then the error is built.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::Field;
use crate::bodies::{self, Layout};
use crate::report::{Ratio, Report};
use crate::timing::{self, Entry};

pub fn run(fields: &[Field], time: Duration) -> Result<Report> {
    let (mut checks, mut decodes) = (Vec::new(), Vec::new());
    for &Field {
        workload, ref ours, ..
    } in fields
    {
        let good = bodies::valid(workload, Layout::Compact, bodies::count(workload));
        let bad = bodies::wrong_at_last_byte(&good);
        for body in &bad {
            let (offset, last) = ((ours.rejected_at)(body), body.len() - 1);
            ensure!(offset == Some(last), "rejected at {offset:?}, not {last}");
        }
        for (reader, cells) in [(&ours.check, &mut checks), (&ours.decode, &mut decodes)] {
            let entries = [
                Entry::rejecting(reader, &bad),
                Entry::accepting(reader, &good),
            ];
            cells.push((workload, timing::ratio(entries, time / 2)?));
        }
    }
    let ratio = |measure, cells| Ratio::by_workload(measure, "accepting", cells);
    Ok(Report {
        ratios: vec![
            ratio("`check` time, rejecting", checks),
            ratio("`decode` time, rejecting", decodes),
        ],
        ..Report::default()
    })
}
