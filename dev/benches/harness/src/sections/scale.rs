//! Time and memory follow the body's size, and not the form's bounds.

use std::time::Duration;

use anyhow::Result;

use crate::bodies::{self, Layout};
use crate::heap::mean_peak;
use crate::report::{Ratio, Report, Table, size};
use crate::timing::{self, Entry};
use crate::{Field, Product};

pub fn run(product: &Product, fields: &[Field], time: Duration) -> Result<Report> {
    let (mut checks, mut decodes, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    let mut peaks = Table::new(["Peak heap", "Large body", "`check`", "`decode`"]);
    for &Field {
        workload, ref ours, ..
    } in fields
    {
        let Some([small, large]) = bodies::small_and_large(workload, Layout::Compact) else {
            continue;
        };
        // The root's other members do not grow, so a large body is not quite ten times the size.
        let to_tenfold = 10.0 * bodies::mean_size(&small) / bodies::mean_size(&large);
        for (reader, cells) in [(&ours.check, &mut checks), (&ours.decode, &mut decodes)] {
            let entries = [&large, &small].map(|bodies| Entry::accepting(reader, bodies));
            cells.push((workload, timing::ratio(entries, time / 2)? * to_tenfold));
        }
        let peak = mean_peak(&ours.decode, &large)?;
        memory.push((
            workload,
            peak / mean_peak(&ours.decode, &small)? * to_tenfold,
        ));
        let sizes = [
            bodies::mean_size(&large),
            mean_peak(&ours.check, &large)?,
            peak,
        ];
        peaks.row(workload.name(), sizes.map(size));
    }

    let body = [br#"[["a","b"],["line\nbreak"],[]]"#.to_vec()];
    let reserved = mean_peak(&product.roomy, &body)? / mean_peak(&product.snug, &body)?;

    let ratio = |measure, cells| Ratio::by_workload(measure, "the small body", cells);
    Ok(Report {
        ratios: vec![
            ratio("`check` time, 10× the size", checks),
            ratio("`decode` time, 10× the size", decodes),
            ratio("`decode` memory, 10× the size", memory),
            Ratio::single(
                "`decode` memory, bounds of 100,000",
                "bounds of 16",
                reserved,
            ),
        ],
        details: vec![peaks.to_string()],
        chart: None,
    })
}
