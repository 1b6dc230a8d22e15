//! Which part of a reply is its answer. In these replies, `$A` is the answer and `$X` another valid value.

use gpt_extract::{Body, ChangeKind, Extractor};
use gpt_runtime::Root;
use serde_json::Value;

use crate::routes::*;

const BERGEN: &str = r#"{"town": "Bergen", "days": 4}"#;
const TURIN: &str = r#"{"town": "Turin", "days": 2}"#;

struct Case {
    extractor: Extractor<Body>,
    values: [&'static str; 2],
}

impl Case {
    fn new<T: Root>(answer: &'static str, other: &'static str) -> Self {
        Self {
            extractor: of::<T>(),
            values: [answer, other],
        }
    }

    fn stay() -> Self {
        Self::new::<Stay>(BERGEN, TURIN)
    }

    #[track_caller]
    fn expect(&self, replies: &[&str], is_cut_off: bool, expected: Option<Value>) -> &Self {
        for reply in replies {
            let text = reply
                .replace("$A", self.values[0])
                .replace("$X", self.values[1]);
            let text = &text.replace("$LONG", &"Let me look at that again. ".repeat(300));
            for size in [1, 5] {
                let value = Said { text, is_cut_off }.value(&self.extractor, || size);
                assert_eq!(
                    value,
                    expected,
                    "{reply}\n{:?}",
                    self.extractor.repair(text)
                );
            }
        }
        self
    }

    #[track_caller]
    fn takes(&self, replies: &[&str]) -> &Self {
        self.expect(replies, false, Some(self.values[0].parse().unwrap()))
    }

