//! A measured ratio, by workload and overall.

use crate::Workload;

use super::{Table, figure};

#[derive(Clone)]
pub struct Ratio {
    pub measure: String,
    pub against: String,
    cells: Vec<(Workload, f64)>,
    /// `None` if only hold-outs were measured.
    overall: Option<f64>,
}

impl Ratio {
    pub fn single(measure: &str, against: &str, value: f64) -> Self {
        Self {
            overall: Some(value),
            ..Self::by_workload(measure, against, [])
        }
    }

    /// The overall figure is the geometric mean of the workloads that are no hold-out.
    pub fn by_workload(
        measure: &str,
        against: &str,
        cells: impl IntoIterator<Item = (Workload, f64)>,
    ) -> Self {
        let cells = Vec::from_iter(cells);
        let logs: Vec<f64> = counted(&cells).map(f64::ln).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        Self {
            measure: measure.into(),
            against: against.into(),
            cells,
            overall: (!logs.is_empty()).then_some(mean),
        }
    }

    pub fn cell(&self, workload: Workload) -> Option<f64> {
        let cell = self.cells.iter().find(|(each, _)| *each == workload);
        cell.map(|&(_, value)| value)
    }
}

fn counted(cells: &[(Workload, f64)]) -> impl Iterator<Item = f64> {
    let counted = cells.iter().filter(|(workload, _)| !workload.is_hold_out());
    counted.map(|&(_, value)| value)
}

/// Hold-outs stand after the mean, in which they have no part.
pub(super) fn table(ratios: &[Ratio]) -> Table {
    let (hold_outs, workloads): (Vec<_>, Vec<_>) = Workload::ALL
        .into_iter()
        .filter(|&workload| ratios.iter().any(|ratio| ratio.cell(workload).is_some()))
        .partition(|workload| workload.is_hold_out());

    let mut heading = vec!["Measure".to_owned(), "Against".to_owned()];
    heading.extend(workloads.iter().map(|each| each.name().to_owned()));
    let overall = if workloads.is_empty() {
        "Ratio"
    } else {
        "Mean"
    };
    heading.push(overall.to_owned());
    heading.extend((hold_outs.iter()).map(|each| each.name().to_owned()));

    let mut table = Table::new(heading);
    for ratio in ratios {
        let cell = |&workload| ratio.cell(workload).map(figure).unwrap_or_default();
        let overall = ratio.overall.map(|value| format!("**{}**", figure(value)));
        let mut cells = vec![ratio.against.clone()];
        cells.extend(workloads.iter().map(cell));
        cells.push(overall.unwrap_or_default());
        cells.extend(hold_outs.iter().map(cell));
        table.row(&ratio.measure, cells);
    }
    table
}

#[test]
fn the_mean_is_geometric_and_ignores_the_hold_out() {
    let cells = [
        (Workload::ToolCall, 2.0),
        (Workload::Records, 8.0),
        (Workload::Trace, 0.1),
    ];
    assert_eq!(
        Ratio::by_workload("", "", cells)
            .overall
            .map(figure)
            .as_deref(),
        Some("4.00")
    );
}
