//! Every attribute and type: what is accepted, and what it decodes to.

#![expect(dead_code, reason = "most fields are only printed")]

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use gpt_runtime::{Checked, DecodeOwned, Form, Root, Rule};
use serde_json::{Value, json};

/// `body` decodes to `shown`, and is rejected with any one of `faults` put at its pointer.
#[track_caller]
fn holds<T: Root + DecodeOwned + Debug>(body: Value, shown: &str, faults: &[(&str, Value)]) {
    T::check(&body.to_string()).unwrap();
    let value = T::decode(&body.to_string()).unwrap();
    assert_eq!(format!("{value:?}"), shown);
    for (pointer, fault) in faults {
        let mut broken = body.clone();
        *broken.pointer_mut(pointer).unwrap() = fault.clone();
        let broken = broken.to_string();
        assert!(T::check(&broken).is_err(), "{broken}");
        assert!(T::decode(&broken).is_err(), "{broken}");
    }
}

#[test]
fn a_form_keeps_its_bytes() {
    /// A review.
    #[derive(Form)]
    #[form(root)]
    struct Review {
        /// What you thought.
        #[form(len = 1..=280)]
        text: String,
        #[form(range = 1..=5)]
        stars: u8,
    }
    const FORM: &str = Review::SCHEMA;
    assert_eq!(
        FORM,
        r#"{"description":"A review.","type":"object","properties":{"text":{"description":"What you thought.","type":"string","minLength":1,"maxLength":280},"stars":{"type":"integer","minimum":1,"maximum":5}},"required":["text","stars"],"additionalProperties":false}"#
    );
}

#[test]
fn bounds() {
    const MOST: usize = 2;
    #[derive(Debug, Form)]
    #[form(root)]
    struct Bounds(
        #[form(len = 1..3)] String,
        #[form(items = ..=MOST, range = -1..=1)] Vec<i8>,
        #[form(range = 0.0..=1.0, exclusive_min, exclusive_max)] f64,
        #[form(multiple_of = 5)] u32,
        #[form(len = ..=4, pattern = "^[a-z]+$")] String,
        #[form(len = ..=30, format = "email")] String,
        #[form(items = ..=2, unique)] Vec<bool>,
        #[form(items = 1..=1, each(items = 2..=2), range = 0.0..=9.0)] Vec<Vec<f32>>,
        #[form(items = ..=1, keys(len = 1..=1), range = ..=9)] BTreeMap<String, u8>,
        #[form(len = ..=3, items = ..=1, depth = 2)] Value,
    );
    holds::<Bounds>(
        json!(["é😀", [-1, 1], 0.5, 10.0, "ab", "a@b.example", [true, false], [[1, 2.5]], {"k": 9}, ["x"]]),
        r#"Bounds("é😀", [-1, 1], 0.5, 10, "ab", "a@b.example", [true, false], [[1.0, 2.5]], {"k": 9}, Array [String("x")])"#,
        &[
            ("/0", json!("")),
            ("/0", json!("abc")),
            ("/1", json!([0, 0, 0])),
            ("/1/0", json!(-2)),
            ("/2", json!(0)),
            ("/2", json!(1)),
            ("/3", json!(11)),
            ("/4", json!("A")),
            ("/5", json!("nobody")),
            ("/6/1", json!(true)),
            ("/7/0", json!([1])),
            ("/8", json!({"kk": 1})),
            ("/8/k", json!(10)),
            ("/9", json!([[[[1]]]])),
        ],
    );
}

#[test]
fn members() {
    fn seven() -> u8 {
        7
    }
    #[derive(Debug, Form)]
    struct Place {
        floor: u8,
    }
    #[derive(Debug, Form, serde::Serialize)]
    #[serde(transparent)]
    struct Id {
        number: u8,
    }
    #[derive(Debug, Default, Form)]
    #[serde(default, rename = "Switches")]
    struct Flags {
        on: bool,
    }
    #[derive(Debug, Form)]
    #[form(root)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Room {
        room_id: Id,
        #[form(rename = "n")]
        number: Option<u8>,
        #[serde(rename(deserialize = "in"))]
        flags: Flags,
        #[form(optional)]
        a: Option<u8>,
        #[serde(default)]
        b: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        c: Option<u8>,
        #[serde(default = "seven")]
        d: u8,
        #[serde(skip)]
        e: u8,
        #[serde(skip_deserializing)]
        f: u8,
        #[serde(flatten)]
        place: Place,
    }
    holds::<Room>(
        json!({"floor": 2, "roomId": 1, "n": null, "in": {}, "a": 1, "b": null}),
        "Room { room_id: Id { number: 1 }, number: None, flags: Flags { on: false }, a: Some(1), \
         b: None, c: None, d: 7, e: 0, f: 0, place: Place { floor: 2 } }",
        &[
            ("/a", json!(null)),
            ("/in", json!({"off": true})),
            ("", json!({"floor": 2, "roomId": 1, "in": {}})),
            (
                "",
                json!({"floor": 2, "roomId": 1, "n": 1, "in": {}, "e": 1}),
            ),
        ],
    );
}

