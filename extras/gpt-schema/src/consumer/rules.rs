//! What goes wrong with certain values and combinations of what `known` lists.
//!
//! Run: llama.cpp 9222, Ollama 0.24.0, llguidance 1.9.1, xgrammar 0.2.9, and `claude` 2.1.358
//! against a local mock. No hosted API was called. After a change, update [`DATE`] and run the
//! sweep (CONTRIBUTING.md).

use serde_json::Value;

use self::{
    Mend::{Describe, Edit, Nothing, Optional, Redefine},
    Outcome::{Fails, Unsupported, Warns},
};
use super::{
    Consumer::{self, *},
    Evidence::{self, *},
    known::Feature,
    mend,
    survey::Case,
    syntax::Syntax,
    view, words,
};
use crate::keyword::{self, elements, entries};

/// When the tables were last checked.
pub const DATE: &str = "December 2026";

pub struct Rule {
    pub who: &'static [(Consumer, Outcome, Evidence)],
    /// The rule is asked about each of these that a schema has. With none, about every schema.
    pub keywords: &'static [&'static str],
    pub when: fn(&Case<'_>) -> bool,
    /// Whether it also holds in a schema that the consumer makes no use of.
    pub even_unread: bool,
    pub effect: &'static str,
    pub fix: &'static str,
    pub mend: Mend,
    pub reshape: Option<Reshape>,
}

/// How a consumer takes something, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It does not hold the model to it, and no harm comes of sending it.
    Warns,
    /// It may do harm: a warning, and a view leaves it out.
    Unsupported,
    /// It refuses, crashes on or drops the form. A view leaves it out.
    Fails,
}

/// What a view does about a rule. Each leaves a schema that accepts all that it did.
#[derive(Clone, Copy)]
pub enum Mend {
    Nothing,
    /// Says the keyword in other keywords, or else in the description.
    Describe,
    Edit(fn(&mut Value)),
    /// Refers to a copy of the target, under a plain name.
    Redefine,
    /// Lets the member that holds the schema be absent.
    Optional,
}

/// A change to the shape of a body, which must be undone when it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reshape {
    /// The root becomes the one member of an object.
    Root,
    /// Members that may be absent or null are fitted into the consumer's [`room`].
    Members,
    /// A map becomes a list of pairs.
    Map,
    /// A tuple becomes an object.
    Tuple,
    /// A member gets a name that the consumer [takes](takes_name).
    Name,
}

/// How many members of two kinds a consumer allows in a whole form.
#[derive(Clone, Copy)]
pub struct Room {
    /// Those that may be absent.
    pub optional: usize,
    /// Those that are unions, as one that may be null is.
    pub unions: usize,
}

/// The room that `consumer` has.
pub fn room(consumer: Consumer) -> Room {
    let (optional, unions) = match consumer {
        OpenAi => (0, usize::MAX),
        Anthropic => (24, 16),
        _ => (usize::MAX, usize::MAX),
    };
    Room { optional, unions }
}

/// Whether `consumer` takes a member of this name below the root.
pub fn takes_name(consumer: Consumer, name: &str) -> bool {
    match consumer {
        OpenAi => !name.contains(['"', '\n']),
        LlamaCpp | Ollama => !matches!(name, "$ref" | ""),
        _ => true,
    }
}

const LENGTHS: &[&str] = &["minLength", "maxLength"];
const ITEM_COUNTS: &[&str] = &["minItems", "maxItems"];
const MEMBER_COUNTS: &[&str] = &["minProperties", "maxProperties"];
const COUNTS: &[&str] = &[
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
];
const BOUNDS: &[&str] = &[
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
];
const LISTED: &[&str] = &["enum", "const"];

