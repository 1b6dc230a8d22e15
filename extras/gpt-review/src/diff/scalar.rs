//! Gaps among constants, numbers and strings.

use serde_json::{Number, Value};

use super::{Contest, Gap, Search, abridged, counted};
use crate::graph::{Case, Numbers, Span, Strings, Values, float, floor, is_huge, lcm};

/// The most multiples tried on each side of an end.
const MAX_PERIOD: u64 = 256;

impl<'g> Search<'g> {
    pub(super) fn constant(&self, contest: Contest<'g, '_>, value: &Value) -> Vec<Gap> {
        if !self.is_witness(contest, value) {
            return Vec::new();
        }
        let what = format!("the value {}", abridged(value, 60));
        vec![Gap::new(what, Some(value.clone()))]
    }

    /// The ends of all ranges cut the number line into stretches within which verdicts repeat,
    /// so a few points around each end decide the matter.
    pub(super) fn numbers(&mut self, contest: Contest<'g, '_>, mine: &Numbers) -> Vec<Gap> {
        let cases = self.rival_cases(contest);
        let rivals = cases.iter().filter_map(|case| match &case.shape {
            Values::Numbers(numbers) => Some((*case, numbers)),
            _ => None,
        });
        let rivals: Vec<_> = rivals.collect();
        let holds_all = |(case, theirs): &(&Case, &Numbers)| {
            theirs.contains(mine) && case.opaque_beyond(contest.case).is_none()
        };
        if rivals.iter().any(holds_all) {
            return Vec::new();
        }

        let step = mine.step.unwrap_or(1);
        let mut steps = rivals.iter().filter_map(|(_, theirs)| theirs.step);
        let period = steps.try_fold(step, lcm).map_or(u64::MAX, |all| all / step);
        let zero = Number::from(0);
        let mut ends: Vec<_> = rivals
            .iter()
            .flat_map(|(_, theirs)| theirs.ends())
            .collect();
        ends.extend(cases.iter().filter_map(|case| case.constant()?.as_number()));
        ends.extend(mine.ends().chain([&zero]));
        let mut points: Vec<_> = ends
            .iter()
            .flat_map(|end| around(end, step, period))
            .collect();
        // The plainest witness first.
        points.sort_by_key(|point| (point.is_f64(), point.to_string().len()));

        let is_complete = period <= MAX_PERIOD
            && (period == 1 && step == 1 || ends.iter().all(|end| float(end).abs() < 9e18))
            && rivals.iter().all(|(case, _)| case.opaque.is_empty())
            && contest.case.opaque.is_empty();
        let mut points = points.into_iter().map(Value::Number);
        let witness = match points.find(|point| self.is_witness(contest, point)) {
            None if is_complete => return Vec::new(),
            None => self.guess(contest),
            found => found,
        };
        let what = match (&witness, rivals.as_slice()) {
            (Some(number), [(_, theirs)]) => format!("{number} {}", self.became(mine, theirs)),
            (Some(number), _) => format!("{number} ({mine})"),
            (None, _) => format!("other numbers ({mine})"),
        };
        vec![Gap::new(what, witness)]
    }

    /// A rival with no pattern or format of its own holds every string of its lengths. At the
    /// other lengths, a gap can be found but not ruled out.
    pub(super) fn strings(&mut self, contest: Contest<'g, '_>, mine: &'g Strings) -> Vec<Gap> {
        let mut open = vec![mine.len];
        let mut rivals = Vec::new();
        for case in self.rival_cases(contest) {
            let held = match &case.shape {
                Values::Const(value) if value == "" => Span::at_most(0),
                Values::Strings(theirs) => {
                    rivals.push(theirs);
                    if !theirs.patterns.iter().all(|it| mine.patterns.contains(it))
                        || !theirs.formats.iter().all(|it| mine.formats.contains(it))
                        || case.opaque_beyond(contest.case).is_some()
                    {
                        continue;
                    }
                    theirs.len
                }
                _ => continue,
            };
            let rest = open
                .iter()
                .flat_map(|span| held.complement().map(|it| span.meet(it)));
            open = rest.filter(|span| !span.is_empty()).collect();
        }
        let limits = match rivals.as_slice() {
            [theirs] => self.became(mine, theirs),
            _ => format!("({mine})"),
        };
        let gap = |span| match self.string_within(contest, mine, span, &rivals) {
            Some(text) => {
                let what = match text.chars().count() {
                    len @ 21.. => format!("a string of {}", counted(len as u64, "character")),
                    _ => Value::from(text.as_str()).to_string(),
                };
                Gap::new(format!("{what} {limits}"), Some(text.into()))
            }
            None => Gap::new(format!("other strings {limits}"), None),
        };
        open.into_iter().map(gap).collect()
    }

    fn string_within(
        &mut self,
        contest: Contest<'g, '_>,
        mine: &'g Strings,
        span: Span,
        rivals: &[&Strings],
    ) -> Option<String> {
        let edges = rivals.iter().flat_map(|theirs| theirs.len.complement());
        let edges = edges.map(|it| span.meet(it)).filter(|it| !it.is_empty());
        let near = (span.min..=span.max).take(40);
        let is_free = mine.patterns.is_empty() && mine.formats.is_empty();
        for len in edges.map(|it| it.min).chain(near) {
            let tries = if len > 1000 { 2 } else { 8 };
            for fill in ["x", " ", "0", "X", "!", "é", "\n", "_"].iter().take(tries) {
                let text = self.sampler.plain().text(mine, len)?;
                let text = if is_free {
                    fill.repeat(len as usize)
                } else {
                    text
                };
                if self.is_witness(contest, &text.as_str().into()) {
                    return Some(text);
                }
            }
        }
        self.guess(contest)?.as_str().map(str::to_owned)
    }
}

/// An end, the multiples of `step` on each side of it, and the fractions next to it.
fn around(end: &Number, step: u64, period: u64) -> Vec<Number> {
    let mut points = vec![end.clone()];
    if !is_huge(end) {
        let (step, reach) = (i128::from(step), i128::from(period.min(MAX_PERIOD)) + 1);
        let base = floor(end).0.div_euclid(step);
        points.extend((-reach..=reach).filter_map(|it| Number::from_i128((base + it) * step)));
    }
    let near = float(end);
    let (up, down) = (near.next_up(), near.next_down());
    let fractions = [
        near + 0.5,
        near - 0.5,
        up,
        down,
        up.next_up(),
        down.next_down(),
    ];
    points.extend(fractions.into_iter().filter_map(Number::from_f64));
    points
}
