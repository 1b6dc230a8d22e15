//! Bounds numbers and strings.

use gpt_form::pattern;

use super::{Builder, End, Leaf};
use crate::tighten::scalar::{Count, Floor, MAX_SAFE, Number};
use crate::tighten::solve::{Numbers, Texts};
use crate::tighten::source::{Condition, NodeId};
use gpt_form::format::Format;

impl Builder<'_, '_> {
    pub(super) fn number(&mut self, numbers: &Numbers, at: NodeId) -> Option<Leaf> {
        let min = self.floor(numbers.min, numbers.max, "minimum", at);
        let max = self.floor(numbers.max, numbers.min, "maximum", at);
        let (mut numbers, mut divisor) = (numbers.clone(), None);
        if let Some(id) = numbers.fraction
            && let Condition::MultipleOf { step, fraction } = self.solver.source[id].condition
        {
            match numbers.step {
                Some(_) => numbers.restrict_to_multiples(step),
                None => divisor = fraction.map(Number::Float),
            }
        }
        let Some(step) = numbers.step else {
            return float(min, max, divisor);
        };
        let Ok(step) = i64::try_from(step) else {
            self.solver
                .refuse(at, "the divisor is too large for a 64-bit integer");
            return None;
        };
        let min = self.least_integer(min, i64::MIN.into(), at);
        let max = -self.least_integer(max, -i128::from(u64::MAX), at);
        let holds_a_multiple = max - max.rem_euclid(step.into()) >= min;
        holds_a_multiple.then_some(Leaf::Integer {
            min,
            max,
            step: step.unsigned_abs(),
        })
    }

    /// One end of a range, supplied if it is missing.
    fn floor(
        &mut self,
        own: Option<Floor>,
        opposite: Option<Floor>,
        keyword: &str,
        at: NodeId,
    ) -> Floor {
        own.unwrap_or_else(|| {
            let usual = Number::Integer(-MAX_SAFE);
            let (value, remedy) = match opposite.is_none_or(|it| it.admits(usual.negated())) {
                true => (usual, "bounded at ±(2^53−1)"),
                false => (Number::Integer(-i128::from(u64::MAX)), "bounded at 64 bits"),
            };
            let mut fault = format!("no \"{keyword}\"");
            if let Some(format) = self.solver.source.label(at) {
                fault += &format!(", and the format {format:?} does not count as one");
            }
            self.solver.narrow(at, &fault, remedy);
            Floor {
                value,
                exclusive: false,
            }
        })
    }

    fn least_integer(&mut self, floor: Floor, limit: i128, at: NodeId) -> i128 {
        let mut least = floor.least_integer();
        // A large float stands for two numbers: the decimal that was written, and its nearest `f64`.
        if let Number::Float(float) = floor.value
            && let Ok(written) = float.to_string().parse::<i128>()
        {
            least = least.max(written.saturating_add(floor.exclusive.into()).min(1 << 100));
        }
        if least < limit {
            self.solver
                .narrow(at, "a bound is beyond 64 bits", "cut to fit");
        }
        least.max(limit)
    }

    /// `bound` is what notes call the greatest length.
    pub(super) fn text(&mut self, texts: &Texts, bound: &str, at: NodeId) -> Option<Leaf> {
        let source = self.solver.source;
        let format_of = |id: NodeId| match source[id].condition {
            Condition::Format(format, _) => Some(format),
            _ => None,
        };
        let mut formats = texts
            .formats
            .iter()
            .filter_map(|&id| Some((id, format_of(id)?)));
        let format = formats.next();
        if let Some((other, _)) = formats.find(|it| Some(it.1) != format.map(|it| it.1)) {
            self.solver
                .refuse(other, "a string can have only one format");
        }
        let patterns = match format {
            Some((id, format)) if format.omission().is_some() => {
                self.beside(id, format, &texts.patterns)
            }
            _ => self.strictest(&texts.patterns),
        };

        let mut len = texts.len;
        if let Some(max) = format.and_then(|it| it.1.max_len()) {
            let max = self.implied_len(max, len, bound, at);
            len.restrict(Count::at_most(max));
        } else if len.max.is_none() {
            let languages = patterns.iter().copied().chain(format.map(|it| it.0));
            let longest = languages
                .filter_map(|id| source.language(id)?.max_len())
                .min();
            len.max = longest.map(|max| self.implied_len(max, len, bound, at));
        }
        Some(Leaf::Text {
            len: self.size(len, self.limits.max_len, bound, at)?,
            pattern: self.join(&patterns),
            format: format.map(|it| it.1),
        })
    }

