//! The four representations of enums, with every kind of variant, and inside each other.

use std::collections::BTreeMap;

roots!(
    Units,
    External,
    Internal,
    Adjacent,
    Untagged,
    Overlapping,
    Layered
);

forms! {
    #[form(root)]
    #[serde(rename_all = "kebab-case")]
    enum Units {
        /// Documented.
        Low,
        Lower,
        HTTPServer2,
        #[serde(rename = "")]
        Blank,
        #[serde(rename = "\"é\"\t🦀")]
        Escaped,
        #[serde(skip)]
        _Hidden,
    }

    struct Point { x: i8, y: i8 }

    struct Nothing;

    #[form(root)]
    #[serde(rename_all = "snake_case", rename_all_fields = "UPPERCASE")]
    enum External {
        Unit,
        Newtype(Point),
        OtherUnit,
        Null(()),
        Tuple(u8, #[form(len = ..=2)] String),
        NoItems(),
        Struct { n: u8, #[serde(default)] flag: bool },
        #[serde(rename_all = "PascalCase")]
        Renamed { long_name: u8 },
        NoMembers {},
    }

    #[form(root)]
    #[serde(tag = "op")]
    enum Internal {
        Stop,
        Go { n: u8 },
        Gone { #[form(len = ..=3)] n: String, op2: Option<Units> },
        /// The look-ahead must not take this member's `op` for the tag.
        Nest { #[form(items = ..=2)] inner: Vec<Shadow>, #[form(len = ..=12, pattern = r#"^(\\|"op":"Go"|[}\]])*$"#)] text: String },
        Move(Point),
        Boxed(Box<Point>),
        Nothing(Nothing),
        Sub(Sub),
        Pack(Adjacent),
        Flat { n: u8, #[serde(flatten)] sub: Sub },
        NoMembers {},
    }

    #[serde(tag = "op")]
    enum Shadow { Stop, Go { flag: bool } }

    #[serde(tag = "é\"")]
    enum Sub { A, B { b: bool } }

    #[form(root)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Unit,
        Null(()),
        Maybe(Option<u8>),
        Text(#[form(len = 1..=3)] String),
        Tuple(u8, bool),
        Struct { t: u8, c: bool },
        Inner(Shadow),
    }

    #[form(root)]
    #[serde(untagged)]
    enum Untagged {
        Null,
        Flag(bool),
        Small(u8),
        Float(#[form(range = -1000.0..=1000.0)] f64),
        Word(Units),
        Text(#[form(len = 2..=4)] String),
        Pair(u8, bool),
        List(#[form(items = ..=3)] Vec<u8>),
        Point(Point),
        Tagged(Shadow),
        Map(#[form(items = ..=2, keys(len = ..=1))] BTreeMap<String, bool>),
    }

    /// Branches that fail late, after they have read much of the body.
    #[form(root)]
    #[serde(untagged)]
    enum Overlapping {
        Id { id: u8 },
        Both { id: u8, force: bool },
        Wider { id: u16, #[form(items = ..=2, unique)] force: Vec<u8> },
        Repeats { id: u16, #[form(items = ..=3)] force: Vec<u8> },
        Inner { id: Untagged, #[serde(flatten)] sub: Sub },
    }

    #[form(root)]
    struct Layered {
        #[form(items = ..=2)]
        list: Vec<Option<Internal>>,
        #[form(items = ..=2)]
        map: BTreeMap<char, Overlapping>,
        pair: (External, Adjacent),
    }
}