const VIEW: &str = "send a view, which has this in its descriptions (`gptform view`)";
const RESPELL: &str = "send a view, which spells this another way (`gptform view`)";
const RESHAPE: &str = "send it reshaped (`Extractor::consumer`, or `gptform view --reshape`)";
const WRAP: &str = "wrap it in a struct with one field: `struct Reply { value: T }`";
const SMALLER: &str = "split the form, or make it smaller";
const SAFE_RANGE: &str = "keep the range within ±(2^53−1), or use a string";
const STILL_CHECKED: &str = "say it in the prompt too; the validator still enforces it";
const LENGTH: &str = "keep the length to 1999: `len = ..=1999`";
const ITEMS: &str = "keep the count to 1997: `items = ..=1997`";
const REPEATS: &str = "keep each count in the pattern, and the sum of those in one group, to 1900";

/// The fix for a finding that comes from the lists.
pub fn fix_for(feature: Feature, outcome: Outcome) -> &'static str {
    match feature {
        Feature::TypeFormat if outcome == Warns => {
            "replace it with the `minimum` and `maximum` that are meant"
        }
        _ if outcome == Warns => STILL_CHECKED,
        Feature::Keyword(Some("oneOf")) => "write `anyOf`, with disjoint branches",
        Feature::Keyword(Some(
            "definitions" | "const" | "nullable" | "dependencies" | "additionalItems",
        )) => RESPELL,
        Feature::Keyword(None) => {
            "correct that keyword's spelling, or remove it if it is only a note"
        }
        Feature::Keyword(Some(name)) if !keyword::is_constraint(name) => {
            "remove that keyword, which changes no verdict"
        }
        Feature::Pattern(Syntax::Unanchored) => "start it with `^` and end it with `$`",
        Feature::Pattern(_) => {
            "send a view, which respells the pattern or has it in a description (`gptform view`)"
        }
        _ => VIEW,
    }
}

const RULE: Rule = Rule {
    who: &[],
    keywords: &[],
    when: |_| true,
    even_unread: false,
    effect: "",
    fix: VIEW,
    mend: Describe,
    reshape: None,
};
/// A rule that no looser schema satisfies.
const FIRM: Rule = Rule {
    mend: Nothing,
    ..RULE
};
const GRAMMARS_FAIL: &[(Consumer, Outcome, Evidence)] =
    &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run)];
const GRAMMARS_WARN: &[(Consumer, Outcome, Evidence)] =
    &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run)];

