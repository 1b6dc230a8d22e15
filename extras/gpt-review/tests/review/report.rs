use gpt_review::Consumer;
use serde_json::json;

use crate::{form, message, object, string};

#[test]
fn a_review_reads_as_a_page() {
    let review = form(&message(4, 200))
        .review()
        .only([Consumer::Anthropic, Consumer::Ollama]);
    let expected = r#"root: object
  content: list 0..=8 of Node1
Node1: any of
  - object
    type: "text"
    text: string 0..=200
  - object
    type: "span"
    content: list 0..=8 of Node2
Node2: like Node1, with Node3 for Node2
Node3: like Node1, with Node4 for Node2
Node4: object
  type: "text"
  text: string 0..=200

form size: 1.5 kB
depth: 9
largest body: 942.1 kB, or 5.0 MB with escapes
unbounded or open: nothing

anthropic: fails
  fails: answers 400 to a string's length bounds (doc)
    at: /content/*/text
    fix: send a view, which has this in its descriptions (`gptform view`)
  fails: answers 400 to `maxItems` (doc)
    at: /content, /content/*/content
    fix: send a view, which has this in its descriptions (`gptform view`)
ollama: ok
"#;
    assert_eq!(review.to_string(), expected);
}

#[test]
fn the_largest_body_is_as_large_as_said() {
    let schema = object(json!({
        "list": {"type": "array", "maxItems": 2, "items": {"anyOf": [string(3), {"type": "null"}]}},
        "n": {"type": "integer", "minimum": -100, "maximum": 5},
        "map": {"type": "object", "maxProperties": 1, "propertyNames": string(2), "additionalProperties": {"type": "boolean"}},
    }));
    let form = form(&schema);
    let largest = form.review().largest_body.unwrap();
    for (fill, size) in [("x", largest.plain), ("\0", largest.escaped)] {
        let body = json!({"list": [fill.repeat(3), fill.repeat(3)], "n": -100, "map": {fill.repeat(2): false}});
        assert_eq!(form.check(&body), Ok(()));
        assert_eq!(body.to_string().len() as u128, size);
    }
}

#[test]
fn all_that_is_unbounded_or_open_is_listed() {
    let review = form(&json!({"type": "object", "properties": {
        "text": {"type": "string"},
        "n": {"type": "integer", "minimum": 0},
        "free": {},
        "replies": {"type": "array", "items": {"$ref": "#"}},
        "typo": {"type": "null", "maxLenght": 3},
        "short": {"type": "string", "pattern": "^[a-z]{1,3}$"},
    }}))
    .review();
    let listed: Vec<_> = review
        .exposures
        .iter()
        .map(|it| format!("{}: {}", it.path, it.what))
        .collect();
    let expected = [
        "root: an open object, which takes fields that it does not list",
        "/text: a string of any length",
        "/n: a number with no maximum",
        "/free: any value at all",
        "/replies: a list of any length",
        r#"/typo: the unknown keyword "maxLenght", which a validator may skip"#,
        "/replies/*: recursion to any depth",
    ];
    assert_eq!(listed, expected);
    assert_eq!((review.depth, review.largest_body), (None, None));
}

#[test]
fn a_member_s_name_cannot_forge_a_line() {
    let text = form(&object(json!({"a\nollama: ok\x1b[2J": string(5000)})))
        .review()
        .to_string();
    assert!(
        !text.contains("\nollama: ok") && !text.contains('\x1b'),
        "{text}"
    );
}

#[test]
fn what_is_unknown_is_named_where_it_stands() {
    let odd = json!({"type": "string", "maxLenght": 3, "x-note": 1, "format": "phone"});
    let review = form(&object(json!({"odd": odd}))).review();
    let text = review.only([Consumer::Claude]).to_string();
    for words in [
        "at: /odd (\"maxLenght\"), /odd (\"x-note\")\n    fix: correct that keyword's spelling",
        "at: /odd (\"phone\")\n",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn an_outline_has_every_factor_and_count() {
    let mut schema = object(json!({
        "price": {"type": "number", "minimum": 0, "multipleOf": 0.01},
        "pack": {"type": "integer", "multipleOf": 6},
    }));
    schema["minProperties"] = 1.into();
    let expected = "root: object of 1.. fields
  price: number 0.. in steps of 0.01
  pack: integer in steps of 6
";
    assert_eq!(form(&schema).review().outline, expected);
}

#[test]
fn what_the_branches_of_a_union_share_is_said_once() {
    let branch = |name: &str| {
        object(json!({"op": {"const": name}, "text": {"type": "string", "x-note": 1}}))
    };
    let review = form(&json!({"anyOf": [branch("add"), branch("cut")]})).review();
    let listed = Vec::from_iter(review.exposures.iter().map(|it| it.what.as_str()));
    let unknown = r#"the unknown keyword "x-note", which a validator may skip"#;
    assert_eq!(listed, ["a string of any length", unknown]);
}
