//! Ends a number. Numbers are only proposed here, and the plan judges each.

use super::scalar::Offer;
use crate::Number;
use crate::plan::Numbers;

/// How many digits a proposal may have on either side of its point.
const DIGITS: u32 = 38;
/// How many proposals in a row may be refused before the next digit is tried.
const MISSES: usize = 12;

/// Offers the numbers that begin with `begun`, whole.
pub(super) fn complete(numbers: &Numbers, begun: &str, offer: Offer<'_>) -> bool {
    let mut propose = |text: &str| {
        (text.starts_with(begun) && numbers.admit(text.as_bytes())).then(|| offer(text))
    };
    let is_whole = begun.ends_with(|c: char| c.is_ascii_digit());
    let nearest = if is_whole {
        propose(begun)
    } else {
        propose(&format!("{begun}0"))
    };
    let signs = [false, true]
        .into_iter()
        .filter(|&negative| begun.is_empty() || negative == begun.starts_with('-'));
    let digits = Some(begun.trim_start_matches('-')).filter(|it| !it.contains(['e', 'E']));
    let mut counted = |rule| {
        digits.is_some_and(|digits| {
            signs
                .clone()
                .any(|it| count_up(rule, it, digits, &mut propose))
        })
    };
    nearest == Some(true)
        || numbers.rules().any(&mut counted)
        || numbers.landmarks().any(|it| propose(&it) == Some(true))
}

/// Proposes the numbers of one sign within `rule` that begin with `digits`, from the smallest and shortest.
///
/// `propose` gives `None` for one that is refused, and else whether to stop.
fn count_up(
    rule: &Number,
    negative: bool,
    digits: &str,
    propose: &mut dyn FnMut(&str) -> Option<bool>,
) -> bool {
    let (near, far) = if negative {
        (&rule.max, &rule.min)
    } else {
        (&rule.min, &rule.max)
    };
    let (whole, fraction) = digits
        .split_once('.')
        .map_or((digits, None), |it| (it.0, Some(it.1)));
    let written = fraction.unwrap_or_default();
    let Ok(start) = format!("0{whole}{written}").parse::<u128>() else {
        return false;
    };
    let first = fraction.map_or(0, |it| it.len().max(1) as u32);
    let scales = match &rule.multiple_of {
        Some(factor) => first.max(factor.scale())..=first.max(factor.scale()).min(DIGITS),
        None if rule.integer => first..=first.min(DIGITS),
        None => first..=DIGITS,
    };
    let may_grow = fraction.is_none() && !matches!(whole, "" | "0");
    for scale in scales {
        let unit = 10_u128.pow(scale);
        let step = rule
            .multiple_of
            .as_ref()
            .map_or(1, |it| it.units(false, scale));
        let step = if rule.integer { step.max(unit) } else { step };
        let least = near
            .as_ref()
            .map_or(0, |it| it.value.units(negative, scale));
        let most = far
            .as_ref()
            .map_or(u128::MAX, |it| it.value.units(negative, scale));
        for more in 0..=if may_grow { DIGITS } else { 0 } {
            let width = 10_u128.checked_pow(more + scale - written.len() as u32);
            let Some((low, width)) = width
                .and_then(|it| Some((start.checked_mul(it)?, it)))
                .filter(|it| it.0 <= most)
            else {
                break;
            };
            let high = if digits.is_empty() {
                most
            } else {
                most.min(low.saturating_add(width - 1))
            };
            let (first, mut misses) = (low.max(least).checked_next_multiple_of(step), 0);
            for units in
                std::iter::successors(first, |it| it.checked_add(step)).take_while(|&it| it <= high)
            {
                let sign = if negative { "-" } else { "" };
                let text = match scale as usize {
                    0 => format!("{sign}{units}"),
                    width => format!("{sign}{}.{:0width$}", units / unit, units % unit),
                };
                misses = match propose(&text) {
                    Some(true) => return true,
                    Some(false) => 0,
                    None if misses == MISSES => break,
                    None => misses + 1,
                };
            }
        }
    }
    false
}