#[test]
fn enums() {
    #[derive(Debug, Form)]
    #[serde(rename_all = "kebab-case", rename_all_fields = "UPPERCASE")]
    enum External {
        FullStop,
        Go {
            steps: u8,
        },
        #[serde(skip)]
        Hidden,
    }
    #[derive(Debug, Form)]
    #[serde(tag = "op")]
    enum Internal {
        #[serde(rename = "go", rename_all = "PascalCase")]
        Go {
            steps: u8,
        },
        Stop,
    }
    #[derive(Debug, Form)]
    #[form(tag = "op", content = "with")]
    enum Adjacent {
        Go(u8, u8),
        Stop,
    }
    #[derive(Debug, Form)]
    #[serde(untagged)]
    enum Untagged {
        Small(u8),
        Large(u32),
    }
    #[derive(Debug, Form)]
    enum Status {
        #[form(value = 404)]
        Missing,
        #[form(value = true)]
        Fine,
    }
    #[derive(Debug, Form)]
    #[form(root)]
    struct All(
        [External; 2],
        Internal,
        Adjacent,
        [Untagged; 2],
        [Status; 2],
    );
    holds::<All>(
        json!([["full-stop", {"go": {"STEPS": 1}}], {"Steps": 2, "op": "go"}, {"op": "Go", "with": [3, 4]}, [5, 600], [404, true]]),
        "All([FullStop, Go { steps: 1 }], Go { steps: 2 }, Go(3, 4), [Small(5), Large(600)], [Missing, Fine])",
        &[
            ("/0/0", json!("hidden")),
            ("/1/op", json!("Stop")),
            ("/2/with", json!([3])),
            ("/3/0", json!(-1)),
            ("/4/0", json!(200)),
        ],
    );
}

#[test]
fn recursion_generics_and_conversions() {
    mod renamed {
        pub use gpt_runtime as forms;
    }
    #[derive(Debug, Form)]
    #[form(depth = 2)]
    struct Chain(Option<Box<Chain>>, bool);
    #[derive(Debug, Form)]
    struct Page<T> {
        #[form(items = ..=1)]
        items: Vec<T>,
    }
    #[derive(Debug, Form)]
    #[form(from = "u64", range = 1..=60)]
    struct Wait(std::time::Duration);
    impl From<u64> for Wait {
        fn from(seconds: u64) -> Self {
            Self(std::time::Duration::from_secs(seconds))
        }
    }
    #[derive(Debug, Form)]
    #[form(root, crate = renamed::forms)]
    struct All(Chain, Page<Wait>, Page<bool>);
    holds::<All>(
        json!([[[null, true], false], {"items": [60]}, {"items": [true]}]),
        "All(Chain(Some(Chain(None, true)), false), Page { items: [Wait(60s)] }, Page { items: [true] })",
        &[("/0/0/0", json!([null, true])), ("/1/items/0", json!(61))],
    );
}

#[test]
fn standard_types() {
    #[derive(Debug, Form)]
    #[form(root)]
    struct All(
        (bool, (), char, NonZero<u8>),
        (u16, u64, u128, usize, i16, i32, i64, i128, isize),
        #[form(len = ..=1)] (Box<str>, Rc<str>, Arc<str>),
        (Box<u8>, Rc<u8>, Arc<u8>),
        #[form(items = ..=1)] VecDeque<u8>,
        #[form(items = ..=1)] Box<[u8]>,
        #[form(items = ..=2)] BTreeSet<u8>,
        #[form(items = ..=2)] HashSet<u8>,
        #[form(items = ..=1, keys(len = ..=1))] HashMap<String, u8>,
        (IpAddr, Ipv4Addr, Ipv6Addr),
        #[form(len = ..=1)] (std::path::PathBuf, std::time::Duration),
    );
    holds::<All>(
        json!([[true, null, "c", 1], [1, 2, 3, 4, -5, -6, -7, -8, -9], ["a", "b", "c"], [1, 2, 3], [1], [2], [4, 3], [5], {"k": 6}, ["::1", "127.0.0.1", "::2"], ["p", {"secs": 1, "nanos": 0}]]),
        r#"All((true, (), 'c', 1), (1, 2, 3, 4, -5, -6, -7, -8, -9), ("a", "b", "c"), (1, 2, 3), [1], [2], {3, 4}, {5}, {"k": 6}, (::1, 127.0.0.1, ::2), ("p", 1s))"#,
        &[
            ("/0/2", json!("cc")),
            ("/0/3", json!(0)),
            ("/1/1", json!(1_u64 << 53)),
            ("/6", json!([1, 1])),
            ("/9/1", json!("::1")),
        ],
    );
}

