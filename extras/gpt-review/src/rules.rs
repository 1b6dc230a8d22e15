//! What each consumer does with a form. To update the review, edit [`RULES`] and [`DATE`].
//!
//! Run: llama.cpp 9222, Ollama 0.24.0, llguidance 1.9.1, xgrammar 0.2.9, and `claude` 2.1.358
//! against a local mock. No hosted API was called. What is not known has no rule.

use self::Outcome::{Fails, Unsupported, Warns};
use super::{
    Consumer::{self, *},
    Evidence::{self, *},
    keyword::{self, entries},
    site::{Site, Totals},
};

/// When the table was last checked.
pub const DATE: &str = "December 2026";

pub struct Rule {
    pub who: &'static [(Consumer, Outcome, Evidence)],
    /// The rule is about these keywords, one of which must be there. With none, about any schema.
    pub keywords: &'static [&'static str],
    pub when: fn(&Site<'_>, &Totals) -> bool,
    pub effect: &'static str,
    pub fix: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// It refuses, crashes on or drops the form. A view leaves the keywords out.
    Fails,
    /// The keywords are not among those it supports: a warning, and a view leaves them out.
    Unsupported,
    /// It takes the form, but does not hold the model to all of it.
    Warns,
}

/// In [`Rule::keywords`], any keyword that JSON Schema does not define.
const UNKNOWN: &str = "?";
const LENGTHS: &[&str] = &["minLength", "maxLength"];
const ITEM_COUNTS: &[&str] = &["minItems", "maxItems"];
const ENDS: &[&str] = &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const FORMATS: &str = "date-time time date duration email hostname ipv4 ipv6 uuid";
const SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

const VIEW: &str = "send a view, which has this in its descriptions (`gptform view`)";
const SMALLER: &str = "split the form, or make it smaller";
const SAFE_RANGE: &str = "keep the range within ±(2^53−1), or use a string";
const STILL_CHECKED: &str = "say it in the description too; the validator still enforces it";

