//! Structs: names, absent members, merged members, wrappers and generics.

use std::borrow::Cow;

roots!(
    Empty,
    Pair,
    Names,
    Absent,
    Defaults,
    Flat,
    Wrappers,
    Generic<'_>,
    Many,
    Documented
);

fn seven() -> u8 {
    7
}

forms! {
    #[form(root)]
    struct Empty {}

    #[form(root)]
    struct Pair(u8, #[form(len = ..=2)] String, #[serde(skip)] (), Option<bool>);

    /// Names that are prefixes of each other, that need escapes, or that straddle a machine word.
    #[form(root)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Names {
        a: bool,
        ab: bool,
        r#type: bool,
        seven_77: bool,
        a_name_of_more_than_thirty_two_bytes_in_all_1: bool,
        a_name_of_more_than_thirty_two_bytes_in_all_2: bool,
        #[serde(rename = "")]
        blank: bool,
        #[serde(rename = "\"\\/~\n\u{1}")]
        escaped: bool,
        #[serde(rename = "\\u0061")]
        backslash: bool,
        #[serde(rename = "é日🦀")]
        wide: bool,
        #[serde(rename = "$ref")]
        keyword: bool,
        #[cfg(any())]
        absent: bool,
    }

    #[form(root)]
    struct Absent {
        required: Option<u8>,
        #[form(optional)]
        optional: Option<u8>,
        #[serde(default)]
        either: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        omitted: Option<u8>,
        #[serde(default = "seven")]
        path: u8,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[form(items = ..=2)]
        list: Vec<bool>,
        #[serde(skip)]
        _cache: std::time::Duration,
    }

    #[derive(Default)]
    #[form(root)]
    #[serde(default)]
    struct Defaults {
        count: u8,
        #[form(len = 1..=3)]
        name: String,
        flag: Option<bool>,
    }

    struct Point { x: i8, #[serde(default)] y: i8 }

    struct Placed { #[serde(flatten)] at: Point, z: i8 }

    #[serde(tag = "op")]
    enum Act { Go { n: u8 }, Stop, Move(Point) }

    #[serde(tag = "t", content = "c")]
    enum Note { None, Flag(bool), Pair(u8, u8), Fields { n: u8 } }

    #[serde(tag = "unit")]
    enum Size { Px { px: u8 }, Auto }

    #[form(root)]
    enum Flat {
        Struct { id: u8, #[serde(flatten)] at: Point, last: bool },
        Twice { #[serde(flatten)] placed: Placed, #[serde(flatten)] empty: Empty },
        Boxed { #[serde(flatten)] at: Box<Point> },
        Defaults { id: u8, #[serde(flatten)] rest: Defaults },
        Internal { id: u8, #[serde(flatten)] act: Act },
        Adjacent { #[serde(flatten)] note: Note, id: u8 },
        Product { #[serde(flatten)] act: Act, id: u8, #[serde(flatten)] size: Size },
    }

    #[serde(transparent)]
    struct Label { #[form(len = 1..=3)] text: String, #[serde(skip)] _hash: u64 }

    #[serde(transparent)]
    struct Spot(Point);

    #[serde(from = "Point")]
    struct Converted { x: i64, y: i64 }

    #[serde(tag = "kind", rename = "marker")]
    struct Marked { n: u8 }

    #[form(root)]
    enum Wrappers {
        Label(Label),
        Spot(Spot),
        Converted(Converted),
        Marked(Marked),
        Merged { #[serde(flatten)] spot: Spot, n: u8 },
    }

    struct Page<T> { #[form(items = ..=2)] rows: Vec<T>, next: Option<T> }

    enum Either<L, R> where L: Sized { Left(L), Right { value: R } }

    struct Quote<'a>(#[form(len = ..=3)] Cow<'a, str>);

    struct With<T> { id: u8, #[serde(flatten)] rest: T }

    #[form(root)]
    enum Generic<'a> {
        Bytes(Page<u8>),
        Flags(Page<bool>),
        Quotes(Page<Quote<'a>>),
        Pages(Page<Either<Page<u8>, Label>>),
        With(With<Point>, With<Act>),
    }

    /// A "quoted" description,
    /// of two lines \ with é.
    #[form(root)]
    struct Documented {
        /// Beside a reference.
        from: Point,
        to: Point,
        /// Beside a union.
        act: Option<Act>,
    }
}

impl From<Point> for Converted {
    fn from(Point { x, y }: Point) -> Self {
        Self {
            x: x.into(),
            y: y.into(),
        }
    }
}

macro_rules! many {
    ($($name:ident)*) => {
        /// More members than one machine word has bits.
        #[derive(gpt_runtime::Form, serde::Serialize)]
        #[form(root)]
        struct Many { $($name: bool,)* #[serde(default)] last: bool }
    };
}

many! {
    a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1
    d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 g0 g1 g2 g3
    g4 g5
}
