//! Bounds numbers and strings.

use super::{Builder, End, Leaf};
use crate::format::Format;
use crate::schema::scalar::{Count, Floor, MAX_SAFE, Number};
use crate::schema::solve::{Numbers, Texts};
use crate::schema::source::{Condition, NodeId};

impl Builder<'_, '_> {
    pub(super) fn number(&mut self, numbers: &Numbers, at: NodeId) -> Option<Leaf> {
        let min = self.floor(numbers.min, numbers.max, "minimum", at);
        let max = self.floor(numbers.max, numbers.min, "maximum", at);
        let Some(step) = numbers.step else {
            return float(min, max);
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
            self.solver.narrow(at, &format!("no \"{keyword}\""), remedy);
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

    pub(super) fn text(&mut self, texts: &Texts, at: NodeId) -> Option<Leaf> {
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
        let mut pattern = self.strictest(&texts.patterns);
        if let Some((id, format)) = format {
            pattern = self.pattern_beside(id, format, pattern);
        }

        let mut len = texts.len;
        if let Some(max) = format.and_then(|it| it.1.max_len()) {
            let max = self.implied_len(max, len, at);
            len.restrict(Count::at_most(max));
        } else if len.max.is_none() {
            let languages = pattern.into_iter().chain(format.map(|it| it.0));
            let longest = languages
                .filter_map(|id| source.language(id)?.max_len())
                .min();
            len.max = longest.map(|max| self.implied_len(max, len, at));
        }
        let pattern = pattern.and_then(|id| source.language(id));
        Some(Leaf::Text {
            len: self.size(len, self.limits.max_len, "maxLength", at)?,
            pattern: pattern.map(|it| it.pattern().to_owned()),
            format: format.map(|it| it.1),
        })
    }

    /// A length that a pattern or a format implies is a bound like any other, but the user's limit
    /// still caps it.
    fn implied_len(&mut self, implied: u64, stated: Count, at: NodeId) -> u64 {
        let limit = stated.min.max(self.limits.max_len.into());
        if stated.max.is_some() || implied <= limit || !self.solver.notes.may_tighten() {
            return implied;
        }
        self.solver
            .narrow(at, "no \"maxLength\"", format!("bounded at {limit}"));
        limit
    }

    /// The pattern that implies all the others, since a form has room for one.
    fn strictest(&mut self, patterns: &[NodeId]) -> Option<NodeId> {
        patterns.iter().copied().reduce(|kept, other| {
            let overlap = self.solver.overlap(kept, other);
            if overlap.first_only && overlap.second_only {
                let first = &self.solver.source[kept].pointer;
                let reason = format!("a string can have only one pattern; join this with #{first}");
                self.solver.refuse(other, reason);
            }
            if overlap.first_only { other } else { kept }
        })
    }

    /// The pattern to keep beside a format. One that is enforced in part needs its own, or a stricter.
    fn pattern_beside(
        &mut self,
        id: NodeId,
        format: Format,
        own: Option<NodeId>,
    ) -> Option<NodeId> {
        let Some(omission) = format.omission() else {
            return own;
        };
        let name = format.name();
        if let Some(own) = own {
            let overlap = self.solver.overlap(own, id);
            if !overlap.first_only {
                return Some(own);
            }
            if overlap.second_only {
                let reason = format!(
                    "the format {name:?} takes the string's one pattern; \
                     keep either, or make this pattern admit only values of that format"
                );
                self.solver.refuse(own, reason);
            }
        }
        let fault = format!("the format {name:?} can be enforced only in part");
        self.solver
            .narrow(id, &fault, format!("{omission} are left out"));
        None
    }
}

fn float(min: Floor, negated_max: Floor) -> Option<Leaf> {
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
    (least(min) <= -least(max)).then_some(Leaf::Float {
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
