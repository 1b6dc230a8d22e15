//! Reads `#[garde(...)]` and `#[validate(...)]` in a type with `auto`.
//!
//! The form takes the bounds that it can hold. Unless that is all that the attributes say, `decode` also runs the
//! type's own `Validate`, so no check is lost and each keeps its meaning.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{
    Attribute, Error, Expr, ExprPath, GenericArgument, Ident, Lit, PathArguments, Type, UnOp,
    parse_quote_spanned,
};

use super::attr::Attrs;
use super::word::Word;
use super::{number, schemars};
use crate::errors::Errors;
use crate::ir::{Length, Limits, Range};

/// These check nothing.
const IDLE: [&str; 6] = [
    "skip",
    "rename",
    "code",
    "allow_unvalidated",
    "transparent",
    "crate",
];

pub(super) fn is_check(attr: &Attribute) -> bool {
    attr.path().is_ident("garde") || attr.path().is_ident("validate")
}

/// A word that only its own crate can check.
pub(super) struct Unheld {
    attribute: Ident,
    word: Ident,
}

/// The words of `attrs` that check something, each with its attribute's name. A malformed one is its own crate's to report.
fn words(attrs: &[Attribute]) -> impl Iterator<Item = (&Ident, Word)> {
    attrs.iter().filter(|it| is_check(it)).flat_map(|attr| {
        let words = attr.parse_args_with(Word::list).unwrap_or_default();
        words
            .into_iter()
            .map(|word| (&attr.path().segments[0].ident, word))
    })
}

fn is_idle(word: &Word) -> bool {
    IDLE.iter().any(|it| word.ident == it)
}

/// All that `attrs` check, for a place where a form holds none of it.
pub(super) fn unheld(attrs: &[Attribute]) -> impl Iterator<Item = Unheld> {
    let checks = words(attrs).filter(|(_, word)| !is_idle(word));
    checks.map(|(attribute, word)| Unheld {
        attribute: attribute.clone(),
        word: word.ident,
    })
}

/// The `validate` of each crate that has a word which the form does not hold. `attrs` are the type's own.
pub(super) fn rules(
    mut unheld: Vec<Unheld>,
    attrs: &[Attribute],
    ignored: &[String],
    errors: &mut Errors,
) -> Vec<ExprPath> {
    unheld.retain(|it| !ignored.contains(&it.attribute.to_string()));
    if let Some(Unheld { attribute, word }) = unheld.iter().find(|it| it.word == "context") {
        let message = format!(
            "a form has no context to give; add #[form(ignore({attribute}))], and validate the value after `decode` or in #[form(validate = path)]"
        );
        errors.at(word.span(), message);
        return Vec::new();
    }
    let renamed = words(attrs).find(|(_, word)| word.ident == "crate");
    let renamed = renamed.and_then(|(_, word)| word.code::<TokenStream>("").ok());
    let rule = |name: &str| {
        let span = unheld.iter().find(|it| it.attribute == name)?.word.span();
        let path = match (name, &renamed) {
            ("garde", _) => quote_spanned!(span=> ::garde),
            (_, Some(path)) => path.clone(),
            (_, None) => quote_spanned!(span=> ::validator),
        };
        Some(parse_quote_spanned!(span=> #path::Validate::validate))
    };
    ["garde", "validate"].into_iter().filter_map(rule).collect()
}

impl Attrs {
    /// Takes the bounds of a field of type `ty`, and gives the words that are still to be checked.
    pub(super) fn read_checks(
        &mut self,
        attrs: &[Attribute],
        ty: &Type,
        has_own_default: bool,
        errors: &mut Errors,
    ) -> Vec<Unheld> {
        // With the first two, the other words mean something else. With the rest, the body does not have the field's value.
        let is_altered =
            words(attrs).any(|(_, word)| word.ident == "skip" || word.ident == "adapt");
        if self.auto.is_none()
            || is_altered
            || self.skip
            || self.from.is_some()
            || self.flatten.is_some()
        {
            return unheld(attrs).collect();
        }
        let mut unheld = Vec::new();
        for (attribute, word) in words(attrs).filter(|(_, word)| !is_idle(word)) {
            let field = Reading {
                is_garde: attribute == "garde",
                ignored: &self.ignored,
            };
            let held = if word.ident == "required"
                && held_type(ty, &["Option"]).is_some()
                && !self.ignored.iter().any(|it| it == "required")
            {
                self.required = Some(word.ident.span());
                Ok(Held::Partly)
            } else {
                field.bound(&word, ty, &mut self.limits, errors)
            };
            let held = held.unwrap_or_else(|error| {
                let advice = format!(
                    "{error}; or add #[form(ignore({}))], and only `{attribute}` checks it",
                    word.ident
                );
                errors.push(Error::new(error.span(), advice));
                Held::Exactly
            });
            if held != Held::Not {
                self.first_limit.get_or_insert(word.ident.span());
            }
            // A form cannot see what a function or a struct's `Default` gives.
            if held != Held::Exactly || has_own_default {
                unheld.push(Unheld {
                    attribute: attribute.clone(),
                    word: word.ident,
                });
            }
        }
        unheld
    }
}

/// How much of a check is in the form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Held {
    Not,
    Partly,
    Exactly,
}

struct Reading<'a> {
    is_garde: bool,
    ignored: &'a [String],
}

