//! One word of an attribute, and the ways to read its value.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Ident, LitStr, Token, parenthesized};

/// One word, and the tokens from it to the next comma.
pub(super) struct Word {
    pub ident: Ident,
    pub rest: TokenStream,
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ident = Ident::parse_any(input).map_err(|error| {
            Error::new(error.span(), "expected a word such as `len` or `rename`")
        })?;
        // A comma in `Pair<A, B>` ends nothing. In a type, or after `::`, a `<` is no comparison.
        let names_type = ident == "from" || ident == "try_from" || ident == "as";
        let (mut rest, mut angles, mut after_colon) = (TokenStream::new(), 0_usize, false);
        while !input.is_empty() && (angles > 0 || !input.peek(Token![,])) {
            let token: TokenTree = input.parse()?;
            let punct = if let TokenTree::Punct(punct) = &token {
                punct.as_char()
            } else {
                ' '
            };
            match punct {
                '<' if names_type || after_colon || angles > 0 => angles += 1,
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
    pub fn list(input: ParseStream<'_>) -> syn::Result<Vec<Self>> {
        Ok(input
            .parse_terminated(Self::parse, Token![,])?
            .into_iter()
            .collect())
    }

    pub fn usage(&self, usage: &str) -> Error {
        Error::new(self.ident.span(), format!("write `{}{usage}`", self.ident))
    }

    pub fn flag(&self) -> syn::Result<Span> {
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
    pub fn value(&self, example: &str) -> syn::Result<TokenStream> {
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
    pub fn within(&self, example: &str) -> syn::Result<Vec<Self>> {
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

    pub fn string(&self) -> syn::Result<LitStr> {
        let value = self.value("\"...\"")?;
        syn::parse2(value.clone())
            .map_err(|_| Error::new_spanned(value, "expected a string; put it in double quotes"))
    }

    /// A string, or the deserializing one of `(serialize = "...", deserialize = "...")`.
    pub fn incoming(&self) -> syn::Result<Option<LitStr>> {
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
    pub fn code<T: Parse>(&self, example: &str) -> syn::Result<T> {
        let value = self.value(example)?;
        syn::parse2::<LitStr>(value.clone())
            .map_or_else(|_| syn::parse2(value), |text| text.parse())
    }

    /// What it is set to, whichever way that is spelled. `None` if it only speaks of serializing.
    pub fn meaning(&self) -> Option<String> {
        match self.incoming() {
            Ok(text) => text.map(|text| text.value()),
            Err(_) => Some(self.value("").unwrap_or_default().to_string()),
        }
    }
}
