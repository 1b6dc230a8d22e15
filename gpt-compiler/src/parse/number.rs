//! Reads the numbers and ranges in attributes.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::spanned::Spanned as _;
use syn::{Error, Expr, Lit};

use crate::ir::{Bounds, End, Factor, Integer, Range, Scalar, Spanned};

const MAX_DEPTH: u128 = 1024;

/// One end of a range.
enum Number {
    Whole(End),
    Float(f64),
}

/// The range of `len` or `items`.
pub(super) fn count(tokens: TokenStream) -> syn::Result<Bounds> {
    let Range::Integers(bounds) = range(tokens.clone())? else {
        return Err(Error::new_spanned(
            tokens,
            "a count is a whole number; write integers",
        ));
    };
    for end in bounds.low.iter().chain(&bounds.high) {
        if matches!(end, End::Literal(end) if end.negative || end.magnitude > u128::from(u32::MAX))
        {
            return Err(Error::new_spanned(
                tokens,
                "a count is from 0 to 4294967295; write one within that",
            ));
        }
    }
    if matches!(
        bounds,
        Bounds {
            high: Some(End::Literal(Integer { magnitude: 0, .. })),
            inclusive: false,
            ..
        }
    ) {
        return Err(Error::new_spanned(tokens, EMPTY));
    }
    Ok(bounds)
}

const EMPTY: &str = "this range is empty; write it as `low..=high`";

pub(super) fn range(tokens: TokenStream) -> syn::Result<Range> {
    let mistake = |message: &str| Error::new_spanned(&tokens, message);
    let trees = ungroup(tokens.clone());
    let is = |at: usize, c: char| matches!(trees.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == c);
    let joint = |at: usize| matches!(&trees[at], TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    let Some(dots) = (0..trees.len()).find(|&at| is(at, '.') && joint(at) && is(at + 1, '.'))
    else {
        return Err(mistake(&format!(
            "expected a range; write `..={tokens}` for at most that, or `{tokens}..={tokens}` for just that"
        )));
    };
    let closed = is(dots + 2, '=');
    let end = |trees: &[TokenTree]| {
        (!trees.is_empty())
            .then(|| number(trees.iter().cloned().collect()))
            .transpose()
    };
    let (low, high) = (
        end(&trees[..dots])?,
        end(&trees[dots + 2 + usize::from(closed)..])?,
    );
    let inclusive = closed || high.is_none();
    let range = if [&low, &high]
        .iter()
        .any(|end| matches!(end, Some(Number::Float(_))))
    {
        match [low, high].map(|end| end.map(Number::float)) {
            [low @ (None | Some(Some(_))), high @ (None | Some(Some(_)))] if inclusive => {
                Range::Floats(low.flatten(), high.flatten())
            }
            _ => {
                return Err(mistake(
                    "a float's range needs two literal, inclusive ends, such as `0.0..=1.0`",
                ));
            }
        }
    } else {
        Range::Integers(Bounds {
            low: low.and_then(Number::whole),
            high: high.and_then(Number::whole),
            inclusive,
        })
    };
    let empty = match &range {
        Range::Floats(Some(low), Some(high)) => low > high,
        Range::Integers(Bounds {
            low: Some(End::Literal(low)),
            high: Some(End::Literal(high)),
            inclusive,
        }) => less(*high, *low) || (low == high && !inclusive),
        _ => false,
    };
    if empty {
        Err(mistake(EMPTY))
    } else {
        Ok(range)
    }
}

pub(super) fn depth(tokens: TokenStream) -> syn::Result<End> {
    match number(tokens.clone()) {
        Ok(Number::Whole(
            end @ End::Literal(Integer {
                negative: false,
                magnitude: 1..=MAX_DEPTH,
            }),
        )) => Ok(end),
        Ok(Number::Whole(end @ (End::Arithmetic(_) | End::Constant(_)))) => Ok(end),
        _ => Err(Error::new_spanned(
            tokens,
            "`depth` is the most levels that there may be; write a number from 1 to 1024",
        )),
    }
}

/// Why a range needs `auto` to fill in an end, if it does.
pub(super) fn openness(range: &Range) -> Option<&'static str> {
    match range {
        Range::Integers(Bounds { high: None, .. }) | Range::Floats(_, None) => Some(
            "a form bounds everything; give this range an upper end, as in `1..=100`, or put #[form(auto)] on the type",
        ),
        Range::Floats(None, _) => Some(
            "a float's range needs two ends, such as `0.0..=1.0`; add the first, or put #[form(auto)] on the type",
        ),
        _ => None,
    }
}

/// The range in `auto(...)`, which only floats take.
pub(super) fn as_floats(range: Range) -> Option<Range> {
    let Range::Integers(Bounds {
        low,
        high,
        inclusive,
    }) = range
    else {
        return Some(range);
    };
    let float =
        |end: Option<End>| end.map_or(Some(None), |end| Number::Whole(end).float().map(Some));
    inclusive.then_some(Range::Floats(float(low)?, float(high)?))
}

pub(super) fn factor(tokens: TokenStream) -> syn::Result<Factor> {
    let factor = match (number(tokens.clone()), syn::parse2(tokens.clone())) {
        (
            Ok(Number::Whole(End::Literal(Integer {
                negative: false,
                magnitude,
            }))),
            _,
        ) => Some(Factor {
            digits: magnitude,
            places: 0,
        }),
        (Ok(Number::Float(0.0..)), Ok(Lit::Float(float))) => decimal(float.base10_digits()),
        _ => None,
    };
    let message =
        "`multiple_of` takes a positive literal, such as `5` or `0.01`, with at most 38 places";
    factor
        .filter(|factor| factor.digits > 0 && factor.places <= 38)
        .ok_or_else(|| Error::new_spanned(tokens, message))
}

