//! The keywords, formats and pattern syntax that each consumer is known to take, or not to.
//!
//! The first row that names a feature decides. A feature with no row is one of which nothing is
//! known, and that is a warning.

use std::{collections::HashMap, sync::LazyLock};

use self::{Features::*, Treatment::*};
use super::{
    Consumer::{self, *},
    Evidence::{self, Doc, Report, Run, Source},
    Outcome,
    syntax::Syntax::{self, *},
};
use crate::keyword;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Treatment {
    /// It takes the feature, and holds the model to it.
    Enforces,
    /// It holds the model to a slightly wider meaning.
    Stretches,
    Ignores,
    /// It takes the feature, and then lets the model write what the form or JSON forbids.
    Misreads,
    /// Its list of what it supports lacks the feature.
    Omits,
    Refuses,
    /// It answers as if it had been given no form.
    Drops,
    Crashes,
    Unknown,
}

enum Features {
    /// Names, with spaces between them.
    Keywords(&'static str),
    /// The keywords that change no verdict.
    Annotations,
    /// Those that JSON Schema defines.
    OtherKeywords,
    /// Those that it does not.
    ForeignKeywords,
    Formats(&'static str),
    OtherFormats,
    /// A `format` on what is no string, as in `uint32`.
    TypeFormats,
    Patterns(&'static [Syntax]),
    OtherPatterns,
}

const BASICS: &str = "type enum properties required additionalProperties items anyOf $ref $defs description title format";
const ITEM_COUNTS: &str = "minItems maxItems";
const STRINGS: &str = "minLength maxLength pattern";
const ENDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum";
/// Keywords of older drafts, OpenAPI and Gemini, which are foreign wherever no row names them.
const DIALECTS: &str = "additionalItems dependencies nullable propertyOrdering";
const COMMON_FORMATS: &str = "date-time time date duration email hostname ipv4 ipv6 uuid";
const RARE_FORMATS: &str = "idn-email idn-hostname iri iri-reference json-pointer regex \
    relative-json-pointer uri uri-reference uri-template";

/// What is special only to a converter that works on a pattern's text.
const PLAIN: &[Syntax] = &[RepeatedEscape, RepeatedWideCharacter, EmptyLoop];

type Row = (Treatment, Evidence, Features);

#[rustfmt::skip] // One row to a line reads as a table.
const OPENAI: &[Row] = &[
    (Enforces, Doc, Keywords("multipleOf")),
    (Enforces, Doc, Keywords(ITEM_COUNTS)),
    (Enforces, Doc, Keywords(STRINGS)),
    (Enforces, Doc, Keywords(ENDS)),
    (Enforces, Source, Keywords("const definitions default $schema")),
    (Refuses, Doc, Keywords("allOf not dependentRequired dependentSchemas if then else")),
    (Refuses, Source, Keywords("$anchor contains minContains maxContains contentEncoding contentMediaType \
        minProperties maxProperties patternProperties prefixItems propertyNames unevaluatedItems \
        unevaluatedProperties uniqueItems additionalItems dependencies")),
    (Refuses, Report, Keywords("oneOf")),
    (Enforces, Doc, Formats(COMMON_FORMATS)),
    (Refuses, Doc, OtherFormats),
    (Refuses, Doc, TypeFormats),
    (Enforces, Doc, Patterns(PLAIN)),
    (Enforces, Report, Patterns(&[Unanchored, Dot, Escapable, Shorthand, Whitespace, NonCapturing])),
    (Refuses, Report, Patterns(&[LookAround])),
];

#[rustfmt::skip]
const ANTHROPIC: &[Row] = &[
    (Enforces, Doc, Keywords("const allOf definitions default pattern minItems")),
    (Refuses, Doc, Keywords("oneOf not multipleOf minLength maxLength maxItems uniqueItems contains \
        minContains maxContains unevaluatedItems")),
    (Refuses, Doc, Keywords(ENDS)),
    (Omits, Doc, Keywords("prefixItems minProperties maxProperties patternProperties propertyNames \
        dependentRequired dependentSchemas if then else unevaluatedProperties")),
    (Enforces, Doc, Formats(COMMON_FORMATS)),
    (Enforces, Doc, Formats("uri")),
    (Omits, Source, TypeFormats),
    (Refuses, Doc, OtherFormats),
    (Enforces, Doc, Patterns(PLAIN)),
    (Enforces, Doc, Patterns(&[Unanchored, Dot, Escapable, Shorthand, Whitespace])),
    (Refuses, Doc, Patterns(&[LookAround, BackReference, WordBoundary])),
];

/// It validates afterwards, by draft-07, and refuses the keywords that this draft lacks.
#[rustfmt::skip]
const CLAUDE: &[Row] = &[
    (Refuses, Run, Keywords("prefixItems $anchor dependentRequired dependentSchemas minContains \
        maxContains unevaluatedItems unevaluatedProperties")),
    (Enforces, Run, Keywords("additionalItems dependencies")),
    (Enforces, Run, OtherKeywords),
    (Refuses, Run, ForeignKeywords),
    (Ignores, Run, OtherFormats),
    (Ignores, Run, TypeFormats),
    (Unknown, Evidence::Unknown, Patterns(&[NeedlessEscape, BareBracket, NamedOrFlagged])),
    (Enforces, Run, OtherPatterns),
];

#[rustfmt::skip]
const GEMINI: &[Row] = &[
    (Enforces, Source, Keywords("$id $anchor propertyOrdering prefixItems minItems maxItems minimum maximum")),
    (Misreads, Source, Keywords("oneOf")),
    (Omits, Source, OtherKeywords),
    (Omits, Source, ForeignKeywords),
    (Enforces, Doc, Formats("date-time date time")),
];

/// What llama.cpp and Ollama do alike, since Ollama has an older copy of the same converter.
#[rustfmt::skip]
const GRAMMARS: &[Row] = &[
    (Enforces, Run, Keywords("const prefixItems")),
    (Enforces, Run, Keywords(ITEM_COUNTS)),
    (Enforces, Run, Keywords(STRINGS)),
    (Enforces, Run, Keywords(ENDS)),
    (Enforces, Run, Annotations),
    (Misreads, Run, Keywords("allOf oneOf nullable")),
    (Ignores, Run, Keywords("additionalItems dependencies")),
    (Ignores, Run, OtherKeywords),
    (Enforces, Run, ForeignKeywords),
    (Enforces, Run, Formats("time uuid")),
    (Stretches, Run, Formats("date-time date")),
    (Ignores, Run, OtherFormats),
    (Ignores, Run, TypeFormats),
    (Enforces, Run, Patterns(&[HexEscape])),
    (Refuses, Run, Patterns(&[Unanchored, Property])),
    (Crashes, Run, Patterns(&[BareBracket, RepeatedSpecialGroup])),
    (Misreads, Run, Patterns(&[InnerAnchor, Dot, Escapable, Lazy, RepeatedEscape])),
];

#[rustfmt::skip]
const LLAMA_CPP: &[Row] = &[
    (Enforces, Run, Patterns(&[NonCapturing])),
    (Misreads, Run, Patterns(&[LookAround, NamedOrFlagged])),
    (Drops, Run, OtherPatterns),
];

#[rustfmt::skip]
const OLLAMA: &[Row] = &[
    (Misreads, Run, Patterns(&[RepeatedWideCharacter])),
    (Crashes, Run, OtherPatterns),
];

#[rustfmt::skip]
const LLGUIDANCE: &[Row] = &[
    (Enforces, Run, Keywords("const allOf oneOf prefixItems multipleOf minProperties maxProperties patternProperties")),
    (Enforces, Run, Keywords(ITEM_COUNTS)),
    (Enforces, Run, Keywords(STRINGS)),
    (Enforces, Run, Keywords(ENDS)),
    (Enforces, Run, Annotations),
    (Refuses, Run, OtherKeywords),
    (Refuses, Run, Keywords("dependencies")),
    (Misreads, Run, Keywords("nullable")),
    (Enforces, Run, ForeignKeywords),
    (Stretches, Run, Formats("date-time date time email")),
    (Enforces, Run, Formats(COMMON_FORMATS)),
    (Enforces, Run, Formats("uri")),
    (Refuses, Run, OtherFormats),
    (Ignores, Run, TypeFormats),
    (Refuses, Run, Patterns(&[LookAround, BackReference, WordBoundary, EmptyClass, ControlEscape])),
    (Stretches, Run, Patterns(&[Whitespace])),
    (Enforces, Run, OtherPatterns),
];

#[rustfmt::skip]
const XGRAMMAR: &[Row] = &[
    (Enforces, Run, Keywords("prefixItems propertyNames maxProperties")),
    (Enforces, Run, Keywords(ITEM_COUNTS)),
    (Enforces, Run, Keywords(STRINGS)),
    (Enforces, Run, Keywords(ENDS)),
    (Ignores, Run, Keywords("uniqueItems")),
    (Enforces, Run, Patterns(&[Escapable])),
    (Misreads, Run, Patterns(&[Unanchored])),
];

/// The protocol carries any schema. What the model behind it takes is another consumer's matter.
#[rustfmt::skip]
const MCP: &[Row] = &[
    (Enforces, Doc, OtherKeywords),
    (Enforces, Doc, ForeignKeywords),
    (Enforces, Doc, OtherFormats),
    (Enforces, Doc, TypeFormats),
    (Enforces, Doc, OtherPatterns),
];

fn rows(consumer: Consumer) -> impl Iterator<Item = &'static Row> {
    let tables: &[&[Row]] = match consumer {
        OpenAi => &[OPENAI],
        Anthropic => &[ANTHROPIC],
        Claude => &[CLAUDE],
        Gemini => &[GEMINI],
        LlamaCpp => &[GRAMMARS, LLAMA_CPP],
        Ollama => &[GRAMMARS, OLLAMA],
        Llguidance => &[LLGUIDANCE],
        Xgrammar => &[XGRAMMAR],
        Mcp => &[MCP],
    };
    const EVERYONE: &[Row] = &[(Enforces, Doc, Keywords(BASICS))];
    EVERYONE.iter().chain(tables.iter().copied().flatten())
}

/// Something that a schema uses. A name is `None` if it is not one that the tables could have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    Keyword(Option<&'static str>),
    Format(Option<&'static str>),
    TypeFormat,
    Pattern(Syntax),
}

fn keywords() -> impl Iterator<Item = &'static str> {
    keyword::all().chain(DIALECTS.split(' '))
}

fn formats() -> impl Iterator<Item = &'static str> {
    COMMON_FORMATS.split(' ').chain(RARE_FORMATS.split(' '))
}

