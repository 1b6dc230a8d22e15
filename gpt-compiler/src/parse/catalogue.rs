//! The catalogue of words in `#[form(...)]` and `#[serde(...)]`.

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Type,
    Variant,
    Field,
    /// Within `each(...)` or `keys(...)`.
    Part,
    /// Within `auto(...)`.
    Auto,
}

use Place::{Auto, Field, Part, Type, Variant};

/// Words that mean the same under both attributes.
const SHARED: [(&str, &[Place]); 12] = [
    ("rename", &[Type, Variant, Field]),
    ("rename_all", &[Type, Variant]),
    ("rename_all_fields", &[Type]),
    ("tag", &[Type]),
    ("content", &[Type]),
    ("untagged", &[Type]),
    ("transparent", &[Type]),
    ("from", &[Type, Field]),
    ("try_from", &[Type, Field]),
    ("default", &[Type, Field]),
    ("skip", &[Variant, Field]),
    ("flatten", &[Field]),
];

/// A type takes bounds for what it is made `from`.
const BOUND: &[Place] = &[Type, Field, Part];

const SIZE: &[Place] = &[Type, Field, Part, Auto];

const OURS: [(&str, &[Place]); 23] = [
    ("root", &[Type]),
    ("schemars", &[Type]),
    ("deserialize", &[Type]),
    ("auto", &[Type]),
    ("crate", &[Type]),
    ("description", &[Type, Variant, Field]),
    ("validate", &[Type, Field]),
    ("as", &[Type, Field]),
    ("ignore", &[Type, Variant, Field]),
    ("value", &[Variant]),
    ("optional", &[Field]),
    ("len", SIZE),
    ("items", SIZE),
    ("range", SIZE),
    ("pattern", BOUND),
    ("format", BOUND),
    ("depth", SIZE),
    ("multiple_of", BOUND),
    ("exclusive_min", BOUND),
    ("exclusive_max", BOUND),
    ("unique", BOUND),
    ("each", BOUND),
    ("keys", BOUND),
];

const SERDE: [(&str, &[Place]); 7] = [
    ("alias", &[Variant, Field]),
    ("other", &[Variant]),
    ("remote", &[Type]),
    ("with", &[Field]),
    ("deserialize_with", &[Field]),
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
const SYNONYMS: [(&[&str], &str); 7] = [
    (
        &["length", "min_len", "max_len", "min_length", "max_length"],
        "len",
    ),
    (&["size", "count", "min_items", "max_items"], "items"),
    (&["min", "max", "minimum", "maximum"], "range"),
    (&["regex"], "pattern"),
    (&["doc", "desc"], "description"),
    (&["custom", "validator"], "validate"),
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
        None => Err(unknown(word, serde, place)),
    }
}

fn describe(places: &[Place]) -> String {
    let named = places.iter().filter_map(|place| match place {
        Type if places.contains(&Part) => None,
        Type => Some("the type"),
        Variant => Some("a variant"),
        Field => Some("a field"),
        Part | Auto => None,
    });
    named.collect::<Vec<_>>().join(" or ")
}

/// What to do about one of serde's words that would make the validator differ from the form.
pub(super) fn unpublished(word: &str) -> String {
    let (reason, outcome) = match word {
        "alias" => (
            "accepts a name that the form does not publish",
            "to read only the one that it does",
        ),
        "other" => (
            "accepts variants that the form does not publish",
            "to read only those that it lists",
        ),
        _ => (
            "hides a `Deserialize` of your own, which a form would pass over",
            "and move its checks to `validate`",
        ),
    };
    format!("`{word}` {reason}; add #[form(ignore({word}))] {outcome}")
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
        places.contains(&place) && (place != Type || !places.contains(&Part) || *word == "depth")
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