#[rustfmt::skip] // One rule to a paragraph reads as a table.
pub const RULES: &[Rule] = &[
    // The root
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Report), (Claude, Fails, Report)],
        when: |s| s.is_root() && s.schema["type"] != "object",
        effect: "refuses a root that is not one object", fix: WRAP, reshape: Some(Reshape::Root), ..FIRM },
    Rule { who: &[(Mcp, Fails, Doc)],
        when: |s| s.is_root() && s.schema["type"] != "object",
        effect: r#"needs `"type":"object"` at the root"#, fix: WRAP, reshape: Some(Reshape::Root), ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Report), (Claude, Fails, Report), (Mcp, Fails, Report)],
        keywords: &["anyOf", "oneOf", "allOf"], when: |s| s.is_root() && s.schema["type"] == "object",
        effect: "refuses `anyOf`, `oneOf` and `allOf` at the root, as Claude's MCP hosts do",
        fix: "move the union into a field, with nothing beside it", mend: Edit(mend::describe_unions), ..RULE },
    Rule { who: &[(Anthropic, Fails, Report), (Claude, Fails, Report), (Mcp, Fails, Report)],
        when: |s| s.is_root() && s.names().any(|it| !is_parameter_name(it)),
        effect: "takes only `[A-Za-z0-9_.-]{1,64}` as a name at the root of a tool for Claude",
        fix: WRAP, reshape: Some(Reshape::Root), ..FIRM },

    // Schemas with no type
    Rule { who: &[(OpenAi, Fails, Report), (Anthropic, Fails, Source)],
        when: |s| s.is_untyped() && !s.is_root() && !s.is_closure,
        effect: "refuses a schema with no type, such as `{}` or `true`",
        fix: "say what it may be with `type` or `anyOf`", ..FIRM },
    Rule { who: GRAMMARS_FAIL, when: |s| s.schema.is_boolean() && !s.is_closure,
        effect: "refuses `true` or `false` as a schema", fix: RESPELL, mend: Edit(mend::any_type), ..RULE },
    Rule { who: &[(Ollama, Fails, Run)], when: |s| s.has_no_converter(),
        effect: "refuses a schema with keywords but no type, in version 0.24",
        fix: RESPELL, mend: Edit(mend::any_type), ..RULE },
    Rule { who: &[(LlamaCpp, Unsupported, Run)],
        when: |s| s.has_no_converter() && keyword::constraints(s.schema).next().is_some(),
        effect: "ignores the bounds of a schema with no type", fix: RESPELL, mend: Edit(mend::any_type), ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], when: |s| s.is_root() && s.all.admits_nothing,
        effect: "refuses a form that admits no body", fix: "correct the bounds", ..FIRM },
    Rule { who: GRAMMARS_FAIL,
        keywords: BOUNDS, when: |s| s.has_no_room(),
        effect: "runs out of memory, or writes what is not valid, at bounds that admit no value",
        fix: "correct the bounds", ..RULE },

    // Listed values
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run), (OpenAi, Unsupported, Unknown),
            (Anthropic, Fails, Source), (Claude, Unsupported, Unknown), (Gemini, Unsupported, Unknown), (Xgrammar, Unsupported, Unknown)],
        keywords: &["enum"], when: |s| elements(s.value).is_empty(),
        effect: "cannot take an `enum` with no values", fix: "give it a value", ..RULE },
    Rule { who: &[(OpenAi, Fails, Report)],
        keywords: LISTED, when: |s| s.listed().any(|it| it.as_str().is_some_and(|it| !takes_name(OpenAi, it))),
        effect: "refuses a listed string that has a quote or a line break", mend: Edit(mend::describe_values), ..RULE },
    Rule { who: &[(OpenAi, Unsupported, Unknown), (Anthropic, Fails, Doc), (Gemini, Unsupported, Source)],
        keywords: LISTED, when: |s| s.listed().any(|it| it.is_array() || it.is_object()),
        effect: "does not support a list or an object as a listed value",
        fix: RESPELL, mend: Edit(mend::split_values), ..RULE },
    Rule { who: &[(OpenAi, Fails, Report)], keywords: &["const"], when: |s| !s.has("type"),
        effect: "refuses `const` with no `type`", fix: RESPELL, mend: Edit(mend::split_values), ..RULE },
    Rule { who: &[(OpenAi, Unsupported, Unknown)], keywords: &["enum"], when: |s| !s.has("type"),
        effect: "is not known to take `enum` with no `type`", fix: RESPELL, mend: Edit(mend::split_values), ..RULE },
    Rule { who: &[(Gemini, Unsupported, Source)],
        keywords: &["enum"], when: |s| s.listed().any(|it| it.is_null() || it.is_boolean()),
        effect: "lists only strings and numbers in an `enum`", fix: RESPELL, mend: Edit(mend::split_unlisted), ..RULE },
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Anthropic, Warns, Source)],
        keywords: LISTED, when: |s| s.has_bound_beside(s.keyword) || s.lists_other_type(),
        effect: "ignores constraints beside `enum` or `const`", fix: "list only the values that are allowed", ..RULE },

    // Objects
    Rule { who: &[(OpenAi, Fails, Doc)], when: |s| s.is_optional,
        effect: "refuses a field that may be absent",
        fix: "make it required and let it be null, or send it reshaped (`gptform view --reshape`)",
        reshape: Some(Reshape::Members), ..FIRM },
    Rule { who: &[(Anthropic, Fails, Doc)],
        when: |s| s.is_optional && s.all.optional_members > room(Anthropic).optional,
        effect: "refuses more than 24 fields that may be absent",
        fix: RESHAPE, reshape: Some(Reshape::Members), ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Doc)],
        when: |s| s.is_open_object() && s.schema["additionalProperties"].is_object(),
        effect: "refuses maps", fix: RESHAPE, reshape: Some(Reshape::Map), ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Doc)],
        when: |s| s.is_open_object() && !s.schema["additionalProperties"].is_object(),
        effect: "refuses open objects", fix: "set `additionalProperties: false`", ..FIRM },
    Rule { who: &[(OpenAi, Fails, Report)],
        when: |s| s.has_type("object") && !s.is_open_object() && !s.has("properties"),
        effect: "refuses an object with no `properties`", fix: RESPELL, mend: Edit(mend::no_members), ..RULE },
    Rule { who: &[(OpenAi, Fails, Source), (LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Anthropic, Unsupported, Unknown)],
        keywords: &["required"], when: |s| s.requires_unlisted(),
        effect: "cannot require a field that `properties` lacks", fix: "list it in `properties`",
        mend: Edit(mend::require_listed), ..RULE },
    Rule { who: &[(OpenAi, Fails, Report)], when: |s| s.names().any(|it| !takes_name(OpenAi, it)),
        effect: "refuses a name that has a quote or a line break",
        fix: RESHAPE, reshape: Some(Reshape::Name), ..FIRM },
    Rule { who: GRAMMARS_FAIL, when: |s| s.names().any(|it| it == "$ref"), even_unread: true,
        effect: "takes a field called `$ref` for a reference",
        fix: RESHAPE, reshape: Some(Reshape::Name), ..FIRM },
    Rule { who: GRAMMARS_FAIL, when: |s| s.is_root() && s.names().any(str::is_empty),
        effect: "takes a field with an empty name for the root",
        fix: RESHAPE, reshape: Some(Reshape::Name), ..FIRM },
    Rule { who: GRAMMARS_FAIL, keywords: &["const", "enum", "default", "examples"],
        when: |s| holds_reference(s.value), even_unread: true,
        effect: "takes `$ref` in a value for a reference", ..RULE },
    Rule { who: GRAMMARS_FAIL, keywords: &["additionalProperties"],
        when: |s| s.value != false && s.names().any(|it| it.contains([']', '\\', '^', '"']) || !it.is_ascii()),
        effect: r#"cannot tell other fields from one whose name has `]`, `\`, `^`, `"` or a character outside ASCII"#,
        fix: "set `additionalProperties: false`", ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], keywords: MEMBER_COUNTS, when: |s| s.has_optional_member() && !s.allows_one_more(),
        effect: "refuses a count of fields where some may be absent", ..RULE },
    Rule { who: &[(Llguidance, Warns, Run)], keywords: &["minProperties"], when: |s| s.count() > 1 && s.is_open_object(),
        effect: "can reach `minProperties` by writing a key twice", fix: STILL_CHECKED, ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], keywords: &["patternProperties"], when: |s| s.has_unsure_name_patterns(),
        effect: "refuses patterns for names that may overlap, or that need backtracking", ..RULE },

    // Unions
    Rule { who: &[(Anthropic, Fails, Doc), (OpenAi, Fails, Source)],
        keywords: &["anyOf"], when: |s| !s.is_root() && s.has_beside("anyOf", keyword::is_constraint),
        effect: "refuses constraints beside `anyOf`", fix: "move them into each branch",
        mend: Edit(mend::isolate_union), ..RULE },
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: &["$ref", "anyOf"], when: |s| s.has_bound_beside(s.keyword) || s.has_wider_part(),
        effect: "ignores constraints beside `$ref` or `anyOf`", fix: "move them into each branch", ..RULE },
    Rule { who: &[(LlamaCpp, Unsupported, Run), (Ollama, Unsupported, Run)],
        keywords: &["anyOf"], when: |s| s.has("type") && elements(s.value).iter().any(mend::lacks_type),
        effect: "ignores constraints beside `$ref` or `anyOf`", fix: "move them into each branch",
        mend: Edit(mend::type_branches), ..RULE },
    Rule { who: &[(Anthropic, Fails, Doc)], keywords: &["allOf"], when: |s| s.has_intricate_parts(),
        effect: "refuses `allOf` over references, unions, different types or no type", ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], keywords: &["oneOf"], when: |s| !s.has_disjoint_branches(),
        effect: "refuses `oneOf`, unless types or a tag tell its branches apart",
        fix: "write `anyOf`, with disjoint branches", ..RULE },

    // References
    Rule { who: &[(OpenAi, Fails, Source)], keywords: &["$ref"], when: |s| s.has_beside("$ref", |_| true),
        effect: "refuses anything beside `$ref`", fix: RESPELL, mend: Edit(mend::isolate_reference), ..RULE },
    Rule { who: &[(Gemini, Fails, Source)],
        keywords: &["$ref"], when: |s| s.has_beside("$ref", |it| !it.starts_with('$')),
        effect: "allows only `$` keys beside `$ref`", fix: RESPELL, mend: Edit(mend::isolate_reference), ..RULE },
    Rule { who: &[(Anthropic, Unsupported, Source)],
        keywords: &["$ref"], when: |s| s.has_beside("$ref", keyword::is_constraint),
        effect: "is sent no constraint beside `$ref` by its own client", mend: Edit(mend::isolate_reference), ..RULE },
    Rule { who: &[(OpenAi, Fails, Source)], keywords: &["$id"], when: |s| !s.is_root(),
        effect: "refuses `$id` below the root", fix: "remove that keyword", ..RULE },
    Rule { who: GRAMMARS_FAIL, keywords: &["$ref"], even_unread: true,
        when: |s| s.value.as_str().is_some_and(|it| it == "#" || it.contains(['%', '~'])),
        effect: "refuses a reference to `#`, or with an escape", fix: RESPELL, mend: Redefine, ..RULE },
    Rule { who: &[(LlamaCpp, Unsupported, Run), (Ollama, Unsupported, Run)],
        keywords: &["$ref"], when: |s| s.all.lookalikes.contains(s.value),
        effect: "confuses definitions whose names differ only outside `[A-Za-z0-9-]`",
        fix: RESPELL, mend: Redefine, ..RULE },
    Rule { who: &[(OpenAi, Fails, Report), (Anthropic, Unsupported, Unknown), (Gemini, Unsupported, Unknown), (Xgrammar, Unsupported, Unknown)],
        keywords: &["$ref"], when: |s| keyword::target(s.schema).is_some_and(|it| !view::is_definition(&it)),
        effect: "is known to follow a reference only to a definition at the root", fix: RESPELL, mend: Redefine, ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run), (Llguidance, Fails, Run)],
        keywords: &["$ref"], when: |s| s.closes_empty_cycle,
        effect: "cannot take a `$ref` cycle that passes no list or object", fix: "remove that reference", ..RULE },
    Rule { who: &[(Anthropic, Fails, Doc)], when: |s| s.closes_cycle,
        effect: "refuses a `$ref` cycle", fix: "unroll it, as `#[form(depth = N)]` does", ..FIRM },
    Rule { who: &[(Gemini, Fails, Source)], when: |s| s.closes_required_cycle,
        effect: "refuses a `$ref` cycle through fields that are all required",
        fix: "let a field on the way be absent, or unroll it, as `#[form(depth = N)]` does", mend: Optional, ..RULE },

    // Strings
    Rule { who: &[(Anthropic, Fails, Doc)], keywords: LENGTHS,
        effect: "answers 400 to a string's length bounds", ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Run)], keywords: LENGTHS, when: |s| s.reads_length() && s.count() > 1999,
        effect: "drops the whole grammar at a length over 1999, and still answers 200, in builds before September 2026",
        fix: LENGTH, ..RULE },
    Rule { who: &[(Ollama, Fails, Run)], keywords: LENGTHS, when: |s| s.reads_length() && s.count() > 2000,
        effect: "crashes its runner at a length over 2000, in version 0.24", fix: LENGTH, ..RULE },
    Rule { who: &[(Ollama, Unsupported, Report)], keywords: LENGTHS, when: |s| s.reads_length() && s.count() == 2000,
        effect: "takes a length of 2000 in version 0.24, but only 1999 in 0.32", fix: LENGTH, ..RULE },
    Rule { who: &[(LlamaCpp, Warns, Run)], keywords: &["maxLength"], when: |s| s.count() > 0 && !s.has("pattern"),
        effect: "can write a lone surrogate in a bounded string",
        fix: "none is needed: the validator rejects that body", ..RULE },
    Rule { who: &[(Xgrammar, Unsupported, Run)], keywords: &["maxLength"], when: |s| !s.has("pattern"),
        effect: "can write no escape in a bounded string, and can write a raw tab", ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: &["format"], when: |s| s.has("pattern"),
        effect: "ignores `format` beside a pattern", fix: STILL_CHECKED, ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: LENGTHS, when: |s| !s.has("pattern") && s.has_length_beyond_format(),
        effect: "ignores the length beside a format that it knows", fix: STILL_CHECKED, ..RULE },

    // Patterns
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: LENGTHS, when: |s| s.has_length_beyond_pattern() && s.longest() <= 1900,
        effect: "ignores the length beside a pattern",
        fix: "put the length in the pattern, as in `^[a-z]{1,3}$`", ..RULE },
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: LENGTHS, when: |s| s.has_length_beyond_pattern() && s.longest() > 1900,
        effect: "ignores the length beside a pattern", fix: STILL_CHECKED, ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Run)], keywords: &["pattern"],
        when: |s| s.spelling.count > 1999 || s.spelling.rules > 1999,
        effect: "drops the whole grammar at over 1999 repetitions, and still answers 200, in build 9222",
        fix: REPEATS, ..RULE },
    Rule { who: &[(Ollama, Fails, Run)], keywords: &["pattern"], when: |s| s.spelling.count > 2000,
        effect: "crashes its runner at over 2000 repetitions, in version 0.24", fix: REPEATS, ..RULE },
    Rule { who: &[(Ollama, Unsupported, Report)], keywords: &["pattern"],
        when: |s| s.spelling.count == 2000 || s.spelling.count < 2000 && s.spelling.rules > 1999,
        effect: "takes 2000 repetitions in version 0.24, but only 1999 in 0.32", fix: REPEATS, ..RULE },
    Rule { who: &[(Anthropic, Unsupported, Doc)], keywords: &["pattern"], when: |s| s.spelling.count > 100,
        effect: "may answer 400 to a large count in a pattern, and does not say how large", ..RULE },

    // Lists
    Rule { who: &[(Anthropic, Fails, Doc)], keywords: &["maxItems"],
        effect: "answers 400 to `maxItems`", ..RULE },
    Rule { who: &[(Anthropic, Fails, Doc)], keywords: &["minItems"], when: |s| s.count() > 1,
        effect: "answers 400 to `minItems` over 1", ..RULE },
    Rule { who: &[(Gemini, Fails, Report)], keywords: &["maxItems"], when: |s| s.all.too_many_items.is_some_and(|it| s.count() >= it),
        effect: "answers 400 once all `maxItems` sum past about 960", ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Run)], keywords: ITEM_COUNTS,
        when: |s| s.reads_count() && s.count() > if s.has_min_items() { 2000 } else { 1997 },
        effect: "drops the whole grammar at over 1997 items, and still answers 200, in build 9222", fix: ITEMS, ..RULE },
    Rule { who: &[(Ollama, Fails, Run)], keywords: ITEM_COUNTS, when: |s| s.reads_count() && s.count() > 2001,
        effect: "crashes its runner at over 2001 items, in version 0.24", fix: ITEMS, ..RULE },
    Rule { who: &[(Ollama, Unsupported, Report)],
        keywords: ITEM_COUNTS, when: |s| s.reads_count() && (1998..=2001).contains(&s.count()),
        effect: "takes 2001 items in version 0.24, but only 1997 in 0.32", fix: ITEMS, ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: ITEM_COUNTS, when: |s| s.has_count_beyond_items(),
        effect: "ignores a count of items unless it has `items`", fix: "add `items`, and no `prefixItems`", ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: &["prefixItems"], when: |s| s.schema["items"].is_object() || s.schema["items"].is_array(),
        effect: "ignores `prefixItems` beside `items`", fix: STILL_CHECKED, ..RULE },
    Rule { who: &[(OpenAi, Fails, Source), (Anthropic, Unsupported, Doc), (Claude, Fails, Run)],
        keywords: &["prefixItems"], effect: "does not support tuples",
        fix: "use a struct with named fields", reshape: Some(Reshape::Tuple), ..RULE },
    Rule { who: &[(OpenAi, Fails, Source), (Anthropic, Fails, Source), (Gemini, Unsupported, Unknown), (Xgrammar, Unsupported, Unknown)],
        keywords: &["items"], when: |s| s.value.is_array(),
        effect: "does not support tuples", fix: "use a struct with named fields", ..RULE },
    Rule { who: &[(OpenAi, Fails, Source)],
        when: |s| s.has_type("array") && !s.has("items") && !s.has("prefixItems"),
        effect: "refuses a list with no `items`", fix: "add `items`, and no `prefixItems`", ..FIRM },

    // Numbers
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
        effect: "answers 400 to a number's bounds", ..RULE },
    Rule { who: &[(Claude, Unsupported, Run)],
        keywords: words::ENDS, when: |s| s.has_type("integer") && s.number().abs() > words::SAFE_INTEGER,
        effect: "rounds integers past 2^53", fix: SAFE_RANGE, ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run), (Llguidance, Fails, Run)],
        keywords: words::ENDS, when: |s| s.has_type("integer") && s.number() <= i64::MIN as f64,
        effect: "refuses the full range of an i64", fix: SAFE_RANGE, ..RULE },
    Rule { who: GRAMMARS_FAIL, keywords: &["maximum"],
        when: |s| s.has_type("integer") && *s.value == i64::MAX && !s.has("minimum") && !s.has("exclusiveMinimum"),
        effect: "refuses the greatest i64 as an integer's only bound", fix: SAFE_RANGE, ..RULE },
    Rule { who: &[(LlamaCpp, Fails, Source), (Ollama, Fails, Run)],
        keywords: words::ENDS, when: |s| s.is_endless_from_far_out(),
        effect: "runs out of memory on a range that starts at 16 digits and has no other end", fix: SAFE_RANGE, ..RULE },
    Rule { who: &[(LlamaCpp, Unsupported, Run), (Ollama, Unsupported, Run)],
        keywords: words::ENDS, when: |s| s.passes_i64(),
        effect: "misreads a range that passes i64: for a u64 it writes one digit only", fix: SAFE_RANGE, ..RULE },
    Rule { who: &[(Llguidance, Unsupported, Run)], keywords: words::ENDS, when: |s| s.passes_i64(),
        effect: "cannot write the integers past i64", fix: SAFE_RANGE, ..RULE },
    Rule { who: &[(Xgrammar, Fails, Run)], keywords: words::ENDS, when: |s| s.passes_i64(),
        effect: "refuses a range that passes i64", fix: SAFE_RANGE, ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: words::ENDS, when: |s| s.has_type("number"),
        effect: "ignores a float's bounds", fix: "use an integer, such as a percentage", ..RULE },
    Rule { who: GRAMMARS_WARN, keywords: words::ENDS,
        when: |s| s.has_type("integer") && (s.number().fract() != 0.0 || s.has_end_twice()),
        effect: "misreads an integer's bound that has a fraction, or is given twice",
        fix: "give each end once, as a whole number", ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)],
        keywords: words::ENDS, when: |s| s.may_be("number") && s.number().abs() >= i64::MAX as f64,
        effect: "refuses a float's bound past ±2^63", fix: "give the range that is meant", ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], keywords: &["multipleOf"], when: |s| has_many_digits(s.number()),
        effect: "refuses or overflows on a `multipleOf` above 429,496,729 once it is scaled to a whole number", ..RULE },
    Rule { who: &[(Llguidance, Warns, Run)], keywords: &["exclusiveMinimum", "exclusiveMaximum"], when: |s| s.may_be("number"),
        effect: "can write the end that a float's range leaves out", fix: STILL_CHECKED, ..RULE },
    Rule { who: &[(OpenAi, Unsupported, Unknown), (Claude, Unsupported, Unknown), (LlamaCpp, Unsupported, Run),
            (Ollama, Unsupported, Run), (Xgrammar, Unsupported, Unknown)],
        keywords: &["exclusiveMinimum", "exclusiveMaximum"], when: |s| s.value.is_boolean(),
        effect: "does not support draft 4's `true` and `false` for an exclusive bound", fix: RESPELL, ..RULE },

    // Other keywords
    Rule { who: &[(Claude, Fails, Run)],
        keywords: &["$schema"], when: |s| !s.value.as_str().is_some_and(|it| it.contains("/draft-07/")),
        effect: "refuses any `$schema` but draft-07", fix: "remove that keyword", ..RULE },
    Rule { who: &[(Llguidance, Fails, Run)], keywords: COUNTS, when: |s| !s.value.is_u64(),
        effect: "refuses a count that is written with a fraction, as in `3.0`", ..RULE },

    // Size
    Rule { who: &[(OpenAi, Unsupported, Unknown), (Gemini, Unsupported, Unknown), (Xgrammar, Unsupported, Unknown)],
        keywords: BOUNDS, when: |s| s.number().abs() > words::SAFE_INTEGER || COUNTS.contains(&s.keyword) && words::is_vast(s.keyword, s.value),
        effect: "is not known to take a bound this large", fix: "give the bound that is meant, or none", ..RULE },
    Rule { who: &[(OpenAi, Fails, Doc)], when: |s| s.is_root() && s.all.members > 5000,
        effect: "refuses more than 5,000 fields", fix: SMALLER, ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc)], when: |s| s.is_root() && s.all.inline_depth > 10,
        effect: "refuses more than 10 levels of objects", fix: "flatten the form", ..FIRM },
    Rule { who: &[(OpenAi, Warns, Doc)], when: |s| s.is_root() && s.all.inline_depth <= 10 && s.all.depth > 10,
        effect: "allows 10 levels, which this passes if lists and `$ref` count",
        fix: "if it is refused, lower a `depth`", ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc)], when: |s| s.is_root() && s.all.enum_values > 1000,
        effect: "refuses more than 1,000 enum values", fix: SMALLER, ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc)], when: |s| s.is_root() && s.all.characters > 120_000,
        effect: "refuses more than 120,000 characters of names and values", fix: SMALLER, ..FIRM },
    Rule { who: &[(OpenAi, Fails, Doc)],
        when: |s| elements(&s.schema["enum"]).len() > 250 && s.listed_characters() > 15_000,
        effect: "refuses more than 15,000 characters in an enum of over 250 values", fix: SMALLER, ..FIRM },
    Rule { who: &[(Anthropic, Fails, Doc)], when: |s| s.is_root() && s.all.union_members > room(Anthropic).unions,
        effect: "refuses more than 16 fields that are unions",
        fix: "use fewer inline enums; `Option`s are no matter if you send it reshaped (`gptform view --reshape`)",
        mend: Edit(mend::unwrap_lone_references), reshape: Some(Reshape::Members), ..RULE },
    Rule { who: &[(Anthropic, Warns, Report)], when: |s| s.is_root() && s.all.bytes >= 7000,
        effect: "limits a grammar's size, and has refused a schema of 7 KB", fix: SMALLER, ..FIRM },
    Rule { who: &[(Ollama, Warns, Run)], when: |s| s.is_root() && s.all.range_bytes >= 28_000,
        effect: "may crash on the grammar of this many wide ranges of integers",
        fix: "give the ranges that are meant, or define each range once and refer to it", ..FIRM },
];

fn is_parameter_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    (1..=64).contains(&name.len()) && name.chars().all(is_plain)
}

fn holds_reference(value: &Value) -> bool {
    elements(value).iter().any(holds_reference)
        || entries(value).any(|(name, value)| name == "$ref" || holds_reference(value))
}

/// llguidance multiplies by ten until nothing is left of the fraction, rounding errors and all.
fn has_many_digits(factor: f64) -> bool {
    let mut scaled = std::iter::successors(Some(factor), |it| Some(it * 10.0));
    scaled.find(|it| it.fract() == 0.0 || it.is_infinite()) > Some((u32::MAX / 10).into())
}
