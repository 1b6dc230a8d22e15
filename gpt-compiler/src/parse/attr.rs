//! Reads `#[form(...)]` and `#[serde(...)]`.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, Ident, LitStr, Meta, Path, Token, Type, parenthesized};

use super::case::Case;
use super::number;
use super::words::{self, Place};
use crate::errors::Errors;
use crate::ir::{Limits, Maker, Name, Pattern, Scalar, Spanned};

/// All that the attributes of one type, variant or field say.
#[derive(Default)]
pub(super) struct Attrs {
    pub root: Option<Span>,
    pub schemars: Option<Span>,
    pub runtime: Option<Path>,
    pub rename: Option<Name>,
    pub rename_all: Option<Case>,
    pub rename_all_fields: Option<Spanned<Case>>,
    pub tag: Option<Name>,
    pub content: Option<Name>,
    pub untagged: Option<Span>,
    pub transparent: Option<Span>,
    pub from: Option<Type>,
    pub default: Option<Spanned<Maker>>,
    pub skip: bool,
    pub flatten: Option<Span>,
    pub optional: Option<Span>,
    pub skip_serializing_if: Option<Span>,
    pub value: Option<Spanned<Scalar>>,
    pub limits: Limits,
    /// The first word that sets one of the limits.
    pub first_limit: Option<Span>,
    /// Each word so far: whether it was serde's, and what it was set to.
    said: Vec<(String, bool, Option<String>)>,
}

/// One word, and the tokens from it to the next comma.
struct Word {
    ident: Ident,
    rest: TokenStream,
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ident = Ident::parse_any(input).map_err(|error| {
            Error::new(error.span(), "expected a word such as `len` or `rename`")
        })?;
        // A comma in `Pair<A, B>` ends nothing. No word after `from` or `::` can begin with `<`.
        let (mut rest, mut angles, mut after_colon) = (TokenStream::new(), 0_usize, false);
        while !input.is_empty() && (angles > 0 || !input.peek(Token![,])) {
            let token: TokenTree = input.parse()?;
            let punct = if let TokenTree::Punct(punct) = &token {
                punct.as_char()
            } else {
                ' '
            };
            match punct {
                '<' if ident == "from" || after_colon || angles > 0 => angles += 1,
                '>' => angles = angles.saturating_sub(1),
                _ => {}
            }
            after_colon = punct == ':';
            rest.extend([token]);
        }
        Ok(Self { ident, rest })
    }
}

impl Word {
    fn list(input: ParseStream<'_>) -> syn::Result<Vec<Self>> {
        Ok(input
            .parse_terminated(Self::parse, Token![,])?
            .into_iter()
            .collect())
    }

    fn usage(&self, usage: &str) -> Error {
        Error::new(self.ident.span(), format!("write `{}{usage}`", self.ident))
    }

    fn flag(&self) -> syn::Result<Span> {
        if self.rest.is_empty() {
            Ok(self.ident.span())
        } else {
            Err(Error::new_spanned(
                &self.rest,
                format!("`{}` takes no value; remove this", self.ident),
            ))
        }
    }

    /// What follows the `=`.
    fn value(&self, example: &str) -> syn::Result<TokenStream> {
        let mut tokens = self.rest.clone().into_iter();
        match (tokens.next(), tokens.collect::<TokenStream>()) {
            (Some(TokenTree::Punct(equals)), value)
                if equals.as_char() == '=' && !value.is_empty() =>
            {
                Ok(value)
            }
            _ => Err(self.usage(&format!(" = {example}"))),
        }
    }

    /// The words in the parentheses.
    fn within(&self, example: &str) -> syn::Result<Vec<Self>> {
        let within = |input: ParseStream<'_>| {
            if !input.peek(syn::token::Paren) {
                return Err(self.usage(&format!("({example})")));
            }
            let content;
            parenthesized!(content in input);
            Self::list(&content)
        };
        within.parse2(self.rest.clone())
    }

    fn string(&self) -> syn::Result<LitStr> {
        let value = self.value("\"...\"")?;
        syn::parse2(value.clone())
            .map_err(|_| Error::new_spanned(value, "expected a string; put it in double quotes"))
    }

    /// A string, or the deserializing one of `(serialize = "...", deserialize = "...")`.
    fn incoming(&self) -> syn::Result<Option<LitStr>> {
        let Ok(sides) = self.within("") else {
            return self.string().map(Some);
        };
        if let Some(side) = sides
            .iter()
            .find(|side| side.ident != "serialize" && side.ident != "deserialize")
        {
            return Err(Error::new(
                side.ident.span(),
                "expected `serialize` or `deserialize`",
            ));
        }
        sides
            .iter()
            .find(|side| side.ident == "deserialize")
            .map(Self::string)
            .transpose()
    }

    /// Rust syntax, in a string as serde has it, or bare.
    fn code<T: Parse>(&self, example: &str) -> syn::Result<T> {
        let value = self.value(example)?;
        syn::parse2::<LitStr>(value.clone())
            .map_or_else(|_| syn::parse2(value), |text| text.parse())
    }

    /// What it is set to, whichever way that is spelled. `None` if it only speaks of serializing.
    fn meaning(&self) -> Option<String> {
        match self.incoming() {
            Ok(text) => text.map(|text| text.value()),
            Err(_) => Some(self.value("").unwrap_or_default().to_string()),
        }
    }
}

fn name(text: LitStr) -> Name {
    Spanned {
        value: text.value(),
        span: text.span(),
    }
}

impl Attrs {
    pub fn parse(attrs: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut this = Self::default();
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
        this
    }

    fn read(&mut self, words: &[Word], serde: bool, place: Place, errors: &mut Errors) {
        for word in words {
            let read = match words::wanted(&word.ident.to_string(), serde, place) {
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
        let (name, meaning) = (word.ident.to_string(), word.meaning());
        let is_code = name == "from" || name == "default";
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
            "schemars" => self.schemars = Some(word.flag()?),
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
            "from" => self.from = Some(word.code("\"Type\"")?),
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

    fn set_limit(&mut self, limit: &str, word: &Word, errors: &mut Errors) -> syn::Result<()> {
        let mut part = || {
            let mut part = Self::default();
            part.read(&word.within("len = ..=N")?, false, Place::Part, errors);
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
        Ok(())
    }
}