impl Feature {
    pub fn keyword(name: &str) -> Self {
        Self::Keyword(keywords().find(|it| *it == name))
    }

    pub fn format(name: &str) -> Self {
        Self::Format(formats().find(|it| *it == name))
    }

    pub fn treatment(self, consumer: Consumer) -> (Treatment, Evidence) {
        let row = rows(consumer).find(|(_, _, features)| match (features, self) {
            (Keywords(names), Self::Keyword(Some(name)))
            | (Formats(names), Self::Format(Some(name))) => names.split(' ').any(|it| it == name),
            (Patterns(listed), Self::Pattern(syntax)) => listed.contains(&syntax),
            (Annotations, Self::Keyword(name)) => name.is_some_and(keyword::is_annotation),
            (OtherKeywords, Self::Keyword(name)) => name.is_some_and(keyword::is_known),
            (ForeignKeywords, Self::Keyword(name)) => !name.is_some_and(keyword::is_known),
            (OtherFormats, Self::Format(_))
            | (TypeFormats, Self::TypeFormat)
            | (OtherPatterns, Self::Pattern(_)) => true,
            _ => false,
        });
        row.map_or((Unknown, Evidence::Unknown), |row| (row.0, row.1))
    }

    /// What a finding says. Its text is `'static`, so all that there can be are made once.
    pub fn effect(self, treatment: Treatment) -> &'static str {
        static EFFECTS: LazyLock<HashMap<(Feature, Treatment), String>> = LazyLock::new(|| {
            let keywords = keywords().map(|it| (Feature::Keyword(Some(it)), format!("`{it}`")));
            let formats =
                formats().map(|it| (Feature::Format(Some(it)), format!("the format `{it}`")));
            let patterns = Syntax::ALL
                .iter()
                .map(|it| (Feature::Pattern(it.0), it.1.to_owned()));
            let foreign = [
                (Feature::Keyword(None), "keyword"),
                (Feature::Format(None), "format"),
            ]
            .map(|(it, kind)| (it, format!("a {kind} that JSON Schema does not define")));
            let features = keywords
                .chain(formats)
                .chain(patterns)
                .chain(foreign)
                .chain([(
                    Feature::TypeFormat,
                    "a `format` on what is no string".into(),
                )]);
            let effects = features.flat_map(|(feature, words)| {
                VERBS.map(|(treatment, verb)| ((feature, treatment), verb.replace("{}", &words)))
            });
            effects.collect()
        });
        &EFFECTS[&(self, treatment)]
    }
}

const VERBS: [(Treatment, &str); 8] = [
    (Stretches, "allows slightly more than it should for {}"),
    (Ignores, "ignores {}"),
    (Misreads, "misreads {}"),
    (Omits, "does not list {} as supported"),
    (Refuses, "refuses {}"),
    (
        Drops,
        "drops the whole grammar at {}, and still answers 200",
    ),
    (Crashes, "crashes or hangs at {}"),
    (Unknown, "is not known to take {}"),
];

impl Treatment {
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Enforces => None,
            Stretches | Ignores => Some(Outcome::Warns),
            Misreads | Omits | Unknown => Some(Outcome::Unsupported),
            Refuses | Drops | Crashes => Some(Outcome::Fails),
        }
    }
}
