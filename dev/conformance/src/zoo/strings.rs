//! Strings: their owners, lengths, patterns and formats.

use std::{
    borrow::Cow,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    rc::Rc,
    sync::Arc,
};

use compact_str::CompactString;

roots!(Text, Owner<'_>, Length, Pattern, Address, Id, Jiff, Chrono);

const MAX_NAME: u8 = 17;

forms! {
    #[form(root)]
    struct Text(#[form(len = ..=70)] String);

    #[form(root)]
    enum Owner<'a> {
        Cow(#[form(len = 1..=20)] Cow<'a, str>),
        Static(#[form(len = 1..=20)] Option<Cow<'a, str>>),
        Box(#[form(len = 1..=20)] Box<str>),
        Rc(#[form(len = 1..=20)] Rc<str>),
        Arc(#[form(len = 1..=20)] Arc<str>),
        Shared(#[form(len = 1..=20)] Arc<String>),
        Compact(#[form(len = 1..=30)] CompactString),
    }

    #[form(root)]
    enum Length {
        Empty(#[form(len = ..=0)] String),
        Two(#[form(len = ..=2)] String),
        Exact(#[form(len = 16..=16)] String),
        HalfOpen(#[form(len = 3..33)] String),
        Constant(#[form(len = 5..=MAX_NAME)] String),
        Long(#[form(len = 60..=130)] String),
    }

    #[form(root)]
    enum Pattern {
        Short(#[form(len = ..=3, pattern = "^[a-z]+$")] String),
        Unanchored(#[form(len = ..=9, pattern = r"\d{2}")] String),
        Word(#[form(len = ..=9, pattern = r"^\w\W?$")] String),
        Space(#[form(len = ..=9, pattern = r"^\S\s\D$")] String),
        Class(#[form(len = ..=9, pattern = r"^[\d\s][^\w]$")] String),
        Either(#[form(len = ..=9, pattern = "^a|b$")] String),
        Quoted(#[form(len = ..=9, pattern = r#"^"\\/\t$"#)] String),
        Unicode(#[form(len = 1..=4, pattern = "^[é-日🦀]*$")] String),
        Listed(#[form(items = ..=2, len = ..=4, pattern = "^x[0-9]?$")] Vec<Option<String>>),
    }

    #[form(root)]
    enum Address { V4(Ipv4Addr), V6(Ipv6Addr), Any(IpAddr) }

    #[form(root)]
    struct Id(uuid::Uuid);

    #[form(root)]
    enum Jiff {
        Timestamp(jiff::Timestamp),
        Date(jiff::civil::Date),
        Time(jiff::civil::Time),
        DateTime(jiff::civil::DateTime),
    }

    #[form(root)]
    enum Chrono {
        Utc(chrono::DateTime<chrono::Utc>),
        Fixed(chrono::DateTime<chrono::FixedOffset>),
        Date(chrono::NaiveDate),
        Time(chrono::NaiveTime),
        DateTime(chrono::NaiveDateTime),
    }
}
