//! Writes a valid value as a careless model would, and sees that repair gives just that value back.

use fastrand::Rng;

use super::Matching;
use crate::Json;

impl Matching {
    pub(super) fn mends_sloppy(&self, value: &Json, rng: &mut Rng) {
        let text = reply(value, rng);
        let repaired = self.extractor.repair(&text);
        let same = repaired
            .as_ref()
            .is_ok_and(|it| Json::parse(it.json.as_bytes()).as_ref() == Some(value));
        self.require(
            same,
            text.as_bytes(),
            format_args!("repair gives {repaired:?}"),
        );
    }
}

pub(super) fn reply(value: &Json, rng: &mut Rng) -> String {
    let before = [
        "\u{feff}",
        "```json\n",
        "<think>[1] {\"a\": 2}</think>",
        "It {is} here:\n```\n",
    ];
    format!("{}{}\n```", rng.choice(before).unwrap(), sloppy(value, rng))
}

fn sloppy(value: &Json, rng: &mut Rng) -> String {
    let (brackets, entries) = match value {
        Json::Null if rng.bool() => return "None".into(),
        Json::Bool(true) if rng.bool() => return "True".into(),
        Json::Bool(false) if rng.bool() => return "False".into(),
        Json::String(text) => return string(text, rng),
        Json::Array(items) => (
            ['[', ']'],
            Vec::from_iter(items.iter().map(|it| sloppy(it, rng))),
        ),
        Json::Object(members) => {
            let members = members.iter().map(|(name, value)| {
                let is_word = name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || c == '_');
                let name = if is_word && rng.bool() {
                    name.clone()
                } else {
                    string(name, rng)
                };
                format!("{name}: {}", sloppy(value, rng))
            });
            (['{', '}'], members.collect())
        }
        _ => return value.to_string(),
    };
    let last = if !entries.is_empty() && rng.bool() {
        ","
    } else {
        ""
    };
    let comma = rng.choice([",", ", // and ]\n", "/* } */,"]).unwrap();
    format!(
        "{}{}{last}{}",
        brackets[0],
        entries.join(comma),
        brackets[1]
    )
}

fn string(text: &str, rng: &mut Rng) -> String {
    let quote = rng.choice(['"', '\'']).unwrap();
    let escaped = text.chars().map(|c| match c {
        '\n' | '\t' => c.to_string(),
        ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ if c == quote || c == '\\' => format!("\\{c}"),
        _ => c.to_string(),
    });
    format!("{quote}{}{quote}", String::from_iter(escaped))
}
