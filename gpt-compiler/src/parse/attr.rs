//! Reads `#[form(...)]` and `#[serde(...)]`.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Attribute, Error, ExprPath, Ident, LitStr, Meta, Path, Type, parse_quote_spanned};

use super::case::Case;
use super::catalogue::{self, Place};
use super::word::Word;
use super::{checks, docs, number};
use crate::errors::Errors;
use crate::ir::{Conversion, Doc, Limits, Maker, Name, Pattern, Range, Scalar, Spanned};

/// All that the attributes of one type, variant or field say.
#[derive(Default)]
pub(super) struct Attrs {
    pub root: Option<Span>,
    pub schemars: Option<Span>,
    pub unenforced: bool,
    pub deserialize: Option<Span>,
    /// Variants and fields have their type's.
    pub auto: Option<Limits>,
    pub runtime: Option<Path>,
    pub doc: Doc,
    pub validate: Option<ExprPath>,
    pub rename: Option<Name>,
    pub rename_all: Option<Case>,
    pub rename_all_fields: Option<Spanned<Case>>,
    pub tag: Option<Name>,
    pub content: Option<Name>,
    pub untagged: Option<Span>,
    pub transparent: Option<Span>,
    /// The type that the body has, if it is another.
    pub from: Option<Spanned<(Type, Conversion)>>,
    pub default: Option<Spanned<Maker>>,
    pub skip: bool,
    pub flatten: Option<Span>,
    pub optional: Option<Span>,
    /// garde's or validator's word for an `Option` that must have a value.
    pub required: Option<Span>,
    pub skip_serializing_if: Option<Span>,
    pub value: Option<Spanned<Scalar>>,
    pub limits: Limits,
    /// The first word that sets one of the limits.
    pub first_limit: Option<Span>,
    /// Each word so far: whether it was serde's, and what it was set to.
    pub said: Vec<(String, bool, Option<String>)>,
    /// The words in `ignore(...)`, here and around.
    pub ignored: Vec<String>,
    /// serde's `with` or `deserialize_with`, and the function that it names.
    with: Option<(Ident, ExprPath)>,
    /// serde's words that a form can only ignore.
    unpublished: Vec<Ident>,
    /// The ranges that only `auto` can complete.
    open: Vec<Error>,
}

fn name(text: LitStr) -> Name {
    Spanned {
        value: text.value(),
        span: text.span(),
    }
}

/// The words in `auto(...)`.
fn fallbacks(auto: &Word, errors: &mut Errors) -> syn::Result<Limits> {
    let mut attrs = Attrs::default();
    attrs.read(&auto.within("len = ..=N")?, false, Place::Auto, errors);
    let mistake = || {
        Error::new(
            auto.ident.span(),
            "the `range` in `auto` is for floats; write literal, inclusive ends, such as `-1e6..=1e6`",
        )
    };
    let range = attrs
        .limits
        .range
        .take()
        .map(|range| number::as_floats(range).ok_or_else(mistake));
    Ok(Limits {
        range: range.transpose()?,
        ..attrs.limits
    })
}

impl Attrs {
    /// `outer` is what the type or the variant around them says. A field has a `ty`.
    pub fn parse(
        attrs: &[Attribute],
        place: Place,
        ty: Option<&Type>,
        outer: &Self,
        errors: &mut Errors,
    ) -> Self {
        let mut this = Self {
            auto: outer.auto.clone(),
            ignored: outer.ignored.clone(),
            doc: docs::text(attrs),
            ..Self::default()
        };
        for attr in attrs {
            let serde = attr.path().is_ident("serde");
            match &attr.meta {
                _ if !serde && !attr.path().is_ident("form") => {}
                Meta::List(list) => match list.parse_args_with(Word::list) {
                    Ok(words) => this.read(&words, serde, place, errors),
                    Err(error) => errors.push(error),
                },
                meta => errors.push(Error::new_spanned(
                    meta,
                    "expected words in parentheses, as in `#[form(len = ..=40)]`",
                )),
            }
        }
        if this.auto.is_some() {
            this.read_schemars(attrs, place, errors);
        } else {
            this.open.drain(..).for_each(|error| errors.push(error));
        }
        if !this.skip {
            this.settle(ty, errors);
        }
        this
    }

