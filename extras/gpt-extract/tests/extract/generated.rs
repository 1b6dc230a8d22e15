//! Replies whose meaning is known, since a program wrote them. `REPLIES` sets how many.
//!
//! It writes none that only the sense of their prose tells from an answer: an example with no answer beside
//! it, or a draft whose reasoning has no mark at all. Nor does it cut a broken answer just where that leaves whole JSON.

use fastrand::Rng;
use gpt_extract::{Body, Extractor};
use serde_json::{Value, json};

use crate::routes::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Stay,
    Guest,
    Stays,
    Words,
    Pages,
    Stars,
    Tone,
}

const MARKS: &[[&str; 2]] = &[
    ["<think>", "</think>"],
    ["", "</think>"],
    ["<Thinking>\n", "\n</Thinking>\n"],
    ["<thought>", "</thought>"],
    ["[THINK]", "[/THINK]"],
    ["<|channel>thought\n", "<channel|>"],
    [
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final<|message|>",
    ],
];

const PROSE: &[&str] = &[
    "Sure, I can do that.",
    "I hope that this helps!",
    "It's what the user's note says, isn't it?",
    "Voilà, 這就是答案。",
    "As the guide says [1], this is fine.",
    "The range is [1, 30) in all cases.",
    "The range is (0, 30] in all cases.",
    "The type is string[] in the code.",
    "I read row[\"town\"] for this.",
    "- [ ] check the dates",
    "- [x] read the note",
    "The code has `fn main() {}` and `all = []` in it.",
    "Each line begins with \"W, [\" in the log.",
    "Put {name} into the template, as [the guide](x) says.",
    "An open { or [ is no matter here",
    "There were 2 notes in the box.",
];

const TEXTS: &[&str] = &[
    "Bergen",
    "São Paulo",
    "a } b",
    "x ] y",
    "say \"hi\"",
    "it's",
    "</think>",
    "<think>",
    "```",
    "a // b",
    "{\"a\": 1}",
    "l1\nl2",
];

/// What an unescaped quote can leave in a string.
const UNESCAPED: &[&str] = &[
    r#"a "b" c"#,
    r#"use "}" here"#,
    r#"use "]" here"#,
    r#"href="//x" y"#,
    r##"the "# top" line"##,
    r#"a " // " b"#,
];

struct Writer {
    rng: Rng,
    kind: Kind,
}

struct Reply {
    text: String,
    is_cut_off: bool,
    /// The valid answer, if it has one.
    meaning: Option<Value>,
    /// Whether it has that, and nothing outside reasoning that is written as another.
    is_clear: bool,
}

impl Writer {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn value(&mut self, kind: Kind) -> Value {
        let count = self.rng.usize(..4);
        match kind {
            Kind::Stay => json!({"town": self.pick(TEXTS), "days": self.rng.u8(1..=30)}),
            Kind::Guest => json!({"name": self.pick(TEXTS), "years": self.rng.u8(..=120)}),
            Kind::Stays => (0..count).map(|_| self.value(Kind::Stay)).collect(),
            Kind::Words => (0..count).map(|_| self.pick(TEXTS)).collect(),
            Kind::Pages => (0..count).map(|_| self.rng.u16(1..=500)).collect(),
            Kind::Stars => json!(self.rng.u8(..=10)),
            Kind::Tone => json!(self.pick(&["Warm", "Cold", "Flat"])),
        }
    }

    fn faulty(&mut self) -> String {
        let value = match (self.kind, self.rng.bool()) {
            (Kind::Stay, true) => json!({"town": "Bergen", "days": 45}),
            (Kind::Stay, _) => json!({"town": "Bergen"}),
            (Kind::Guest, true) => json!({"name": "Al", "years": 200}),
            (Kind::Guest, _) => json!({"name": "Al", "age": 3}),
            (Kind::Stays, _) => json!([self.value(Kind::Stay), {"town": "", "days": 1}]),
            (Kind::Words, true) => json!(["a", "b", "c", "d", "e", "f"]),
            (Kind::Words, _) => json!(["a", 1]),
            (Kind::Pages, true) => json!([900]),
            (Kind::Pages, _) => json!([3, 0]),
            (Kind::Stars, true) => json!(45),
            (Kind::Stars, _) => json!(8.5),
            (Kind::Tone, _) => json!("Tepid"),
        };
        self.layout(&value)
    }

