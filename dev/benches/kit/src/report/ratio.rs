//! A measured ratio beside its target.

use std::fmt;

use crate::Workload;

use super::{Table, figure};

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Bound {
    fn admits(self, value: f64) -> bool {
        match self {
            Self::AtLeast(limit) => value >= limit,
            Self::AtMost(limit) => value <= limit,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(limit) => write!(f, "≥ {limit}"),
            Self::AtMost(limit) => write!(f, "≤ {limit}"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    Overall(Bound),
    Each(Bound),
    Both { overall: Bound, each: Bound },
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overall(overall) => write!(f, "{overall}"),
            Self::Each(each) => write!(f, "each {each}"),
            Self::Both { overall, each } => write!(f, "{overall}, each {each}"),
        }
    }
}

#[derive(Clone)]
pub struct Ratio {
    pub measure: String,
    pub against: String,
    target: Target,
    cells: Vec<(Workload, f64)>,
    /// `None` if only hold-outs were measured.
    overall: Option<f64>,
}

impl Ratio {
    pub fn single(measure: &str, against: &str, bound: Bound, value: f64) -> Self {
        Self {
            overall: Some(value),
            ..Self::by_workload(measure, against, Target::Overall(bound), [])
        }
    }

    /// The overall figure is the geometric mean of the workloads that are no hold-out.
    pub fn by_workload(
        measure: &str,
        against: &str,
        target: Target,
        cells: impl IntoIterator<Item = (Workload, f64)>,
    ) -> Self {
        let cells = Vec::from_iter(cells);
        let logs: Vec<f64> = counted(&cells).map(f64::ln).collect();
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        Self {
            measure: measure.into(),
            against: against.into(),
            target,
            cells,
            overall: (!logs.is_empty()).then_some(mean),
        }
    }

    /// `None` if nothing that counts was measured.
    pub fn is_met(&self) -> Option<bool> {
        let value = self.overall?;
        let all = |bound: Bound| counted(&self.cells).all(|cell| bound.admits(cell));
        Some(match self.target {
            Target::Overall(overall) => overall.admits(value),
            Target::Each(each) => all(each),
            Target::Both { overall, each } => overall.admits(value) && all(each),
        })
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

/// Hold-outs stand after the verdict, in which they have no part.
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
    heading.extend([overall, "Target", "Met"].map(String::from));
    heading.extend((hold_outs.iter()).map(|each| format!("{} (hold-out)", each.name())));

    let mut table = Table::new(heading);
    for ratio in ratios {
        let cell = |&workload| ratio.cell(workload).map(figure).unwrap_or_default();
        let overall = ratio.overall.map(|value| format!("**{}**", figure(value)));
        let met = ratio.is_met().map(|met| if met { "yes" } else { "**no**" });
        let mut cells = vec![ratio.against.clone()];
        cells.extend(workloads.iter().map(cell));
        cells.push(overall.unwrap_or_default());
        cells.extend([ratio.target.to_string(), met.unwrap_or_default().into()]);
        cells.extend(hold_outs.iter().map(cell));
        table.row(&ratio.measure, cells);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(overall: f64, each: f64) -> Ratio {
        let (overall, each) = (Bound::AtLeast(overall), Bound::AtLeast(each));
        let cells = [
            (Workload::ToolCall, 2.0),
            (Workload::Records, 8.0),
            (Workload::Trace, 0.1),
        ];
        Ratio::by_workload("", "", Target::Both { overall, each }, cells)
    }

    #[test]
    fn the_mean_is_geometric_and_ignores_the_hold_out() {
        assert_eq!(ratio(3.9, 2.0).is_met(), Some(true));
        assert_eq!(ratio(4.1, 2.0).is_met(), Some(false));
    }

    #[test]
    fn one_slow_workload_misses_the_target() {
        assert_eq!(ratio(3.9, 2.1).is_met(), Some(false));
    }
}