#[rustfmt::skip] // One rule to a paragraph reads as a table.
pub const RULES: &[Rule] = &[
    // The root
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Report), (Claude, Fails, Report)],
        keywords: &[], when: |s, _| s.is_bad_root(),
        effect: "refuses a root that is not one object",
        fix: "wrap it in a struct with one member: `struct Reply { value: T }`" },
    Rule { who: &[(Mcp, Fails, Doc)],
        keywords: &[], when: |s, _| s.is_root() && s.schema["type"] != "object",
        effect: r#"needs `"type":"object"` at the root"#,
        fix: "wrap it in a struct with one member: `struct Reply { value: T }`" },

    // Objects
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[], when: |s, _| s.is_optional,
        effect: "refuses a member that may be absent",
        fix: "make it a plain `Option`, which is required and may be null" },
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_optional && all.optional_members > 24,
        effect: "refuses more than 24 members that may be absent",
        fix: "make some of them required" },
    Rule { who: &[(OpenAi, Fails, Doc), (Anthropic, Fails, Doc)],
        keywords: &[], when: |s, _| s.is_open_object(),
        effect: "refuses maps and open objects",
        fix: "use a list of key and value structs, or set `additionalProperties: false`" },
    Rule { who: &[(OpenAi, Fails, Source)],
        keywords: &[], when: |s, _| s.is_empty_object(),
        effect: "refuses an object with no members", fix: "give it a member, or use null" },
    Rule { who: &[(Llguidance, Fails, Run)],
        keywords: &["propertyNames", "uniqueItems"], when: |_, _| true,
        effect: "refuses the keyword", fix: VIEW },
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run)],
        keywords: &["propertyNames", "maxProperties"], when: |_, _| true,
        effect: "ignores a map's bounds", fix: "use a list of key and value structs" },

    // Unions and references
    Rule { who: &[(OpenAi, Fails, Report), (Anthropic, Fails, Doc)],
        keywords: &["oneOf"], when: |_, _| true,
        effect: "refuses `oneOf`", fix: "write `anyOf`" },
    Rule { who: &[(Gemini, Unsupported, Source)],
        keywords: &["oneOf"], when: |_, _| true,
        effect: "reads `oneOf` as `anyOf`", fix: "write `anyOf`, with disjoint branches" },
    Rule { who: &[(OpenAi, Fails, Source)],
        keywords: &["$ref"], when: |s, _| s.has_beside("$ref", |_| true),
        effect: "refuses anything beside `$ref`", fix: "put the `$ref` alone in an `anyOf`" },
    Rule { who: &[(Gemini, Fails, Source)],
        keywords: &["$ref"], when: |s, _| s.has_beside("$ref", |it| !it.starts_with('$')),
        effect: "allows only `$` keys beside `$ref`", fix: "put the `$ref` alone in an `anyOf`" },
    Rule { who: &[(LlamaCpp, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: &["$ref", "anyOf"],
        when: |s, _| ["$ref", "anyOf"].iter().any(|it| s.has_beside(it, is_bound)),
        effect: "ignores constraints beside `$ref` or `anyOf`", fix: "move them into each branch" },
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &[], when: |s, _| s.closes_cycle,
        effect: "refuses a `$ref` cycle", fix: "unroll it, as `#[form(depth = N)]` does" },

    // Strings
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: LENGTHS, when: |_, _| true,
        effect: "answers 400 to a string's length bounds", fix: VIEW },
    Rule { who: &[(Gemini, Unsupported, Source)],
        keywords: &["minLength", "maxLength", "pattern", "const"], when: |_, _| true,
        effect: "does not list the keyword as supported", fix: VIEW },
    Rule { who: &[(LlamaCpp, Fails, Run)],
        keywords: LENGTHS, when: |s, _| s.repeated_length() > 1999,
        effect: "drops the whole grammar at a length over 1999, and still answers 200",
        fix: "keep the length to 1999: `len = ..=1999`" },
    Rule { who: &[(Ollama, Fails, Run)],
        keywords: LENGTHS, when: |s, _| s.repeated_length() > 2000,
        effect: "crashes its runner at a length over 2000",
        fix: "keep the length to 1999: `len = ..=1999`" },
    Rule { who: &[(Ollama, Unsupported, Report)],
        keywords: LENGTHS, when: |s, _| s.repeated_length() == 2000,
        effect: "takes a length of 2000 in version 0.24, but only 1999 in 0.32",
        fix: "keep the length to 1999: `len = ..=1999`" },
    Rule { who: &[(LlamaCpp, Warns, Run)],
        keywords: &["maxLength"], when: |s, _| (1..=1999).contains(&s.repeated_length()),
        effect: "can write a lone surrogate in a bounded string",
        fix: "none is needed: the validator rejects that body" },
    Rule { who: &[(Xgrammar, Warns, Run)],
        keywords: &["maxLength"], when: |s, _| !s.has("pattern"),
        effect: "can write no escape in a bounded string, and can write a raw tab",
        fix: "for text with quotes or line breaks, send it the form without the bound" },
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &["format"], when: |s, _| !s.format_is(FORMATS),
        effect: "refuses the format", fix: VIEW },
    Rule { who: &[(Anthropic, Fails, Doc), (Llguidance, Fails, Run)],
        keywords: &["format"],
        when: |s, _| s.has_type("string") && !s.format_is(FORMATS) && !s.format_is("uri"),
        effect: "refuses the format", fix: VIEW },
    Rule { who: &[(Claude, Warns, Run)],
        keywords: &["format"], when: |s, _| !s.has("pattern"),
        effect: "ignores `format`", fix: STILL_CHECKED },

    // Patterns
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: LENGTHS, when: |s, _| s.has_length_beyond_pattern(),
        effect: "ignores the length beside a pattern",
        fix: "put the length in the pattern, as in `^[a-z]{1,3}$`" },
    Rule { who: &[(LlamaCpp, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.has_foreign_escape(),
        effect: r"drops the whole grammar at an escape such as `\d`",
        fix: r"write `[0-9]` for `\d`, and escape only what needs it" },
    Rule { who: &[(Ollama, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.has_foreign_escape(),
        effect: r"crashes its runner at an escape such as `\d`, `\w` or `\-`",
        fix: r"write `[0-9]` for `\d`, and escape only what needs it" },
    Rule { who: &[(Ollama, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.has_special_group(),
        effect: "crashes, server and all, at a group that starts with `(?`",
        fix: "write a plain group: `(a|b)`" },
    Rule { who: &[(Ollama, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.pattern_repeats() > 2000,
        effect: "crashes its runner at a repetition over 2000", fix: "keep the count to 1999" },
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.is_unanchored(),
        effect: "refuses a pattern that is not anchored", fix: "start it with `^` and end it with `$`" },
    Rule { who: &[(Xgrammar, Warns, Run)],
        keywords: &["pattern"], when: |s, _| s.is_unanchored(),
        effect: "treats the pattern as anchored", fix: "start it with `^` and end it with `$`" },
    Rule { who: &[(LlamaCpp, Warns, Run)],
        keywords: &["pattern"], when: |s, _| s.pattern().contains("[^"),
        effect: "can write broken JSON for a class that starts with `[^`",
        fix: "list the characters that are allowed" },
    Rule { who: &[(Anthropic, Fails, Doc), (Llguidance, Fails, Run)],
        keywords: &["pattern"], when: |s, _| s.needs_backtracking(),
        effect: "refuses look-around and back-references", fix: "write a simpler pattern" },

    // Lists
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &["maxItems"], when: |_, _| true,
        effect: "answers 400 to `maxItems`", fix: VIEW },
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &["minItems"], when: |s, _| s.count("minItems") > 1,
        effect: "answers 400 to `minItems` over 1", fix: VIEW },
    Rule { who: &[(Gemini, Fails, Report)],
        keywords: &["maxItems"], when: |_, all| all.max_items > 960,
        effect: "answers 400 once all `maxItems` sum past about 960", fix: VIEW },
    Rule { who: &[(LlamaCpp, Fails, Run)],
        keywords: ITEM_COUNTS, when: |s, _| s.repeated_items() > 1997,
        effect: "drops the whole grammar at over 1997 items, and still answers 200",
        fix: "keep the count to 1997: `items = ..=1997`" },
    Rule { who: &[(Ollama, Fails, Run)],
        keywords: ITEM_COUNTS, when: |s, _| s.repeated_items() > 2001,
        effect: "crashes its runner at over 2001 items",
        fix: "keep the count to 1997: `items = ..=1997`" },
    Rule { who: &[(Ollama, Unsupported, Report)],
        keywords: ITEM_COUNTS, when: |s, _| (1998..=2001).contains(&s.repeated_items()),
        effect: "takes 2001 items in version 0.24, but only 1997 in 0.32",
        fix: "keep the count to 1997: `items = ..=1997`" },
    Rule { who: &[(OpenAi, Fails, Source), (Anthropic, Unsupported, Doc), (Claude, Fails, Run)],
        keywords: &["prefixItems"], when: |_, _| true,
        effect: "does not support tuples", fix: "use a struct with named members" },
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run)],
        keywords: &["items"], when: |s, _| s.schema["items"] == false,
        effect: "refuses `items: false`", fix: "write `maxItems`" },
    Rule { who: &[(LlamaCpp, Warns, Run), (Xgrammar, Warns, Run)],
        keywords: &["uniqueItems"], when: |s, _| s.schema["uniqueItems"] == true,
        effect: "ignores `uniqueItems`", fix: STILL_CHECKED },
    Rule { who: &[(LlamaCpp, Warns, Run)],
        keywords: &["maxItems"], when: |s, _| !s.has("items") && !s.has("prefixItems"),
        effect: "ignores `maxItems` with no `items`", fix: "add `items`" },

    // Numbers
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
        when: |_, _| true,
        effect: "answers 400 to a number's bounds", fix: VIEW },
    Rule { who: &[(Claude, Warns, Run)],
        keywords: ENDS, when: |s, _| s.has_type("integer") && s.has_end(|it| it.abs() > SAFE_INTEGER),
        effect: "rounds integers past 2^53", fix: SAFE_RANGE },
    Rule { who: &[(LlamaCpp, Fails, Run), (Ollama, Fails, Run), (Llguidance, Fails, Run)],
        keywords: ENDS, when: |s, _| s.reaches_i64_min(),
        effect: "refuses the full range of an i64", fix: SAFE_RANGE },
    Rule { who: &[(LlamaCpp, Fails, Source), (Ollama, Fails, Run)],
        keywords: ENDS, when: |s, _| s.is_endless_from_far_out(),
        effect: "runs out of memory on a range that starts at 16 digits and has no other end", fix: SAFE_RANGE },
    Rule { who: &[(LlamaCpp, Unsupported, Run), (Ollama, Unsupported, Run)],
        keywords: ENDS, when: |s, _| s.passes_i64(),
        effect: "misreads a range that passes i64: for a u64 it writes one digit only", fix: SAFE_RANGE },
    Rule { who: &[(Llguidance, Warns, Run)],
        keywords: ENDS, when: |s, _| s.passes_i64(),
        effect: "cannot write the integers past i64", fix: SAFE_RANGE },
    Rule { who: &[(Xgrammar, Fails, Run)],
        keywords: ENDS, when: |s, _| s.passes_i64(),
        effect: "refuses a range that passes i64", fix: SAFE_RANGE },
    Rule { who: &[(LlamaCpp, Warns, Run), (Ollama, Warns, Run)],
        keywords: ENDS, when: |s, _| s.has_type("number"),
        effect: "ignores a float's bounds", fix: "use an integer, such as a percentage" },
    Rule { who: &[(Llguidance, Fails, Run)],
        keywords: ENDS, when: |s, _| s.has_type("number") && s.has_end(|it| it.abs() >= i64::MAX as f64),
        effect: "refuses a float's bound past ±2^63", fix: "give the range that is meant" },

    // Other keywords
    Rule { who: &[(Claude, Fails, Run), (Gemini, Unsupported, Source)],
        keywords: &[UNKNOWN], when: |_, _| true,
        effect: "does not support a keyword that it does not know", fix: "remove it" },
    Rule { who: &[(Claude, Fails, Run)],
        keywords: &["$schema"],
        when: |s, _| !s.schema["$schema"].as_str().is_some_and(|it| it.contains("/draft-07/")),
        effect: "refuses any `$schema` but draft-07", fix: "remove it" },
    Rule { who: &[(Gemini, Unsupported, Source)],
        keywords: &["$schema"], when: |_, _| true,
        effect: "does not support `$schema`", fix: "remove it" },
    Rule { who: &[(Llguidance, Fails, Run)],
        keywords: &["not", "if", "contains", "dependentRequired", "dependentSchemas",
            "unevaluatedItems", "unevaluatedProperties"], when: |_, _| true,
        effect: "refuses the keyword", fix: VIEW },

    // Size
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.members > 5000,
        effect: "refuses more than 5,000 members", fix: SMALLER },
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.inline_depth > 10,
        effect: "refuses more than 10 levels of objects", fix: "flatten the form" },
    Rule { who: &[(OpenAi, Warns, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.inline_depth <= 10 && all.depth > 10,
        effect: "allows 10 levels, which this passes if lists and `$ref` count",
        fix: "if it is refused, lower a `depth`" },
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.enum_values > 1000,
        effect: "refuses more than 1,000 enum values", fix: SMALLER },
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.characters > 120_000,
        effect: "refuses more than 120,000 characters of names and values", fix: SMALLER },
    Rule { who: &[(OpenAi, Fails, Doc)],
        keywords: &[],
        when: |s, _| keyword::elements(&s.schema["enum"]).len() > 250 && s.listed_characters() > 15_000,
        effect: "refuses more than 15,000 characters in an enum of over 250 values",
        fix: "shorten the values" },
    Rule { who: &[(Anthropic, Fails, Doc)],
        keywords: &[], when: |s, all| s.is_root() && all.union_members > 16,
        effect: "refuses more than 16 members that are unions", fix: "use fewer `Option`s and inline enums" },
    Rule { who: &[(Anthropic, Warns, Report)],
        keywords: &[], when: |s, all| s.is_root() && all.bytes >= 7000,
        effect: "limits a grammar's size, and has refused a schema of 7 KB", fix: SMALLER },
];