    /// Each of serde's words that a form cannot follow needs one of ours beside it.
    fn settle(&mut self, field: Option<&Type>, errors: &mut Errors) {
        self.unpublished.dedup();
        for word in self
            .unpublished
            .iter()
            .filter(|word| !self.ignored.contains(&word.to_string()))
        {
            errors.at(word.span(), catalogue::unpublished(&word.to_string()));
        }
        match (self.with.take(), &mut self.from) {
            (
                Some((_, function)),
                Some(Spanned {
                    value: (_, Conversion::Serde(by)),
                    ..
                }),
            ) => *by = Some(function),
            (Some((word, function)), None) => {
                // A module with a capital is the stand-in of a `remote` type.
                let module = function
                    .path
                    .segments
                    .iter()
                    .nth_back(1)
                    .filter(|_| word == "with");
                let stand_in = module
                    .map(|it| it.to_token_stream().to_string())
                    .filter(|it| it.starts_with(char::is_uppercase));
                let ty = stand_in.as_deref().unwrap_or("String");
                let ty = match field.and_then(|it| checks::held_type(it, &["Option"])) {
                    Some(_) => &format!("Option<{ty}>"),
                    None => ty,
                };
                errors.at(word.span(), format!("a form cannot see what `{word}` reads; name a type with that JSON, as in #[form(as = \"{ty}\")], and the function still builds the value"));
            }
            _ => {}
        }
    }

    fn read(&mut self, words: &[Word], serde: bool, place: Place, errors: &mut Errors) {
        for word in words {
            let read = match catalogue::wanted(&word.ident.to_string(), serde, place) {
                Ok(true) => self
                    .note(word, serde)
                    .and_then(|()| self.set(word, place, errors)),
                Ok(false) => Ok(()),
                Err(message) => Err(Error::new(word.ident.span(), message)),
            };
            if let Err(error) = read {
                errors.push(error);
            }
        }
    }

    /// A word may stand once under each attribute, with one meaning.
    fn note(&mut self, word: &Word, serde: bool) -> syn::Result<()> {
        if word.ident == "alias" || word.ident == "ignore" {
            return Ok(());
        }
        let (name, meaning) = (word.ident.to_string(), word.meaning());
        let is_code = ["from", "try_from", "default"].contains(&name.as_str());
        let meaning = meaning.map(|meaning| {
            if is_code {
                meaning.replace(' ', "")
            } else {
                meaning
            }
        });
        let earlier = self
            .said
            .iter()
            .filter(|(said, _, earlier)| *said == name && earlier.is_some() && meaning.is_some());
        for (_, earlier_serde, earlier) in earlier {
            if *earlier_serde == serde {
                return Err(Error::new(
                    word.ident.span(),
                    format!("`{name}` is given twice; remove one"),
                ));
            }
            if *earlier != meaning {
                let message = format!(
                    "`{name}` differs between `#[form]` and `#[serde]`; keep only the one under `#[serde]`"
                );
                return Err(Error::new(word.ident.span(), message));
            }
        }
        self.said.push((name, serde, meaning));
        Ok(())
    }