    /// A length that a pattern or a format implies is a bound like any other, but the user's limit
    /// still caps it.
    fn implied_len(&mut self, implied: u64, stated: Count, bound: &str, at: NodeId) -> u64 {
        let limit = stated.min.max(self.limits.max_len.into());
        if stated.max.is_some() || implied <= limit || !self.solver.notes.may_tighten() {
            return implied;
        }
        self.solver
            .narrow(at, &format!("no {bound}"), format!("bounded at {limit}"));
        limit
    }

    /// The patterns that no other implies.
    fn strictest(&mut self, patterns: &[NodeId]) -> Vec<NodeId> {
        let mut kept: Vec<NodeId> = Vec::new();
        for &new in patterns {
            if kept
                .iter()
                .all(|&old| self.solver.overlap(old, new).first_only)
            {
                kept.retain(|&old| self.solver.overlap(old, new).second_only);
                kept.push(new);
            }
        }
        kept
    }

    /// One pattern that implies them all, since a form has room for one.
    fn join(&mut self, patterns: &[NodeId]) -> Option<String> {
        let source = self.solver.source;
        let (&first, others) = patterns.split_first()?;
        let mut joined = source.language(first)?.pattern().to_owned();
        for &other in others {
            let fault = "a string can have only one pattern";
            let Some(longer) = pattern::join(&joined, source.language(other)?.pattern()) else {
                self.solver
                    .refuse(other, format!("{fault}; join this with {joined:?}"));
                return None;
            };
            self.solver
                .narrow(other, fault, "their matches must follow each other");
            joined = longer;
        }
        Some(joined)
    }

    /// The patterns to keep beside a format that is enforced in part. That narrows the string, unless a
    /// pattern is as strict as the format's own.
    fn beside(&mut self, id: NodeId, format: Format, patterns: &[NodeId]) -> Vec<NodeId> {
        if patterns
            .iter()
            .all(|&own| self.solver.overlap(own, id).first_only)
        {
            let fault = format!(
                "the format {:?} can be enforced only in part",
                format.name()
            );
            let omission = format.omission().unwrap_or_default();
            self.solver
                .narrow(id, &fault, format!("{omission} are left out"));
        }
        let mut patterns = patterns.to_vec();
        patterns.retain(|&own| self.solver.overlap(own, id).second_only);
        self.strictest(&patterns)
    }
}

fn float(min: Floor, negated_max: Floor, divisor: Option<Number>) -> Option<Leaf> {
    // An integer that no `f64` equals is rounded inwards.
    let end = |floor: Floor| {
        let nearest = floor.value.to_f64();
        match floor.value {
            Number::Integer(exact) if (nearest as i128) < exact => (nearest.next_up(), false),
            _ => (nearest, floor.exclusive),
        }
    };
    let least = |(value, exclusive): (f64, bool)| if exclusive { value.next_up() } else { value };
    let (min, max) = (end(min), end(negated_max));
    // Dividing rounds, so only a range that is surely between two multiples is taken for empty.
    let has_multiple =
        |it: Number| (1e-6 - max.0 / it.to_f64()).floor() >= (min.0 / it.to_f64() - 1e-6).ceil();
    (least(min) <= -least(max) && divisor.is_none_or(has_multiple)).then_some(Leaf::Float {
        divisor,
        min: End {
            bits: min.0.to_bits(),
            exclusive: min.1,
        },
        max: End {
            bits: (0.0 - max.0).to_bits(),
            exclusive: max.1,
        },
    })
}