#[test]
fn other_crates_types() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
    use jiff::{Timestamp, civil};
    #[derive(Debug, Form)]
    #[form(root)]
    struct All(
        uuid::Uuid,
        (Timestamp, civil::Date, civil::Time, civil::DateTime),
        (DateTime<Utc>, DateTime<FixedOffset>),
        (NaiveDate, NaiveTime, NaiveDateTime),
        #[form(items = ..=2, keys(len = ..=1))] indexmap::IndexMap<String, u8>,
        #[form(items = ..=2)] indexmap::IndexSet<u8>,
        #[form(len = ..=1)] compact_str::CompactString,
        #[form(items = ..=2)] smallvec::SmallVec<[u8; 2]>,
        rust_decimal::Decimal,
    );
    let (id, at) = (
        "67e55044-10b1-426f-9247-bb680e5fe0c8",
        "2030-01-31T10:00:00",
    );
    let (day, time, east) = ("2030-01-31", "10:00:00", format!("{at}+01:00"));
    let utc = "2030-01-31T09:00:00Z";
    holds::<All>(
        json!([id, [east, day, time, at], [east, east], [day, time, at], {"b": 1, "a": 2}, [2, 1], "s", [1], "1.5"]),
        &format!(
            r#"All({id}, ({utc}, {day}, {time}, {at}), ({utc}, {east}), ({day}, {time}, {at}), {{"b": 1, "a": 2}}, {{2, 1}}, "s", [1], 1.5)"#
        ),
        &[
            ("/0", json!("67e55044")),
            ("/1/0", json!(at)),
            ("/3/0", json!("2030-02-30")),
        ],
    );

    #[derive(Form)]
    #[form(root)]
    struct Link(#[form(len = ..=20)] url::Url);
    assert_eq!(
        Link::decode(r#""https://a.example/b""#).unwrap().0.path(),
        "/b"
    );
}

#[test]
fn a_value_borrows_from_its_body() {
    #[derive(Form)]
    #[form(root)]
    struct Line<'a>(#[form(len = ..=9)] Cow<'a, str>);
    assert!(matches!(
        Line::decode(br#""plain""#),
        Ok(Line(Cow::Borrowed("plain")))
    ));
    assert_eq!(Line::decode(r#""a\nb""#).unwrap().0, "a\nb");
}

#[test]
fn serde_and_schemars_follow_the_form() {
    #[derive(Form)]
    #[form(root, auto(len = ..=5, items = ..=1), schemars, deserialize)]
    struct Booking {
        guest: String,
        #[schemars(description = "How long.", range(min = 1, max = 14))]
        nights: Option<u8>,
    }
    let schema = schemars::schema_for!(Booking).to_value();
    assert_eq!(schema["properties"]["guest"]["maxLength"], 5);
    let read = serde_json::from_value::<Booking>;
    assert_eq!(read(json!({"guest": "Ada"})).unwrap().nights, None);
    assert!(read(json!({"guest": "Ada", "nights": 200})).is_err());

    #[derive(serde::Deserialize, schemars::JsonSchema, Form)]
    #[form(root, auto)]
    struct Search {
        guest: Option<String>,
    }
    let read = serde_json::from_value::<Checked<Search>>;
    let Checked(search) = read(json!({})).unwrap();
    assert!(search.guest.is_none() && read(json!({"host": 1})).is_err());
}

#[test]
fn rules_beyond_the_form() {
    fn even(number: &u8) -> Result<(), &'static str> {
        number.is_multiple_of(2).then_some(()).ok_or("odd")
    }
    #[derive(Debug, Form)]
    #[form(root, auto, description = "Where to connect.")]
    struct Connect {
        #[serde(alias = "addr")]
        #[form(ignore(alias), as = "String", len = ..=47)]
        address: std::net::SocketAddr,
        #[form(try_from = "u16")]
        hops: u8,
        #[form(validate = even)]
        lanes: u8,
    }
    let body = |address, hops, lanes| json!({"address": address, "hops": hops, "lanes": lanes});
    let shown = "Connect { address: 192.0.2.1:80, hops: 1, lanes: 2 }";
    holds::<Connect>(body("192.0.2.1:80", 1, 2), shown, &[]);
    for refused in [
        body("home", 1, 2),
        body("192.0.2.1:80", 256, 2),
        body("192.0.2.1:80", 1, 3),
    ] {
        Connect::check(&refused.to_string()).unwrap();
        let rejection = Connect::decode(&refused.to_string()).unwrap_err();
        assert!(matches!(rejection.rule(), Rule::Custom));
        assert!(
            rejection
                .to_string()
                .ends_with(&rejection.reason().to_string())
        );
    }
}
