//! The `Form` derive macro. Use it through `gpt_runtime`.

use proc_macro::TokenStream;

/// Makes a type part of a form, and with `#[form(root)]`, a whole one.
///
/// | On | `#[form(...)]` | Meaning |
/// | --- | --- | --- |
/// | type | `root` | Gives the type `SCHEMA`, `check` and `decode`. |
/// | type | `depth = N` | The type nests at most N times. Each cycle needs one such type. |
/// | type | `crate = path` | Where `gpt_runtime` is, if it was renamed. |
/// | field | `len = a..=b` | A string's length in code points. Required. |
/// | field | `items = a..=b` | The size of a list, set or map. Required. |
/// | field | `range = a..=b` | A number's range. Required for floats. |
/// | field | `pattern = "..."` | An ECMA-262 regular expression, with the feature `pattern`. |
/// | field | `each(...)`, `keys(...)` | Bounds for a collection's elements, and for a map's keys. |
/// | field | `unique` | A list has no element twice. |
/// | field | `optional` | An `Option` may be absent, and is never `null`. |
/// | field | `multiple_of = N`, `exclusive_min`, `exclusive_max` | Narrow an integer's or a float's range. |
/// | variant | `value = 1` | The scalar that a unit variant is written as. |
///
/// serde's `tag`, `content`, `untagged`, `transparent`, `rename`, `rename_all`, `rename_all_fields`,
/// `default`, `from`, `flatten` and `skip` mean what they do there, under `#[serde]` or `#[form]`.
/// Doc comments become descriptions.
#[proc_macro_derive(Form, attributes(form, serde))]
pub fn derive_form(input: TokenStream) -> TokenStream {
    gpt_compiler::derive(input.into()).into()
}
