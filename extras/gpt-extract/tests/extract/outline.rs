//! What a model is told of its type.

use futures_executor::block_on;
use gpt_extract::ask::{Ask, ClientError, Model, Reply, Request};
use gpt_extract::{Consumer, Extractor};
use gpt_runtime::Form;

use crate::types::{Order, Sheet, form};

struct Listener<'a>(&'a mut Vec<Request>, Option<Consumer>);

impl Model for Listener<'_> {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        self.0.push(request);
        Err("enough".into())
    }

    fn consumer(&self) -> Option<Consumer> {
        self.1
    }
}

fn request<T>(extractor: &Extractor<T>, consumer: Option<Consumer>, ask: Ask<'_>) -> Request {
    let mut seen = Vec::new();
    assert!(block_on(extractor.ask(Listener(&mut seen, consumer), ask)).is_err());
    seen.remove(0)
}

fn outline<T>(extractor: &Extractor<T>) -> String {
    let said = request(extractor, None, Ask::new("Go"))
        .messages
        .remove(0)
        .content;
    said.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn bounds_and_formats_are_in_words() {
    assert_eq!(
        outline(
            &Extractor::<Order>::new()
                .quotes("/note", "a")
                .unwrap()
                .optional()
        ),
        r#"{
 "customer": string (1-8 chars),
 "speed": "next_day" | "normal",
 "items": [{
  "product": string (1-10 chars),
  "count": integer (1 to 99)
 }, ...] (1-3 items),
 "note": string (max 20 chars, copied exactly from the input) | null,
 "gift"?: boolean
} | null
Write null for a field that the input does not state. If the input holds no such value at all, answer just null."#
    );
    assert_eq!(
        outline(&Extractor::<Sheet>::new()),
        r#"{
 "tags"?: [string (1-8 chars, matching the regex "^[a-z]+$"), ...] (max 3 items, all different),
 "scores"?: {[key: string (1-4 chars)]: integer (0 to 255)} (max 3 keys),
 "day"?: string (YYYY-MM-DD),
 "grid"?: [[integer (0 to 255), ...] (max 3 items), ...] (max 3 items)
}"#
    );
}

#[test]
fn a_recursive_type_is_written_once() {
    #[derive(Form)]
    #[form(root, auto, depth = 9)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Node {
        /// What it is
        /// called.
        name: String,
        parts: Vec<Node>,
    }
    assert_eq!(
        outline(&Extractor::<Node>::new()),
        r#"Node
type Node = { // Nests at most 9 deep.
 "name": string, // What it is called.
 "parts": [Node, ...]
}"#
    );
}

#[test]
fn types_that_only_have_like_names_stay_apart() {
    let schema = r##"{"$ref":"#/$defs/A1","$defs":{"A2":{"type":"object","properties":{"b":{"type":"boolean"}},
        "additionalProperties":false},"A1":{"type":"object","properties":{"a":{"$ref":"#/$defs/A2"}},"additionalProperties":false}}}"##;
    assert_eq!(
        outline(&form(schema)),
        "{\n \"a\"?: {\n  \"b\"?: boolean\n }\n}"
    );
}

#[test]
fn a_part_that_the_root_resembles_is_no_level_of_it() {
    let schema = r##"{"type":"object","properties":{"a":{"$ref":"#/$defs/P"},"b":{"$ref":"#/$defs/P"}},"additionalProperties":false,
        "$defs":{"P":{"type":"object","properties":{},"additionalProperties":false}}}"##;
    assert_eq!(
        outline(&form(schema)),
        "{\n \"a\"?: P,\n \"b\"?: P\n}\ntype P = {}"
    );
}

#[test]
fn it_is_left_out_where_the_provider_shows_the_schema() {
    let is_shown = |consumer, ask| {
        let request = request(&Extractor::<Order>::new(), consumer, ask);
        assert_eq!(request.instruction.is_some(), request.messages.len() == 1);
        request.instruction.is_none()
    };
    assert!(is_shown(None, Ask::new("Go")) && is_shown(Some(Consumer::Ollama), Ask::new("Go")));
    assert!(!is_shown(Some(Consumer::Anthropic), Ask::new("Go")));
    assert!(is_shown(
        Some(Consumer::OpenAi),
        Ask::new("Go").show_schema(true)
    ));
}