impl Reading<'_> {
    fn bound(
        &self,
        word: &Word,
        ty: &Type,
        limits: &mut Limits,
        errors: &mut Errors,
    ) -> syn::Result<Held> {
        let name = word.ident.to_string();
        let is_literal = || {
            word.rest.clone().into_iter().any(
                |it| matches!(it, TokenTree::Group(it) if syn::parse2::<Lit>(it.stream()).is_ok()),
            )
        };
        match name.as_str() {
            _ if self.ignored.contains(&name) => Ok(Held::Not),
            "range" if limits.range.is_none() => {
                Ok(range(word, ty, limits).map_or(Held::Not, |()| Held::Exactly))
            }
            "length"
                if limits.length.is_none() && limits.len.is_none() && limits.items.is_none() =>
            {
                Ok(self.length(word, ty, limits).unwrap_or(Held::Not))
            }
            "pattern" if !is_literal() => Ok(Held::Not),
            // Each crate has its own idea of these. The form has the one that schemars publishes.
            "pattern" | "email" | "url" | "ipv4" | "ipv6" => {
                schemars::bound(word, limits, errors).map(|()| Held::Partly)
            }
            "inner" => {
                let (ty, limits) = match (
                    held_type(ty, &["Option"]),
                    held_type(ty, &["Vec", "VecDeque", "HashSet", "BTreeSet"]),
                ) {
                    (Some(ty), _) => (ty, limits),
                    (_, Some(ty)) => (ty, &mut **limits.each.get_or_insert_default()),
                    _ => return Ok(Held::Not),
                };
                let mut held = Held::Exactly;
                for word in word.within("length(max = 40)")? {
                    held = held.min(self.bound(&word, ty, limits, errors)?);
                }
                Ok(held.max(Held::Partly))
            }
            _ => Ok(Held::Not),
        }
    }

    fn length(&self, word: &Word, ty: &Type, limits: &mut Limits) -> Option<Held> {
        const PLAIN: [&str; 6] = [
            "String", "Vec", "HashSet", "BTreeSet", "HashMap", "BTreeMap",
        ];
        let words = word.within("").ok()?;
        let unit = words
            .iter()
            .find(|it| it.rest.is_empty())
            .map(|it| it.ident.to_string());
        // garde counts a string's bytes, unless it is told otherwise.
        let units = match unit.as_deref() {
            Some("chars") => 1,
            None if !self.is_garde => 1,
            None | Some("simple" | "bytes") => 4,
            Some("utf16") => 2,
            Some(_) => return None,
        };
        let bounds = number::count(ends(word, &words)?).ok()?;
        limits.length = Some(Length {
            bounds,
            units,
            is_checked_too: true,
        });
        Some(if units == 1 && is_named(ty, &PLAIN) {
            Held::Exactly
        } else {
            Held::Partly
        })
    }
}

