//! The patterns that stand for other crates' types. They need no feature, since a form that is known only
//! as text can have any of them.

use crate::limits::Count;
use crate::shape::Format;

/// The days of the Gregorian calendar, in the years that `$year` matches.
macro_rules! date {
    ($year:literal) => {
        concat!(
            "(",
            $year,
            "-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
            "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)"
        )
    };
}

macro_rules! time {
    () => {
        "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,9})?"
    };
}

pub(super) const DATE: Format = Format {
    keywords: concat!(
        r#""format":"date","pattern":"^"#,
        date!("[0-9]{4}"),
        r#"$""#
    ),
    len: Count::exactly(10),
    expected: "a date, such as 2026-03-14",
};

pub(super) const TIME: Format = Format {
    keywords: concat!(r#""pattern":"^"#, time!(), r#"$""#),
    len: Count { min: 8, max: 18 },
    expected: "a time with no offset, such as 09:30:00",
};

pub(super) const LOCAL: Format = Format {
    keywords: concat!(
        r#""pattern":"^"#,
        date!("[0-9]{4}"),
        "[Tt]",
        time!(),
        r#"$""#
    ),
    len: Count { min: 19, max: 29 },
    expected: "a date and time with no offset, such as 2026-03-14T09:30:00",
};

/// It ends with the year 9998, because a timestamp cannot hold all of 9999.
pub(super) const INSTANT: Format = Format {
    keywords: concat!(
        r#""format":"date-time","pattern":"^"#,
        date!("([0-8][0-9]{3}|9[0-8][0-9]{2}|99[0-8][0-9]|999[0-8])"),
        "[Tt]",
        time!(),
        r#"([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$""#
    ),
    len: Count { min: 20, max: 35 },
    expected: "a date and time with an offset, such as 2026-03-14T09:30:00Z",
};

pub(super) const DECIMAL: Format = Format {
    keywords: r#""pattern":"^[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]+)?$""#,
    len: Count { min: 1, max: 64 },
    expected: "a decimal number, such as 19.99",
};

/// Of a UUID's spellings, only the hyphenated one has this length.
pub(super) const UUID: Format = Format {
    keywords: r#""format":"uuid","pattern":"^[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}$""#,
    len: Count::exactly(36),
    expected: "a UUID with hyphens, such as 67e55044-10b1-426f-9247-bb680e5fe0c8",
};

/// What `pattern` stands for, with an example, if it is one of these.
pub fn pattern_in_words(pattern: &str) -> Option<&'static str> {
    let has_it = |format: &Format| {
        let own = format.keywords.split_once(r#""pattern":""#);
        own.and_then(|(_, own)| own.strip_suffix('"')) == Some(pattern)
    };
    let formats = [DATE, TIME, LOCAL, INSTANT, DECIMAL, UUID];
    formats.into_iter().find(has_it).map(|it| it.expected)
}