    fn set(&mut self, word: &Word, place: Place, errors: &mut Errors) -> syn::Result<()> {
        let span = word.ident.span();
        let case = || word.incoming()?.as_ref().map(Case::parse).transpose();
        match word.ident.to_string().as_str() {
            "root" => {
                // Even a malformed one makes a root, so that its uses are no further errors.
                self.root = Some(span);
                word.flag()?;
            }
            "schemars" => {
                self.schemars = Some(span);
                self.unenforced = !word.rest.is_empty();
                if self.unenforced
                    && !matches!(&word.within("unenforced")?[..], [it] if it.ident == "unenforced")
                {
                    return Err(word.usage("(unenforced)"));
                }
            }
            "crate" => self.runtime = Some(word.code("path::to::gpt_runtime")?),
            "rename" => self.rename = word.incoming()?.map(name).or(self.rename.take()),
            "rename_all" => self.rename_all = case()?.or(self.rename_all),
            "rename_all_fields" => {
                self.rename_all_fields = case()?
                    .map(|value| Spanned { value, span })
                    .or(self.rename_all_fields.take())
            }
            "tag" => self.tag = Some(name(word.string()?)),
            "content" => self.content = Some(name(word.string()?)),
            "untagged" => self.untagged = Some(word.flag()?),
            "transparent" => self.transparent = Some(word.flag()?),
            "deserialize" => self.deserialize = Some(word.flag()?),
            "auto" => {
                self.auto = Some(Limits::default());
                if !word.rest.is_empty() {
                    self.auto = Some(fallbacks(word, errors)?);
                }
            }
            "description" => self.doc = docs::description(word)?,
            "validate" => self.validate = Some(word.code("path::to::function")?),
            "from" => self.convert(word, Conversion::From)?,
            "try_from" => self.convert(word, Conversion::TryFrom)?,
            "as" => self.convert(word, Conversion::Serde(None))?,
            "with" => {
                let module: ExprPath = word.code("\"module\"")?;
                self.with = Some((
                    word.ident.clone(),
                    parse_quote_spanned!(span=> #module::deserialize),
                ));
            }
            "deserialize_with" => {
                self.with = Some((word.ident.clone(), word.code("\"function\"")?))
            }
            // Only `remote = "Self"` hides the type's own way of reading.
            "remote" if word.meaning().is_none_or(|ty| ty != "Self") => {}
            "alias" | "other" | "remote" => self.unpublished.push(word.ident.clone()),
            "ignore" => self.ignored.extend(
                word.within("alias")?
                    .iter()
                    .map(|word| word.ident.to_string()),
            ),
            "default" if word.rest.is_empty() => {
                self.default = Some(Spanned {
                    value: Maker::Default,
                    span,
                })
            }
            "default" => {
                self.default = Some(Spanned {
                    value: Maker::Function(word.code("\"path::to::function\"")?),
                    span,
                })
            }
            "skip" | "skip_deserializing" => self.skip = word.flag().map(|_| true)?,
            "flatten" => self.flatten = Some(word.flag()?),
            "optional" => self.optional = Some(word.flag()?),
            "skip_serializing_if" => self.skip_serializing_if = Some(span),
            "value" => self.value = Some(number::scalar(word.value("1")?)?),
            limit => {
                // On a type, `depth` is the type's own.
                if (limit, place) != ("depth", Place::Type) {
                    self.first_limit.get_or_insert(span);
                }
                self.set_limit(limit, word, errors)?;
            }
        }
        Ok(())
    }

    pub fn convert(&mut self, word: &Word, conversion: Conversion) -> syn::Result<()> {
        let (span, kind) = (word.ident.span(), std::mem::discriminant(&conversion));
        if self
            .from
            .as_ref()
            .is_some_and(|from| std::mem::discriminant(&from.value.1) != kind)
        {
            return Err(Error::new(
                span,
                "a value is read in one way; keep one of `from`, `try_from` and `as`",
            ));
        }
        self.from = Some(Spanned {
            value: (word.code("\"Type\"")?, conversion),
            span,
        });
        Ok(())
    }

    pub fn set_limit(&mut self, limit: &str, word: &Word, errors: &mut Errors) -> syn::Result<()> {
        let mut part = || {
            let mut part = Self::default();
            part.read(&word.within("len = ..=N")?, false, Place::Part, errors);
            self.open.append(&mut part.open);
            syn::Result::Ok(Some(Box::new(part.limits)))
        };
        let limits = &mut self.limits;
        match limit {
            "len" => limits.len = Some(number::count(word.value("1..=40")?)?),
            "items" => limits.items = Some(number::count(word.value("..=8")?)?),
            "range" => limits.range = Some(number::range(word.value("1..=100")?)?),
            "depth" => limits.depth = Some(number::depth(word.value("4")?)?),
            "multiple_of" => limits.multiple_of = Some(number::factor(word.value("5")?)?),
            "exclusive_min" => limits.exclusive_min = word.flag().map(|_| true)?,
            "exclusive_max" => limits.exclusive_max = word.flag().map(|_| true)?,
            "unique" => limits.unique = word.flag().map(|_| true)?,
            "each" => limits.each = part()?,
            "keys" => limits.keys = part()?,
            "pattern" => {
                let source = word.string()?;
                let translated = crate::pattern::translate(&source.value())
                    .map_err(|reason| Error::new(source.span(), reason))?;
                limits.text.get_or_insert_default().pattern = Some(Pattern {
                    source: source.value(),
                    translated,
                });
            }
            "format" => {
                let name = word.string()?;
                let value = crate::pattern::format(&name.value())
                    .map_err(|reason| Error::new(name.span(), reason))?;
                limits.text.get_or_insert_default().format = Some(Spanned {
                    value,
                    span: name.span(),
                });
            }
            _ => unreachable!("every word of the catalogue is read"),
        }
        let range = match limit {
            "len" => limits.len.clone().map(Range::Integers),
            "items" => limits.items.clone().map(Range::Integers),
            "range" => limits.range.clone(),
            _ => None,
        };
        if let Some(message) = range.as_ref().and_then(number::openness) {
            self.open.push(Error::new_spanned(word.value("")?, message));
        }
        Ok(())
    }
}
