//! Integers and floats within their bounds: the usual spellings quickly, and all others exactly.

use super::digits::{self, Decimal};
use super::numeral::{Exact, Numeral};
use super::{Reader, Step};
use crate::int::Int;
use crate::limits::{Limits, word};
use crate::shape::Whole;
use crate::{Number, Rule, Types};

impl<'de> Reader<'de, '_> {
    /// Reads an integer that is plainly written, surely within `limits`, and a `T`. Leaves any other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn quick_integer<T: TryFrom<i64>>(
        &mut self,
        limits: &Limits,
        whole: &Whole,
    ) -> Option<T> {
        let sure = (
            limits.sure.0.max(whole.min.saturate()),
            limits.sure.1.min(whole.max.saturate()),
        );
        let (value, len) = digits::short_integer(self.window(), sure)?;
        if value < sure.0 || value > sure.1 || (!whole.has_zero && value == 0) {
            return None;
        }
        self.advance(len);
        T::try_from(value).ok()
    }

    /// Reads an integer in any spelling.
    #[cold]
    pub(crate) fn integer(&mut self, whole: &Whole, limits: &Limits) -> Step<Int> {
        let numeral = self.numeral(Types::INTEGER)?;
        let (low, high) = limits.of_integer(whole);
        let too_small = Rule::Minimum {
            limit: Number::whole(low),
            exclusive: false,
        };
        let too_large = Rule::Maximum {
            limit: Number::whole(high),
            exclusive: false,
        };
        let rule = match numeral.exact() {
            Exact::Fraction => Rule::WrongType {
                expected: Types::INTEGER,
                found: Types::NUMBER,
            },
            Exact::Huge if numeral.negative => too_small,
            Exact::Huge => too_large,
            Exact::Integer(int) if int.less(low) => too_small,
            Exact::Integer(int) if high.less(int) => too_large,
            Exact::Integer(Int::ZERO) if !whole.has_zero => Rule::NonZero,
            Exact::Integer(int) if int.magnitude % limits.multiple_of != 0 => Rule::MultipleOf {
                factor: Number::whole(Int::of(limits.multiple_of)),
            },
            Exact::Integer(int) => return Ok(int),
        };
        Err(self.fail_at(self.offset() - numeral.text.len(), rule))
    }

    /// Moves past any number.
    #[inline]
    pub(super) fn skip_number(&mut self) -> Step<()> {
        match digits::short_decimal(self.window(), &Limits::NONE) {
            Some(decimal) => self.advance(decimal.len),
            None => drop(self.numeral(Types::NUMBER)?),
        }
        Ok(())
    }

    /// Moves past a float whose whole part alone shows that it is within `limits`. Leaves any other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip_sure_float(&mut self, limits: &Limits) -> bool {
        let Some(Decimal {
            negative,
            whole,
            len,
            ..
        }) = digits::short_decimal(self.window(), limits)
        else {
            return false;
        };
        let floor = if negative {
            -whole.cast_signed() - 1
        } else {
            whole.cast_signed()
        };
        let sure = limits.sure.0 <= floor && floor < limits.sure.1;
        if sure {
            self.advance(len);
        }
        sure
    }

    /// Reads a float that is plainly written and within `limits`, if `narrow` takes it. Leaves any other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn quick_float<T>(
        &mut self,
        limits: &Limits,
        narrow: impl FnOnce(f64) -> Option<T>,
    ) -> Option<T> {
        if limits.has(word::MULTIPLE_OF) {
            return None;
        }
        let decimal = digits::short_decimal(self.window(), limits)?;
        let value = digits::nearest(self.window(), &decimal)
            .filter(|value| (limits.floats.0..=limits.floats.1).contains(value));
        narrow(value?).inspect(|_| self.advance(decimal.len))
    }

    /// Reads a float in any spelling, for a type that holds up to `max`.
    #[cold]
    pub(crate) fn float(&mut self, max: f64, limits: &Limits) -> Step<(f64, Numeral<'de>)> {
        let numeral = self.numeral(Types::NUMBER)?;
        let (low, high) = limits.of_float(max);
        let rule = match numeral.nearest::<f64>() {
            value if value < low => {
                let exclusive = limits.has(word::EXCLUSIVE_MIN);
                Rule::Minimum {
                    limit: Number::float(if exclusive { low.next_down() } else { low }),
                    exclusive,
                }
            }
            value if value > high => {
                let exclusive = limits.has(word::EXCLUSIVE_MAX);
                Rule::Maximum {
                    limit: Number::float(if exclusive {
                        high.next_up() + 0.0
                    } else {
                        high
                    }),
                    exclusive,
                }
            }
            _ if limits.has(word::MULTIPLE_OF)
                && !numeral.is_multiple(limits.multiple_of, limits.places) =>
            {
                Rule::MultipleOf {
                    factor: Number::float(limits.factor.parse().expect("a factor is a number")),
                }
            }
            value => return Ok((value, numeral)),
        };
        Err(self.fail_at(self.offset() - numeral.text.len(), rule))
    }
}
