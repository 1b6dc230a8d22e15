//! What `auto` publishes, and what it takes from schemars.

use std::collections::HashMap;

use gpt_runtime::{Form, Root, Rule};
use serde_json::{Value, json};

use crate::forms;

fn form<T: Root>() -> Value {
    serde_json::from_str(T::SCHEMA).unwrap()
}

#[test]
fn the_fallbacks_are_those_in_the_reference() {
    type Table = HashMap<String, Vec<f64>>;
    forms! { #[form(root, auto)] struct Any { table: Table, narrow: f32, count: u64 } }

    let text = json!({"type": "string", "maxLength": 16_777_216});
    let float = |max: f64| json!({"type": "number", "minimum": -max, "maximum": max});
    assert_eq!(
        form::<Any>()["properties"],
        json!({
            "table": {
                "type": "object",
                "propertyNames": text,
                "additionalProperties": {"type": "array", "items": float(f64::MAX), "maxItems": 1_048_576},
                "maxProperties": 1_048_576,
            },
            "narrow": float(3.4028235e38),
            "count": {"type": "integer", "minimum": 0, "maximum": 9_007_199_254_740_991_u64},
        })
    );
}

#[test]
fn the_fallbacks_are_enforced_at_their_ends() {
    forms! {
        #[form(root, auto)] struct File(String);
        #[form(root, auto)] struct Narrow(f32);
        #[form(root, auto)] struct Free(Value);
        #[form(root, auto)] struct Node { children: Option<Vec<Self>> }
    }
    let text = |len| format!("\"{}\"", "a".repeat(len));
    assert!(File::check(&text(1 << 24)).is_ok() && File::check(&text((1 << 24) + 1)).is_err());
    assert_eq!(Narrow::decode("3.4028235e38"), Ok(Narrow(f32::MAX)));
    assert!(Narrow::check("3.4028236e38").is_err());

    let lists = |levels: usize| "[".repeat(levels) + "1" + &"]".repeat(levels);
    assert!(Free::check(&lists(15)).is_ok() && Free::check(&lists(16)).is_err());
    assert_eq!(
        Free::decode("[18446744073709551615, 1e300]"),
        Ok(Free(json!([u64::MAX, 1e300])))
    );

    let nodes =
        |levels: usize| r#"{"children":["#.repeat(levels - 1) + "{}" + &"]}".repeat(levels - 1);
    assert!(Node::check(&nodes(16)).is_ok());
    assert_eq!(
        *Node::check(&nodes(17)).unwrap_err().rule(),
        Rule::Depth { limit: 16 }
    );
}

#[test]
fn every_free_form_value_of_a_type_shares_its_definitions() {
    forms! { #[form(root, auto)] struct Two { a: Value, #[form(items = ..=3)] b: Vec<Value> } }
    assert_eq!(form::<Two>()["$defs"].as_object().unwrap().len(), 16);
}

#[test]
fn an_option_may_be_absent_or_null() {
    type Maybe = Option<u8>;
    forms! { #[form(root, auto)] struct Room { floor: Maybe, view: Box<Option<bool>>, beds: u8 } }

    let empty = Ok(Room {
        floor: None,
        view: Box::new(None),
        beds: 1,
    });
    assert_eq!(Room::decode(r#"{"beds":1}"#), empty);
    assert_eq!(
        Room::decode(r#"{"beds":1,"floor":null,"view":null}"#),
        empty
    );
    assert_eq!(form::<Room>()["required"], json!(["beds"]));
    assert_eq!(
        Room::check("{}").unwrap_err().reason().to_string(),
        r#"missing field "beds""#
    );
}

#[test]
#[expect(dead_code, reason = "only the form is looked at")]
fn schemars_words_are_honoured_and_ours_come_first() {
    const MOST: usize = 8;

    /// Replaced.
    #[derive(Form)]
    #[form(root, auto)]
    #[schemars(inline, description = "A \"search\".")]
    struct Search {
        #[schemars(description = concat!("At most ", 40), length(min = 1, max = 40), pattern("^[a-z ]+$"))]
        query: String,
        #[schemars(length(max = MOST), inner(range(min = 1, max = "9")))]
        pages: Vec<u8>,
        #[schemars(email, title = "Lost")]
        #[form(ignore(title))]
        to: String,
        #[form(description = "Ours.", len = ..=2)]
        #[schemars(description = "Theirs.", length(min = 1, max = 5))]
        both: String,
    }
    let form = form::<Search>();
    assert_eq!(form["description"], "A \"search\".");
    let members = &form["properties"];
    assert_eq!(
        members["query"],
        json!({"description": "At most 40", "type": "string", "minLength": 1, "maxLength": 40, "pattern": "^[a-z ]+$"})
    );
    assert_eq!(
        members["pages"],
        json!({"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 9}, "maxItems": 8})
    );
    assert_eq!(
        (&members["to"]["format"], &members["to"]["maxLength"]),
        (&json!("email"), &json!(254))
    );
    assert_eq!(
        members["both"],
        json!({"description": "Ours.", "type": "string", "minLength": 1, "maxLength": 2})
    );
}

#[test]
fn a_default_is_told_where_the_compiler_knows_it() {
    fn ten() -> u8 {
        10
    }
    forms! {
        #[derive(Default)]
        #[serde(rename_all = "lowercase")]
        enum Order { Name, #[default] Date }

        #[form(root, auto)]
        struct List {
            /// Hidden files too.
            #[serde(default)] all: bool,
            #[serde(default)] order: Order,
            #[serde(default)] only: Vec<String>,
            #[serde(default = "ten")] limit: u8,
        }
    }
    let told = |name: &str| form::<List>()["properties"][name]["description"].clone();
    assert_eq!(told("all"), "Hidden files too.\n\nDefault: false");
    assert_eq!(told("order"), r#"Default: "date""#);
    assert_eq!(told("only"), "Default: []");
    assert_eq!(told("limit"), Value::Null);
    assert_eq!(List::decode("{}").unwrap().limit, 10);
}