/// The exact value of a float literal.
fn decimal(literal: &str) -> Option<Factor> {
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let places = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
    let zeros = 10_u128.checked_pow(places.min(0).unsigned_abs().try_into().ok()?)?;
    let digits = format!("{whole}{fraction}")
        .parse::<u128>()
        .ok()?
        .checked_mul(zeros)?;
    Some(Factor {
        digits,
        places: places.max(0).try_into().ok()?,
    })
}

/// A variant's `value`.
pub(super) fn scalar(tokens: TokenStream) -> syn::Result<Spanned<Scalar>> {
    let value = match (syn::parse2(tokens.clone()), number(tokens.clone())) {
        (Ok(Lit::Str(text)), _) => Scalar::Text(text.value()),
        (Ok(Lit::Bool(value)), _) => Scalar::Bool(value.value),
        (_, Ok(Number::Whole(End::Literal(integer)))) => Scalar::Integer(integer),
        (_, Ok(Number::Float(float))) if float.fract() == 0.0 && float.abs() < 1e15 => {
            Scalar::Integer(Integer {
                negative: float < 0.0,
                magnitude: float.abs() as u128,
            })
        }
        (_, Ok(Number::Float(float))) => Scalar::Float(float),
        _ if tokens.to_string() == "null" => Scalar::Null,
        _ => {
            return Err(Error::new_spanned(
                tokens,
                "`value` takes a number, a string, `true`, `false` or `null`",
            ));
        }
    };
    Ok(Spanned {
        value,
        span: tokens.span(),
    })
}

fn number(tokens: TokenStream) -> syn::Result<Number> {
    let trees = ungroup(tokens.clone());
    let (negative, unsigned) = match &trees[..] {
        [TokenTree::Punct(minus), rest @ ..] if minus.as_char() == '-' => (true, rest),
        all => (false, all),
    };
    match syn::parse2(unsigned.iter().cloned().collect()) {
        Ok(Lit::Int(integer)) if !integer.suffix().starts_with('f') => {
            // A literal that another macro made may hold its own sign.
            let digits = integer.base10_digits();
            let magnitude = digits.trim_start_matches('-').parse();
            let magnitude = magnitude.map_err(|_| {
                Error::new_spanned(
                    &tokens,
                    "no integer type holds this; write a smaller number",
                )
            })?;
            let negative = negative != digits.starts_with('-') && magnitude != 0;
            Ok(Number::Whole(End::Literal(Integer {
                negative,
                magnitude,
            })))
        }
        Ok(Lit::Int(float)) => finite(float.base10_parse()?, negative, &tokens),
        Ok(Lit::Float(float)) => finite(float.base10_parse()?, negative, &tokens),
        Ok(_) => Err(Error::new_spanned(
            tokens,
            "expected a number or a constant",
        )),
        Err(_) => {
            syn::parse2::<Expr>(tokens.clone())?;
            if let Some(float) = extreme(unsigned) {
                return finite(float, negative, &tokens);
            }
            Ok(Number::Whole(if has_type(tokens.clone()) {
                End::Constant(tokens)
            } else {
                End::Arithmetic(tokens)
            }))
        }
    }
}

/// The value of `f64::MAX` and its like, as it is printed.
fn extreme(trees: &[TokenTree]) -> Option<f64> {
    let [.., TokenTree::Ident(ty), _, _, TokenTree::Ident(end)] = trees else {
        return None;
    };
    syn::parse2::<syn::Path>(trees.iter().cloned().collect()).ok()?;
    let max = if ty == "f64" {
        f64::MAX
    } else {
        (ty == "f32").then_some(3.4028235e38)?
    };
    if end == "MAX" {
        Some(max)
    } else {
        (end == "MIN").then_some(-max)
    }
}

fn finite(float: f64, negative: bool, tokens: &TokenStream) -> syn::Result<Number> {
    if float.is_finite() {
        Ok(Number::Float(if negative { -float } else { float }))
    } else {
        Err(Error::new_spanned(
            tokens,
            "no float type holds this; write a smaller number",
        ))
    }
}

impl Number {
    fn whole(self) -> Option<End> {
        match self {
            Self::Whole(end) => Some(end),
            Self::Float(_) => None,
        }
    }

    fn float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float),
            Self::Whole(End::Literal(Integer {
                negative,
                magnitude,
            })) => Some(if negative { -1.0 } else { 1.0 } * magnitude as f64),
            Self::Whole(_) => None,
        }
    }
}

fn less(a: Integer, b: Integer) -> bool {
    match (a.negative, b.negative) {
        (false, false) => a.magnitude < b.magnitude,
        (true, true) => a.magnitude > b.magnitude,
        (negative, _) => negative,
    }
}

/// Whether an expression has a name or a suffix in it.
fn has_type(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|tree| match tree {
        TokenTree::Group(group) => has_type(group.stream()),
        TokenTree::Ident(_) => true,
        TokenTree::Literal(literal) => {
            !matches!(Lit::new(literal), Lit::Int(integer) if integer.suffix().is_empty())
        }
        TokenTree::Punct(_) => false,
    })
}

/// Opens the invisible group around a `macro_rules` fragment.
fn ungroup(tokens: TokenStream) -> Vec<TokenTree> {
    let trees: Vec<_> = tokens.into_iter().collect();
    match &trees[..] {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            ungroup(group.stream())
        }
        _ => trees,
    }
}
