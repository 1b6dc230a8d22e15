//! Reads the numbers and ranges in attributes.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::spanned::Spanned as _;
use syn::{Error, Expr, Lit};

use crate::ir::{Bounds, End, Integer, Range, Scalar, Spanned};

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
    for end in bounds.low.iter().chain([&bounds.high]) {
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
            high: End::Literal(Integer { magnitude: 0, .. }),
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
    let inclusive = is(dots + 2, '=');
    let end = |trees: &[TokenTree]| {
        (!trees.is_empty())
            .then(|| number(trees.iter().cloned().collect()))
            .transpose()
    };
    let range = match (
        end(&trees[..dots])?,
        end(&trees[dots + 2 + usize::from(inclusive)..])?,
    ) {
        (_, None) => {
            return Err(mistake(
                "a form bounds everything; give this range an upper end, as in `1..=100`",
            ));
        }
        (None, Some(Number::Whole(high))) => Range::Integers(Bounds {
            low: None,
            high,
            inclusive,
        }),
        (Some(Number::Whole(low)), Some(Number::Whole(high))) => Range::Integers(Bounds {
            low: Some(low),
            high,
            inclusive,
        }),
        (low, Some(high)) => match (low.and_then(Number::float), high.float()) {
            (Some(low), Some(high)) if inclusive => Range::Floats(low, high),
            _ => {
                return Err(mistake(
                    "a float's range needs two literal, inclusive ends, such as `0.0..=1.0`",
                ));
            }
        },
    };
    let empty = match &range {
        Range::Floats(low, high) => low > high,
        Range::Integers(Bounds {
            low: Some(End::Literal(low)),
            high: End::Literal(high),
            inclusive,
        }) => less(*high, *low) || (low == high && !inclusive),
        Range::Integers(_) => false,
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

pub(super) fn factor(tokens: TokenStream) -> syn::Result<u128> {
    match number(tokens.clone()) {
        Ok(Number::Whole(End::Literal(Integer {
            negative: false,
            magnitude: factor @ 1..,
        }))) => Ok(factor),
        _ => Err(Error::new_spanned(
            tokens,
            "`multiple_of` takes a positive integer literal",
        )),
    }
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
            Ok(Number::Whole(if has_type(tokens.clone()) {
                End::Constant(tokens)
            } else {
                End::Arithmetic(tokens)
            }))
        }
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