    #[track_caller]
    fn refuses(&self, replies: &[&str]) -> &Self {
        self.expect(replies, false, None)
    }
}

#[test]
fn reasoning_is_set_aside() {
    Case::stay()
        .takes(&[
            "<think>$X?</think>$A",
            "<THINK>$X?</Think>\n$A",
            "<thought>$X</thought>$A",
            "[THINK]$X[/THINK]$A",
            "◁think▷$X◁/think▷$A",
            "<|channel>thought\n$X<channel|>$A",
            "<|channel|>analysis<|message|>$X<|end|><|start|>assistant<|channel|>final<|message|>$A<|return|>",
            "analysisPerhaps $X.assistantfinal$A",
            "<thinking><thinking>a</thinking>$X</thinking>$A",
            "Perhaps $X. $LONG</think>$A",
            "$X\n$LONG</think>$A",
            r#"Perhaps {"town": "Bergen", "days": 96}, in hours.</think>$A"#,
            r#"It opens {"town": "Bergen", and so on.</think>$A"#,
            "$A<|end|>",
        ])
        .refuses(&[
            "<think>$X",
            "<think>$X</think>I cannot say.",
            "<think><think>a</think>$X",
            "$X</think>",
            "$X<think>Or",
            "<|channel|>analysis<|message|>$X<|end|><|start|>assistant<|channel|>final<|message|>No town is named.",
        ]);
    Case::new::<Words>(r#"["a </think> b"]"#, r#"["c"]"#)
        .takes(&["Here: $A"])
        .refuses(&[r#"["a" "b </think> c"] or else $X"#]);
}

#[test]
fn a_second_answer_is_refused_whichever_is_valid() {
    Case::stay()
        .takes(&["$A\n$A", "So $A, I mean:\n```\n$A\n```"])
        .refuses(&[
            "Like this:\n$X\nHere:\n$A",
            "$X\nNo. $LONG\n$A",
            r#"Like $X. Here: {"town": "Bergen", "days": 45}"#,
            r#"Like $X. Here: {"town": "Bergen"}"#,
            r#"Like $X. Here: {"town": "Bergen", "days": 4"#,
            r#"Like $X. Here: {town: Bergen, days: 4}"#,
            r#"Like $X. Here: {“town”: “Bergen”}"#,
            r#"Like $X. Here: "town": "Bergen", "days": 4"#,
            "Like $X. Here:\ntown: Bergen\ndays: 4",
            "Like $X. Here: null",
            "$X\n**Correction:**\n- **days**: 4",
            "$X\nNo, days = 4",
            "$X<reflection>No, it is $A</reflection>",
            "Like $X. Here: {",
            r#"{"town": "Bergen", "days": 45} in the shape of $X"#,
        ]);
    Case::new::<Words>(r#"["a"]"#, r#"["b"]"#).refuses(&[
        "Like $X. Here: [red, green]",
        "Like $X. There are none, so I give [].",
        r#"Like $X. Here: {"words": ["a"], "count": 1}"#,
    ]);
}

#[test]
fn brackets_in_prose_are_no_answer() {
    Case::stay().takes(&[
        "It lies in [1, 30), so:\n$A",
        "$A\nIt lies in (0, 30].",
        "Lines begin with \"[\" or \"{\" here.\n$A",
        "I took row[\"town\"], as in [2].\n$A",
        "The keys [\"town\", \"days\"] go into {braces}.\n$A\nSee [the guide](x) and [3].",
        "$A\nNotes: None\nWarnings: []\nSources:\n[1]",
        "$A\n- \"days\": 4 is the length of the stay",
    ]);
    Case::new::<Words>(r#"["a", "b"]"#, "[]")
        .takes(&[
            "As a string[] it is:\n$A",
            "- [ ] ask\n- [x] done\n$A",
            "See [1].\n$A",
            "With `all = []` at first:\n$A",
        ])
        .refuses(&[
            "- [ ] ask\nWords: a, b",
            "It is a string[].",
            "I read row[\"a\"] there.",
        ]);
    Case::new::<Pages>("[7]", "[1]")
        .takes(&[
            "Nothing else.\n$A",
            "Pages: $A",
            "As [1] says, it is:\n```\n$A\n```",
        ])
        .refuses(&[
            "None, as is shown in [1].",
            "None, as in [1, 2].",
            "$X\nNo, it is $A.",
        ]);
    Case::new::<Guest>("{}", "{}").refuses(&["All that I see is `fn main() {}`."]);
}

#[test]
fn a_scalar_stands_alone_or_after_the_only_label() {
    Case::new::<Stars>("7", "2")
        .takes(&[
            "Stars: $A",
            "**Stars:** $A",
            "It has 2 flaws.\n\n$A",
            "<answer>$A</answer>",
            "1. Fine\n2. Long\n\n$A",
        ])
        .refuses(&[
            "It has 2 flaws and gets 7",
            "Error: $X",
            "I cannot rate it. Confidence: $X",
            "Flaws: $X\nStars: 7/10",
            "Flaws: $X\nStars: **$A**",
            "Flaws: $X\nStars: seven",
            "Flaws:\n$X\nStars: seven",
            "I give it $A.\nFlaws: $X",
            "$X\nNo, make that $A of ten.",
        ]);
    Case::new::<Tone>(r#""Warm""#, r#""Cold""#)
        .takes(&["Tone: $A", "$A\nIt is warm."])
        .refuses(&["Not: $X\nIt is friendly.", "Not:\n$X\nIt is warm."]);
}

#[test]
fn what_reads_as_more_of_the_answer_is_refused() {
    Case::new::<Guest>("{}", "{}").refuses(&[
        r#"{"name": "Al"}, "years": 30}"#,
        r#"{"name": "Al"} "years": 30"#,
        "{name: 'Al'}, years: 30",
        r#"{"name": "use "}" to close"}"#,
        r#"{"name": "a "} (b"}"#,
        "{\"name\": \"<a href=\"//a.example\">\"\n}",
        "{\"name\": \"the \"# Top\" line\",\n\"years\": 3}",
        "{\"name\": \"a \" // \" b\"\n}",
        r#"{"name": "a "/*" b "*/}"#,
    ]);
    Case::new::<Stays>("[]", "[]").refuses(&[
        "[$X]], $X]".replace("$X", TURIN).as_str(),
        "[{“town”: “Lima”}, $X]".replace("$X", TURIN).as_str(),
        "[Lima for a day, $X]".replace("$X", TURIN).as_str(),
    ]);
    Case::new::<Words>("[]", "[]").refuses(&[r#"["row["]"] fails", "b"]"#, r#"["a"], "b""#]);
}

#[test]
fn a_reply_that_was_cut_off_must_be_the_value_and_nothing_else() {
    let stay = Case::stay();
    stay.expect(
        &["$A", "<think>$X</think>\n$A\n"],
        true,
        Some(BERGEN.parse().unwrap()),
    )
    .expect(
        &["Like $X", "$X\nBut", "```json\n$X\n```", "<think>$X"],
        true,
        None,
    );
    Case::new::<Stays>(BERGEN, TURIN).expect(&["$A\n", "$A\n$X\n", "[$A, $X"], true, None);
    Case::new::<Pages>("12", "[1]").expect(&["$A", "$A\n"], true, None);
    Case::new::<Stars>("1", "2").expect(&["$A", "Cats: $A\nDogs: "], true, None);
}

#[test]
fn a_wrapper_is_taken_off_by_its_names() {
    let quoted = format!("{BERGEN:?}");
    Case::stay()
        .takes(&[
            r#"{"stay": $A}"#,
            r#"{"data": {"stay": $A}}"#,
            r#"<tool_call>{"name": "book", "arguments": $A}</tool_call>"#,
            r#"[{"name": "book", "parameters": $A}]"#,
            &format!(
                r#"{{"type": "function", "function": {{"name": "book", "arguments": {quoted}}}}}"#
            ),
            &format!("{}\n$A", Stay::SCHEMA),
        ])
        .refuses(&[
            r#"{"error": $X}"#,
            r#"{"example": $X}"#,
            r#"{"first": $A, "second": $X}"#,
            "[$A]",
            Stay::SCHEMA,
        ]);
    Case::new::<Words>(r#"["a"]"#, "[]")
        .takes(&[r#"{"items": $A}"#])
        .refuses(&[r#"{"warnings": $A}"#]);
    Case::new::<Stars>("7", "2")
        .takes(&[r#"{"value": $A}"#])
        .refuses(&[r#"{"status": $A}"#]);
    let stars = Extractor::<Stars>::new();
    assert!(
        stars.repair(r#"{"stars": 7}"#).is_ok() && stars.repair("It is fine.\nStars: 7").is_ok()
    );

    let mut guests = Case::new::<Guest>(r#"{"name": "Al", "years": 30}"#, "{}");
    guests.extractor = guests.extractor.drop_unknown();
    guests
        .takes(&[
            r#"{"name": "greet", "arguments": $A}"#,
            r#"{"guest": $A}"#,
            r#"{"name": "Al", "years": 30, "boss": {"name": "Cy"}}"#,
        ])
        .refuses(&[
            r#"{"name": "greet", "arguments": {"years": 30}}"#,
            r#"{"name": "greet", "data": $A}"#,
            r#"{"name": "Al", "year": 30}"#,
            r#"{"message": "nobody is named"}"#,
            Guest::SCHEMA,
        ]);
    let changes = of::<Stay>()
        .repair(&format!(r#"{{"stay": {BERGEN}}}"#))
        .unwrap()
        .changes;
    assert_eq!(
        Vec::from_iter(changes.iter().map(|it| it.kind())),
        [ChangeKind::Unwrapped]
    );
}

#[test]
fn one_object_a_line_is_a_list() {
    let list = |items: &[&str]| Some(format!("[{}]", items.join(",")).parse().unwrap());
    Case::new::<Stays>(BERGEN, TURIN)
        .expect(
            &["$A\n$X", "```jsonl\n$A\r\n\r\n$X\n```"],
            false,
            list(&[BERGEN, TURIN]),
        )
        .expect(&["$A\n$A"], false, list(&[BERGEN, BERGEN]))
        .refuses(&[
            "$X\nNo:\n$A",
            "$A\n$X\n(and 20 more)",
            "[$A, // ... the remaining ones\n]",
            "First: $A\nSecond: $A",
            "$A\n{\"town\": \"Lima\"}",
            "$A\n$X\n{\"town\": \"Li",
            "$A\n$X\n{Lima, 3}",
        ]);
    let too_many = of::<Stays>()
        .repair(&format!("{BERGEN}\n").repeat(6))
        .unwrap_err();
    assert_eq!(crate::types::brief(&too_many), ["max_items"]);
    let changes = of::<Stays>()
        .repair(&format!("{BERGEN}\n{TURIN}"))
        .unwrap()
        .changes;
    assert_eq!(
        Vec::from_iter(changes.iter().map(|it| it.kind())),
        [ChangeKind::Lines]
    );
}

#[test]
fn a_string_is_no_one_item_if_it_may_mean_none_or_several() {
    let guests = of::<Guest>();
    let likes = |text: &str| guests.repair(&format!(r#"{{"likes": {text:?}}}"#)).is_ok();
    assert!(likes("tea") && likes("[new] tea"));
    for text in [
        "null",
        "None",
        "N/A",
        "-",
        "[tea]",
        "[tea, jam]",
        "tea, jam",
        "tea and jam",
        "No likes found",
        "tea\njam",
        "[\"tea\"]\n</call>",
    ] {
        assert!(!likes(text), "{text}");
    }
}

#[test]
fn a_stream_that_shows_a_draft_does_not_end_with_it() {
    let mut stream = of::<Stay>().stream().skip_preamble();
    stream.push(format!("Perhaps {TURIN}")).unwrap();
    assert!(stream.partial().to_string() == TURIN && !stream.is_complete());
    stream.push(format!("? No.</think>{BERGEN}")).unwrap();
    assert_eq!(stream.finish().unwrap().as_str(), BERGEN);

    let mut stream = of::<Stay>().stream().skip_preamble();
    stream
        .push(format!("<think>{TURIN}</think>```json\n{BERGEN}"))
        .unwrap();
    assert!(stream.is_complete());
}