    fn broken(&mut self) -> String {
        let whole = match self.kind {
            Kind::Stay => r#"{"days": 4, "town": "Bergen"}"#,
            Kind::Guest => r#"{"name": "Bergen", "years": 4}"#,
            Kind::Stays => r#"[{"days": 2, "town": "Bergen"}, {"days": 4, "town": "Turin"}]"#,
            Kind::Words => r#"["Bergen", "Turin"]"#,
            Kind::Pages => "[31, 4]",
            Kind::Stars => return self.pick(&["8/10", "7-8", "1,000", "8 or 9"]).to_owned(),
            Kind::Tone => {
                return self
                    .pick(&[r#""Warm"#, "“Warm”", r#""Warm" or "Flat""#])
                    .to_owned();
            }
        };
        let (closer, comma) = (
            &whole[whole.len() - 1..],
            whole
                .rfind(if self.kind == Kind::Stays {
                    ", {"
                } else {
                    ", "
                })
                .unwrap(),
        );
        let broken = match self.rng.u8(..7) {
            0 => whole[1..].to_owned(),
            1 => format!("{}{closer}{}", &whole[..comma], &whole[comma..]),
            2 => whole.replacen(", ", " ", 1),
            3 => whole.replacen('"', "“", 2),
            4 => whole
                .replace("Bergen", self.pick(UNESCAPED))
                .replace(", ", ",\n")
                .replace("\"}", "\"\n}"),
            5 => whole.replace('"', ""),
            _ => whole.to_owned(),
        };
        if broken == whole || self.kind == Kind::Pages && broken == whole.replace(", ", ",\n") {
            whole[..whole.len() - 1].to_owned()
        } else {
            broken
        }
    }

    fn layout(&mut self, value: &Value) -> String {
        match self.rng.u8(..4) {
            0 => format!("{value:#}"),
            1 if value.as_object().is_some() => format!("{value:#}").replace("\n}", ", // done\n}"),
            _ => value.to_string(),
        }
    }

    /// A valid answer, in one of the ways that have one reading.
    fn valid(&mut self, value: &Value, has_lines: bool) -> String {
        let plain = self.layout(value);
        match (self.rng.u8(..10), value) {
            (0, _) => format!(r#"{{"result": {plain}}}"#),
            (1, Value::Object(_)) => format!(r#"{{"name": "submit", "arguments": {plain}}}"#),
            (2, Value::Object(_)) => json!({"name": "submit", "arguments": plain}).to_string(),
            (3 | 4, Value::Array(items))
                if self.kind == Kind::Stays && has_lines && !items.is_empty() =>
            {
                Vec::from_iter(items.iter().map(Value::to_string)).join("\n")
            }
            _ => plain,
        }
    }

    fn prose(&mut self, most: usize) -> String {
        let lines = (0..self.rng.usize(..=most)).map(|_| format!("{}\n", self.pick(PROSE)));
        lines.collect()
    }

    /// A valid value that has no mark of reasoning in it, as a draft or an example.
    fn other(&mut self) -> (Value, String) {
        let values = std::iter::repeat_with(|| self.value(self.kind));
        let value = { values }
            .find(|it| !it.to_string().contains("think>"))
            .unwrap();
        let text = self.layout(&value);
        (value, text)
    }

    fn reasoning(&mut self) -> String {
        let [open, close] = self.pick(MARKS);
        let draft = match self.rng.u8(..4) {
            0 => self.faulty().replace("think>", ""),
            1 => self.broken(),
            _ => self.other().1,
        };
        let more = "No, let me look again. ".repeat(if self.one_in(50) { 300 } else { 1 });
        format!("{open}{}Perhaps {draft}? {more}{close}", self.prose(1))
    }

    fn example(&mut self) -> (Value, String) {
        let (value, text) = self.other();
        let frame = self.pick(&[
            "The format is:\n```json\n$\n```\n",
            "For example: $\n",
            "You sent $ before.\n",
            "An example.\n$\n",
        ]);
        (value, frame.replace('$', &text))
    }

    fn reply(&mut self) -> Reply {
        let frames = [
            "$",
            "$\n",
            "```json\n$\n```\n",
            "```\n$\n```\n",
            "Answer:\n$\n",
            "<answer>\n$\n</answer>\n",
            "Answer: $\n",
            "The answer is $.\n",
        ];
        let frame = self.pick(&frames);
        let value = self.value(self.kind);
        let (answer, mut meaning) = match self.rng.u8(..10) {
            0 => (None, None),
            1 | 2 => (Some(self.faulty()), None),
            3 | 4 => (Some(self.broken()), None),
            _ => (Some(self.valid(&value, !frame.contains(" $"))), Some(value)),
        };
        let mut text = if self.one_in(3) {
            self.reasoning()
        } else {
            String::new()
        };
        let example = (answer.is_some() && self.one_in(3)).then(|| self.example());
        let mut is_clear = meaning.is_some() && example.is_none();
        let [before, after] = match (example, self.rng.bool()) {
            (None, _) => Default::default(),
            (Some((_, text)), true) => [text, String::new()],
            (Some((_, text)), false) => [String::new(), text],
        };
        text += &(self.prose(2) + &before);
        let answer = answer.unwrap_or_else(|| "I cannot tell".to_owned());
        let (opening, closing) = frame.split_once('$').unwrap();
        text += &(opening.to_owned() + &answer);
        let end = text.len();
        text += closing;
        let rest = after
            + &if self.one_in(3) {
                self.prose(2)
            } else {
                String::new()
            };
        if !rest.is_empty() {
            text += &format!("\n{rest}");
        }
        let cut = text.floor_char_boundary(self.rng.usize(..=text.len()));
        let start = text
            .get(end - answer.len()..cut)
            .filter(|_| cut < end && meaning.is_none());
        let is_cut_off = self.one_in(6) && start.is_none_or(|it| it.parse::<Value>().is_err());
        if is_cut_off {
            text.truncate(cut);
            meaning = meaning.filter(|_| text.len() >= end);
            is_clear = false;
        }
        Reply {
            text,
            is_cut_off,
            meaning,
            is_clear,
        }
    }
}

#[test]
fn no_value_differs_from_what_a_reply_means() {
    let count = std::env::var("REPLIES").map_or(7_000, |it| it.parse().unwrap());
    let roots: [(Kind, &str, Extractor<Body>); 7] = [
        (Kind::Stay, "struct", of::<Stay>()),
        (Kind::Guest, "struct of options", of::<Guest>()),
        (Kind::Stays, "list of structs", of::<Stays>()),
        (Kind::Words, "list of strings", of::<Words>()),
        (Kind::Pages, "list of numbers", of::<Pages>()),
        (Kind::Stars, "number", of::<Stars>()),
        (Kind::Tone, "enum", of::<Tone>()),
    ];
    let (mut shares, mut wrong) = ([(0, 0); 7], Vec::new());
    for seed in 0..count {
        let (kind, _, extractor) = &roots[seed % 7];
        let mut writer = Writer {
            rng: Rng::with_seed(seed as u64),
            kind: *kind,
        };
        let Reply {
            text,
            is_cut_off,
            meaning,
            is_clear,
        } = writer.reply();
        let longest = writer.pick(&[1, 4, 40, 2000]);
        let value = Said {
            text: &text,
            is_cut_off,
        }
        .value(extractor, || writer.rng.usize(1..=longest));
        if value.is_some() && value != meaning {
            wrong.push(format!("{value:?} in {text:?}"));
        }
        let (clear, taken) = &mut shares[seed % 7];
        *clear += usize::from(is_clear);
        *taken += usize::from(is_clear && value.is_some());
    }
    assert!(
        wrong.is_empty(),
        "{} are wrong:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(20)].join("\n")
    );
    let all = shares
        .iter()
        .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    for (name, (clear, taken)) in roots
        .iter()
        .map(|it| it.1)
        .zip(shares)
        .chain([("all", all)])
    {
        println!(
            "{name}: {taken} of {clear} with one clear answer are taken ({:.1}%)",
            100.0 * taken as f64 / clear as f64
        );
        assert!(2 * taken > clear);
    }
}
