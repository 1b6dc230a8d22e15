//! Schemas that a form can say, within what pydantic and zod write and it cannot.

use std::sync::LazyLock;

use serde_json::{Value, json};

/// zod's patterns that look ahead, each with a schema that admits only strings that it matches.
static PATTERNS: LazyLock<[(&str, Value); 4]> = LazyLock::new(|| {
    let label = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?";
    let word = "[A-Za-z0-9_'+-]";
    let (emoji, part) = (
        r"\p{Extended_Pictographic}\p{Regional_Indicator}\u20E3",
        r"[\p{Extended_Pictographic}\p{Emoji_Component}]*",
    );
    [
        (
            r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$",
            json!({"pattern": format!(r"^({word}+\.)*{word}*[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9-]*\.)+[A-Za-z]{{2,}}$")}),
        ),
        (
            r"^(?=.{1,253}\.?$)[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[-0-9a-zA-Z]{0,61}[0-9a-zA-Z])?)*\.?$",
            json!({"pattern": format!(r"^{label}(\.{label})*$"), "maxLength": 253}),
        ),
        (
            r"^P(?:(\d+W)|(?!.*W)(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)$",
            json!({"format": "duration"}),
        ),
        (
            r"^(?=[\s\S]*[\p{Extended_Pictographic}\p{Regional_Indicator}\u20E3])[\p{Extended_Pictographic}\p{Emoji_Component}]+$",
            json!({"pattern": format!("^{part}[{emoji}]{part}$")}),
        ),
    ]
});

pub fn pattern(source: &str) -> Option<&'static Value> {
    PATTERNS.iter().find(|it| it.0 == source).map(|it| &it.1)
}

/// Regular expressions with no group, class or escape, which no pattern could check.
pub fn regex() -> &'static Value {
    static PLAIN: LazyLock<Value> =
        LazyLock::new(|| json!({"pattern": "^([A-Za-z0-9 ,./:=@_-][*+?]?|[|$^])*$"}));
    &PLAIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_admits_only_what_it_stands_for() {
        let pieces = [
            "a", "a.b", ".", "..", "-", "'", "@a.bc", "P", "T", "1Y", "2M", "3D", "4W", "5H", "6S",
            "😀", "\u{20E3}", "#", "*", "|", "^",
        ];
        let patterns = PATTERNS.iter().map(|it| (json!({"pattern": it.0}), &it.1));
        let mut rng = fastrand::Rng::with_seed(1);
        for (schema, stricter) in patterns.chain([(json!({"format": "regex"}), regex())]) {
            let options = jsonschema::options().should_validate_formats(true);
            let [outer, inner] = [&schema, stricter].map(|it| options.build(it).unwrap());
            let text = |_| {
                Value::from(String::from_iter(
                    (0..rng.usize(1..5)).filter_map(|_| rng.choice(pieces)),
                ))
            };
            let admitted: Vec<_> = (0..20_000)
                .map(text)
                .filter(|it| inner.is_valid(it))
                .collect();
            assert!(admitted.len() > 20, "{stricter}");
            assert_eq!(
                admitted.iter().find(|it| !outer.is_valid(it)),
                None,
                "{schema}"
            );
        }
    }
}