fn range(word: &Word, ty: &Type, limits: &mut Limits) -> Option<()> {
    let (mut words, mut exclusive) = (word.within("").ok()?, [false; 2]);
    for end in &mut words {
        let (name, side, step) = match end.ident.to_string().as_str() {
            "exclusive_min" => ("min", 0, quote!(+ 1)),
            "exclusive_max" => ("max", 1, quote!(-1)),
            _ => continue,
        };
        let value: TokenStream = end.code("").ok()?;
        match number::range(quote!(#value..)).ok()? {
            Range::Floats(..) => exclusive[side] = true,
            Range::Integers(_) => end.rest = quote!(= (#value) #step),
        }
        end.ident = Ident::new(name, end.ident.span());
    }
    let range = number::range(ends(word, &words)?).ok()?;
    // A form cannot print a float that is a constant.
    limits.range = Some(if is_named(ty, &["f32", "f64"]) {
        number::as_floats(range)?
    } else {
        range
    });
    [limits.exclusive_min, limits.exclusive_max] = exclusive;
    Some(())
}

/// The `min`, `max` and `equal` among `words` as a Rust range, if each is a constant and no side has two.
fn ends(word: &Word, words: &[Word]) -> Option<TokenStream> {
    let count = |name: &str| {
        words
            .iter()
            .filter(|it| it.ident == name || it.ident == "equal")
            .count()
    };
    let ends = words
        .iter()
        .filter(|it| ["min", "max", "equal"].iter().any(|name| it.ident == name));
    let are_constant = ends
        .clone()
        .all(|it| it.code("").is_ok_and(|it| is_constant(&it)));
    (are_constant && count("min") < 2 && count("max") < 2)
        .then(|| schemars::ends(word, ends).ok())?
}

/// An end may also read a context or another field. `usize::MAX` is past any count of a form's.
fn is_constant(end: &Expr) -> bool {
    match end {
        Expr::Lit(_) => true,
        Expr::Path(path) => {
            let segments = &path.path.segments;
            segments[0].ident != "usize"
                && segments
                    .last()
                    .is_some_and(|it| !it.ident.to_string().contains(char::is_lowercase))
        }
        Expr::Unary(it) => matches!(it.op, UnOp::Neg(_)) && is_constant(&it.expr),
        Expr::Paren(it) => is_constant(&it.expr),
        Expr::Group(it) => is_constant(&it.expr),
        Expr::Binary(it) => is_constant(&it.left) && is_constant(&it.right),
        _ => false,
    }
}

/// Whether it has one of these names, perhaps within an `Option`.
fn is_named(ty: &Type, names: &[&str]) -> bool {
    match held_type(ty, &["Option"]).unwrap_or(ty) {
        Type::Group(group) => is_named(&group.elem, names),
        Type::Path(ty) => ty
            .path
            .segments
            .last()
            .is_some_and(|last| names.iter().any(|it| last.ident == it)),
        _ => false,
    }
}

/// The `T` of a `Name<T>`, if it has one of these names.
pub(super) fn held_type<'a>(ty: &'a Type, names: &[&str]) -> Option<&'a Type> {
    let last = match ty {
        Type::Group(group) => return held_type(&group.elem, names),
        Type::Path(ty) => ty.path.segments.last()?,
        _ => return None,
    };
    match &last.arguments {
        PathArguments::AngleBracketed(within) if names.iter().any(|it| last.ident == it) => {
            match within.args.first()? {
                GenericArgument::Type(ty) => Some(ty),
                _ => None,
            }
        }
        _ => None,
    }
}
