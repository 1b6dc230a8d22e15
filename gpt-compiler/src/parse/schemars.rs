//! Reads `#[schemars(...)]` in a type with `auto`. Each word is honoured, harmless, or an error.
//! Where `#[form(...)]` speaks of the same thing, it wins.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Attribute, Error, Ident};

use super::attr::Attrs;
use super::catalogue::Place;
use super::word::Word;
use super::{docs, number};
use crate::errors::Errors;
use crate::ir::{Conversion, Length, Limits};

/// These change neither what a schema admits nor what it tells a model.
const HARMLESS: [&str; 4] = ["inline", "crate", "bound", "deny_unknown_fields"];

const BOUNDS: [&str; 9] = [
    "length", "range", "regex", "pattern", "inner", "email", "url", "ipv4", "ipv6",
];

impl Attrs {
    pub(super) fn read_schemars(&mut self, attrs: &[Attribute], place: Place, errors: &mut Errors) {
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("schemars")) {
            let words = attr
                .parse_args_with(Word::list)
                .map_err(|error| errors.push(error));
            for word in words.unwrap_or_default() {
                if let Err(error) = self.honour(&word, place, errors) {
                    errors.push(error);
                }
            }
        }
    }

    fn honour(&mut self, word: &Word, place: Place, errors: &mut Errors) -> syn::Result<()> {
        let name = word.ident.to_string();
        let said = |name: &str| {
            self.said
                .iter()
                .find(|(said, ..)| said == name)
                .map(|(.., meaning)| meaning)
        };
        match name.as_str() {
            _ if self.skip || self.ignored.contains(&name) || HARMLESS.contains(&name.as_str()) => {
            }
            "description" if said("description").is_some() => {}
            "description" => self.doc = docs::description(word)?,
            "with" if self.from.is_some() => {}
            "with" if place != Place::Variant => self.convert(word, Conversion::Serde(None))?,
            _ if BOUNDS.contains(&name.as_str()) && place == Place::Field => {
                self.first_limit.get_or_insert(word.ident.span());
                bound(word, &mut self.limits, errors)?;
            }
            // It repeats what serde does.
            _ if said(&name) == Some(&word.meaning()) => {}
            _ => return Err(lost(word)),
        }
        Ok(())
    }
}

fn lost(word: &Word) -> Error {
    let name = &word.ident;
    let message = format!(
        "a form would lose schemars' `{name}`; say it in the description or with a word of `#[form]`, and remove it or add #[form(ignore({name}))]"
    );
    Error::new(name.span(), message)
}

pub(super) fn bound(word: &Word, limits: &mut Limits, errors: &mut Errors) -> syn::Result<()> {
    let span = word.ident.span();
    let all_ends = || ends(word, &word.within("min = 1, max = 9")?);
    match word.ident.to_string().as_str() {
        "length" => {
            limits.length = Some(Length {
                bounds: number::count(all_ends()?)?,
                units: 1,
                is_checked_too: false,
            })
        }
        "range" => limits.range = limits.range.take().or(Some(number::range(all_ends()?)?)),
        "inner" => {
            let each = limits.each.get_or_insert_default();
            word.within("length(max = 40)")?
                .iter()
                .try_for_each(|word| bound(word, each, errors))?;
        }
        "regex" => {
            let [pattern] = &word.within("pattern = \"...\"")?[..] else {
                return Err(word.usage("(pattern = \"...\")"));
            };
            text(
                "pattern",
                &Word {
                    ident: Ident::new("pattern", span),
                    rest: pattern.rest.clone(),
                },
                limits,
                errors,
            )?;
        }
        "pattern" => {
            let source = word.rest.clone().into_iter().map(|tree| match tree {
                TokenTree::Group(group) => group.stream(),
                other => other.into(),
            });
            text(
                "pattern",
                &Word {
                    ident: word.ident.clone(),
                    rest: quote!(= #(#source)*),
                },
                limits,
                errors,
            )?;
        }
        format @ ("email" | "url" | "ipv4" | "ipv6") => {
            let format = syn::LitStr::new(if format == "url" { "uri" } else { format }, span);
            text(
                "format",
                &Word {
                    ident: word.ident.clone(),
                    rest: quote!(= #format),
                },
                limits,
                errors,
            )?;
        }
        _ => return Err(lost(word)),
    }
    Ok(())
}

/// Sets a `pattern` or a `format`, unless there is one.
fn text(limit: &str, word: &Word, limits: &mut Limits, errors: &mut Errors) -> syn::Result<()> {
    let mut theirs = Attrs::default();
    theirs.set_limit(limit, word, errors)?;
    let (text, theirs) = (
        limits.text.get_or_insert_default(),
        theirs.limits.text.unwrap_or_default(),
    );
    text.pattern = text.pattern.take().or(theirs.pattern);
    text.format = text.format.take().or(theirs.format);
    Ok(())
}

/// `min`, `max` and `equal`, as a Rust range.
pub(super) fn ends<'a>(
    word: &Word,
    ends: impl IntoIterator<Item = &'a Word>,
) -> syn::Result<TokenStream> {
    let (mut low, mut high) = (None::<TokenStream>, None);
    for end in ends {
        let value = Some(end.code("1")?);
        match end.ident.to_string().as_str() {
            "min" => low = value,
            "max" => high = value,
            "equal" => (low, high) = (value.clone(), value),
            _ => {
                return Err(Error::new(
                    end.ident.span(),
                    "expected `min`, `max` or `equal`",
                ));
            }
        }
    }
    Ok(quote_spanned!(word.ident.span()=> #low ..= #high))
}
