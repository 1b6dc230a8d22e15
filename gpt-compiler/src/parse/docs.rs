//! Doc comments, as the text of a `description`.

use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use super::word::Word;
use crate::ir::{Doc, Piece};

/// The comments' lines without their common indentation, and without blank ones at either end.
pub(super) fn text(attrs: &[Attribute]) -> Doc {
    let comments = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(piece(&doc.value)),
        _ => None,
    });
    let mut lines = Vec::new();
    for comment in comments {
        match comment {
            Piece::Text(text) => lines.extend(
                text.split('\n')
                    .map(|line| Piece::Text(line.trim_end().to_owned())),
            ),
            code => lines.push(code),
        }
    }
    let indentations = lines.iter().filter_map(|line| match line {
        Piece::Text(line) => line.find(|c| c != ' ' && c != '\t'),
        Piece::Code(_) => None,
    });
    let common = indentations.min().unwrap_or(0);
    let is_blank = |line: &Piece| matches!(line, Piece::Text(line) if line.is_empty());
    while lines.pop_if(|line| is_blank(line)).is_some() {}
    let mut doc = Doc::new();
    for line in lines.into_iter().skip_while(is_blank) {
        let first = doc.is_empty();
        doc.extend((!first).then(|| Piece::Text("\n".to_owned())));
        doc.push(match line {
            Piece::Text(line) if first => Piece::Text(line.trim_start().to_owned()),
            Piece::Text(line) => Piece::Text(line.get(common..).unwrap_or("").to_owned()),
            code => code,
        });
    }
    doc
}

fn piece(value: &Expr) -> Piece {
    match value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Piece::Text(text.value()),
        Expr::Group(group) => piece(&group.expr),
        code => Piece::Code(code.to_token_stream()),
    }
}

/// The text of `description = ...`.
pub(super) fn description(word: &Word) -> syn::Result<Doc> {
    let piece = piece(&syn::parse2(word.value("\"...\"")?)?);
    Ok(if matches!(&piece, Piece::Text(text) if text.is_empty()) {
        Doc::new()
    } else {
        vec![piece]
    })
}
