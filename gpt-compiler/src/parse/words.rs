//! The catalogue of words in `#[form(...)]` and `#[serde(...)]`.

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Type,
    Variant,
    Field,
    /// Within `each(...)` or `keys(...)`.
    Part,
}

use Place::{Field, Part, Type, Variant};

/// Words that mean the same under both attributes.
const SHARED: [(&str, &[Place]); 11] = [
    ("rename", &[Type, Variant, Field]),
    ("rename_all", &[Type, Variant]),
    ("rename_all_fields", &[Type]),
    ("tag", &[Type]),
    ("content", &[Type]),
    ("untagged", &[Type]),
    ("transparent", &[Type]),
    ("from", &[Type]),
    ("default", &[Type, Field]),
    ("skip", &[Variant, Field]),
    ("flatten", &[Field]),
];

/// A type takes bounds for what it is made `from`.
const BOUND: &[Place] = &[Type, Field, Part];

const OURS: [(&str, &[Place]); 17] = [
    ("root", &[Type]),
    ("schemars", &[Type]),
    ("crate", &[Type]),
    ("value", &[Variant]),
    ("optional", &[Field]),
    ("len", BOUND),
    ("items", BOUND),
    ("range", BOUND),
    ("pattern", BOUND),
    ("format", BOUND),
    ("depth", BOUND),
    ("multiple_of", BOUND),
    ("exclusive_min", BOUND),
    ("exclusive_max", BOUND),
    ("unique", BOUND),
    ("each", BOUND),
    ("keys", BOUND),
];

const SERDE: [(&str, &[Place]); 2] = [
    ("skip_deserializing", &[Variant, Field]),
    ("skip_serializing_if", &[Field]),
];

/// serde's words that do not change what is accepted.
const HARMLESS: [&str; 9] = [
    "deny_unknown_fields",
    "borrow",
    "bound",
    "crate",
    "expecting",
    "getter",
    "into",
    "serialize_with",
    "skip_serializing",
];

/// Other libraries' words for our bounds.
const SYNONYMS: [(&[&str], &str); 5] = [
    (
        &["length", "min_len", "max_len", "min_length", "max_length"],
        "len",
    ),
    (&["size", "count", "min_items", "max_items"], "items"),
    (&["min", "max", "minimum", "maximum"], "range"),
    (&["regex"], "pattern"),
    (&["inner", "values"], "each"),
];

/// Whether to read `word`, or to pass over it; or why it is a mistake.
pub(super) fn wanted(word: &str, serde: bool, place: Place) -> Result<bool, String> {
    let own = if serde { &SERDE[..] } else { &OURS[..] };
    match SHARED.iter().chain(own).find(|(known, _)| *known == word) {
        Some((_, places)) if places.contains(&place) => Ok(true),
        Some(_) if (word, place) == ("untagged", Variant) => Err(
            "one variant cannot be `untagged` in a form; wrap the tagged enum in an untagged one"
                .to_owned(),
        ),
        Some((_, places)) => Err(format!(
            "`{word}` does not go here; move it to {}",
            describe(places)
        )),
        None if serde && HARMLESS.contains(&word) => Ok(false),
        None => Err(refusal(word).unwrap_or_else(|| unknown(word, serde, place))),
    }
}

fn describe(places: &[Place]) -> String {
    let named = places.iter().filter_map(|place| match place {
        Type if places == BOUND => None,
        Type => Some("the type"),
        Variant => Some("a variant"),
        Field => Some("a field"),
        Part => None,
    });
    named.collect::<Vec<_>>().join(" or ")
}

/// serde's words that would make the validator differ from the form.
fn refusal(word: &str) -> Option<String> {
    let (reason, fix) = match word {
        "alias" => (
            "would accept a name that the form does not publish",
            "remove it, or use `rename`",
        ),
        "other" => (
            "would accept variants that the form does not publish",
            "list the variants, or add one that holds a string",
        ),
        "with" | "deserialize_with" => (
            "would read what the form cannot describe",
            "give the field a type of its own, with `#[form(from = \"...\")]`",
        ),
        "try_from" => (
            "would enforce a rule that the form does not publish",
            "use `from`, with bounds that make it infallible",
        ),
        "remote" => (
            "defines no type for a form",
            "wrap the other type in one with `#[form(from = \"...\")]`",
        ),
        _ => return None,
    };
    Some(format!("`{word}` {reason}; {fix}"))
}

fn unknown(word: &str, serde: bool, place: Place) -> String {
    let ours = |word: &str| OURS.iter().any(|(known, _)| *known == word);
    if serde {
        let fix = if ours(word) {
            "move it to `#[form(...)]`"
        } else {
            "remove it"
        };
        return format!("a form does not support `#[serde({word})]`; {fix}");
    }
    if HARMLESS.contains(&word) || SERDE.iter().any(|(known, _)| *known == word) {
        return format!("`{word}` is serde's word; move it to `#[serde(...)]`");
    }
    let here = OURS.iter().chain(&SHARED).filter(|(word, places)| {
        places.contains(&place) && (place != Type || *places != BOUND || *word == "depth")
    });
    let here: Vec<_> = here.map(|(known, _)| *known).collect();
    let synonym = SYNONYMS
        .iter()
        .find(|(others, _)| others.contains(&word))
        .map(|(_, ours)| ours);
    match synonym.or_else(|| {
        here.iter()
            .find(|known| strsim::osa_distance(word, known) <= known.len() / 3)
    }) {
        Some(known) => format!("unknown attribute `{word}`; did you mean `{known}`?"),
        None => format!(
            "unknown attribute `{word}`; expected one of `{}`",
            here.join("`, `")
        ),
    }
}
