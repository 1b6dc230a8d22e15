//! The `Form` derive macro. Use it through `gpt_runtime`.

use proc_macro::TokenStream;

/// Makes a type part of a form, and with `#[form(root)]`, a whole one.
///
/// | On | `#[form(...)]` | Meaning |
/// | --- | --- | --- |
/// | type | `root` | Gives the type `SCHEMA`, `check` and `decode`. |
/// | type | `auto`, `auto(len = ..=500)` | Each bound that a field leaves out has a fallback, an `Option` may be absent, and `#[schemars]` is read. |
/// | root | `deserialize`, `schemars` | Implements serde's `Deserialize`, or `JsonSchema`, by the form. |
/// | type | `depth = N` | The type nests at most N times. Each cycle needs one such type. |
/// | type | `crate = path` | Where `gpt_runtime` is, if it was renamed. |
/// | field | `len = a..=b` | A string's length in code points. Required without `auto`. |
/// | field | `items = a..=b` | The size of a list, set or map. Required without `auto`. |
/// | field | `range = a..=b` | A number's range. Required for floats without `auto`. |
/// | field | `pattern = "..."` | An ECMA-262 regular expression, with the feature `pattern`. |
/// | field | `each(...)`, `keys(...)` | Bounds for a collection's elements, and for a map's keys. |
/// | field | `unique` | A list has no element twice. |
/// | field | `optional` | An `Option` may be absent, and is never `null`. |
/// | field | `multiple_of = N`, `exclusive_min`, `exclusive_max` | Narrow a number's range. |
/// | type, field | `validate = path` | `decode` runs this `fn(&T) -> Result<(), impl Display>` on a body that fits the form. |
/// | type, field | `as = "Type"` | The form reads that type's JSON, and serde builds the value from it. |
/// | any | `description = "..."` | In place of the doc comment. |
/// | any | `ignore(alias)` | The form goes without that word of serde's or schemars'. |
/// | variant | `value = 1` | The scalar that a unit variant is written as. |
///
/// serde's `tag`, `content`, `untagged`, `transparent`, `rename`, `rename_all`, `rename_all_fields`,
/// `default`, `from`, `try_from`, `flatten` and `skip` mean what they do there, under `#[serde]` or `#[form]`.
/// Doc comments become descriptions.
#[proc_macro_derive(Form, attributes(form, serde, schemars))]
pub fn derive_form(input: TokenStream) -> TokenStream {
    gpt_compiler::derive(input.into()).into()
}
