//! The few words that say something of a value: in a label or a key before it, or in a remark beside it.

/// A name with one of these says only that the answer follows.
const PLAIN: &[&str] = &[
    "answer",
    "result",
    "value",
    "output",
    "response",
    "json",
    "data",
    "items",
    "list",
    "here",
    "parameter",
];

/// A name with one of these says that its value is not the answer.
const DENIALS: &[&str] = &[
    "error",
    "exception",
    "example",
    "refus",
    "reject",
    "exclu",
    "invalid",
    "incorrect",
    "wrong",
    "draft",
    "schema",
];

/// A remark with one of these says that something was left out.
const GAPS: &[&str] = &[
    "...",
    "…",
    "omitted",
    "remaining",
    "truncated",
    "rest of",
    "and so on",
    "etc.",
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
}

pub(super) fn denies(name: &str) -> bool {
    let name = name.to_lowercase();
    words(&name).any(|it| it == "not") || DENIALS.iter().any(|it| name.contains(it))
}

/// Whether `name` says that the answer follows, in general or by the `title` of its type.
pub(super) fn announces(name: &str, title: &str) -> bool {
    let is_plain = |word: &str| {
        let word = word.to_lowercase();
        PLAIN.contains(&&*word) || PLAIN.contains(&word.trim_end_matches('s'))
    };
    let is_title = !title.is_empty()
        && String::from_iter(words(name))
            .to_lowercase()
            .ends_with(&title.to_lowercase());
    !denies(name) && (is_title || words(name).any(is_plain))
}

/// Whether a remark says that the list beside it is not all there is.
pub(crate) fn tells_of_gap(remark: &str) -> bool {
    let remark = remark.to_lowercase();
    let mut pairs = words(&remark).zip(words(&remark).skip(1));
    GAPS.iter().any(|it| remark.contains(it))
        || pairs.any(|(count, word)| word == "more" && count.parse::<u64>().is_ok())
}
