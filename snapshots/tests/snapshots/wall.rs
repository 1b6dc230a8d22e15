use gpt_runtime::Root;
use quote::ToTokens;
use syn::Item;

#[test]
fn form() {
    insta::assert_snapshot!(snapshots::pretty(wall::Post::SCHEMA));
}

/// Expands the very file that the wall is compiled from.
#[test]
fn generated_code() {
    let source = syn::parse_file(include_str!("../../../examples/wall/src/post.rs")).unwrap();
    let types = source
        .items
        .iter()
        .filter(|item| matches!(item, Item::Struct(_) | Item::Enum(_)));
    let code = types
        .map(|item| gpt_compiler::derive(item.to_token_stream()))
        .collect();
    insta::assert_snapshot!(prettyplease::unparse(&syn::parse2(code).unwrap()));
}
