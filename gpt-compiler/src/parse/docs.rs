//! Doc comments, as the text of a `description`.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// The comments' lines without their common indentation. Docs that a macro makes are left out.
pub(super) fn text(attrs: &[Attribute]) -> String {
    let comments = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => literal(&doc.value),
        _ => None,
    });
    let text = comments.collect::<Vec<_>>().join("\n");
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(indentation)
        .min()
        .unwrap_or(0);
    let lines: Vec<_> = text
        .lines()
        .map(|line| line.get(common..).unwrap_or("").trim_end())
        .collect();
    lines.join("\n").trim().to_owned()
}

fn literal(value: &Expr) -> Option<String> {
    match value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
        Expr::Group(group) => literal(&group.expr),
        _ => None,
    }
}