fn is_bound(keyword: &str) -> bool {
    keyword != "type" && keyword::is_constraint(keyword)
}

/// A rule that holds at a site.
pub struct Hit<'a> {
    pub rule: &'static Rule,
    pub outcome: Outcome,
    pub evidence: Evidence,
    pub site: &'a Site<'a>,
    /// Those of the rule's keywords that the site has.
    pub keywords: Vec<&'a str>,
}

pub fn hits<'a>(consumer: Consumer, sites: &'a [Site<'a>], totals: &Totals) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for rule in RULES {
        let Some(&(_, outcome, evidence)) = rule.who.iter().find(|it| it.0 == consumer) else {
            continue;
        };
        for site in sites
            .iter()
            .filter(|it| it.is_used || !consumer.skips_unused())
        {
            let is_meant = |it: &&str| {
                rule.keywords
                    .contains(if keyword::is_known(it) { it } else { &UNKNOWN })
            };
            let keywords: Vec<_> = entries(site.schema)
                .map(|it| it.0)
                .filter(is_meant)
                .collect();
            if keywords.is_empty() == rule.keywords.is_empty() && (rule.when)(site, totals) {
                hits.push(Hit {
                    rule,
                    outcome,
                    evidence,
                    site,
                    keywords,
                });
            }
        }
    }
    hits
}
