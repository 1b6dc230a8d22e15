//! Whether decoding lost anything, seen by comparing a body with what serde writes for its value.

use std::{net::IpAddr, str::FromStr};

use jiff::civil;

use crate::{
    Json,
    decimal::{Decimal, Whole},
};

/// The differences that a form's types are entitled to.
pub(crate) struct Leeway {
    sets: bool,
    formats: bool,
    floats: bool,
    exclusive: bool,
    decimals: bool,
}

impl Leeway {
    pub(crate) fn of(form: &str) -> Self {
        Self {
            sets: form.contains(r#""uniqueItems":"#),
            formats: form.contains(r#""format":"#) || form.contains(r#""pattern":"#),
            exclusive: form.contains(r#""exclusiveM"#),
            decimals: form.contains("[eE]"),
            // An `enum` has no `type` if its values are of several, and a float may be among them.
            floats: form.contains(r#""type":"number""#) || form.contains(r#"{"enum":"#),
        }
    }

    /// Whether `whole` says all that `part` says. It may have more members, from defaults.
    pub(crate) fn holds(&self, whole: &Json, part: &Json) -> bool {
        match (whole, part) {
            (Json::Number(a), Json::Number(b)) => {
                Decimal::new(a) == Decimal::new(b)
                    || self.floats && same_float(a, b, self.exclusive)
            }
            // A `Decimal` is written as a string, whichever way it was read.
            (Json::String(a), Json::Number(b) | Json::String(b)) if self.decimals => {
                Decimal::new(a) == Decimal::new(b.trim_start_matches('+'))
            }
            // A `Duration` carries whole seconds out of its nanoseconds.
            _ if nanoseconds(part).is_some() => nanoseconds(whole) == nanoseconds(part),
            (Json::String(a), Json::String(b)) => a == b || self.formats && same_meaning(a, b),
            (Json::Array(a), Json::Array(b)) => {
                let anywhere = |part: &Json| {
                    part.children().next().is_none()
                        && a.iter().any(|whole| self.holds(whole, part))
                };
                a.len() == b.len()
                    && (a.iter().zip(b).all(|(a, b)| self.holds(a, b))
                        || self.sets && b.iter().all(anywhere))
            }
            (Json::Object(_), Json::Object(members)) => {
                members.iter().all(|(name, part)| match whole.get(name) {
                    Some(whole) => self.holds(whole, part),
                    // `skip_serializing_if` leaves out `None` and empty lists.
                    None => *part == Json::Null || *part == Json::Array(Vec::new()),
                })
            }
            _ => whole == part,
        }
    }
}

/// Whether `written` is `read` rounded to the nearest `f64` or `f32`. Beside an exclusive end, that may be the next `f32`.
fn same_float(written: &str, read: &str, exclusive: bool) -> bool {
    let narrow = read.parse::<f32>().unwrap();
    let is = |narrow: f32| same::<f64>(written, &serde_json::to_string(&narrow).unwrap());
    same::<f64>(written, read)
        || is(narrow)
        || exclusive && (is(narrow.next_up()) || is(narrow.next_down()))
}

fn same_meaning(a: &str, b: &str) -> bool {
    same::<uuid::Uuid>(a, b)
        || same::<IpAddr>(a, b)
        || same::<chrono::DateTime<chrono::FixedOffset>>(a, b)
        || same::<civil::DateTime>(a, b)
        || a.len() <= "00:00:00.000000000".len() && same::<civil::Time>(a, b)
}

fn same<T: FromStr + PartialEq>(a: &str, b: &str) -> bool {
    matches!((a.parse::<T>(), b.parse::<T>()), (Ok(a), Ok(b)) if a == b)
}

fn nanoseconds(duration: &Json) -> Option<u128> {
    let part = |name| match Decimal::new(duration.spelling(name)?).whole()? {
        Whole::Natural(count) => Some(count),
        Whole::Negative(_) => None,
    };
    Some(part("secs")? * 1_000_000_000 + part("nanos")?)
}
