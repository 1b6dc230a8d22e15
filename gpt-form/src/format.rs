//! The string formats of JSON Schema 2020-12, each as a pattern that means the same in ECMA-262 and
//! to the regex crate.
//!
//! A pattern that is published keeps to what every consumer takes: plain groups, and classes that
//! list their characters and hold none that JSON escapes.

/// A `format` that can be enforced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    Date,
    DateTime,
    Duration,
    Email,
    Hostname,
    IdnEmail,
    IdnHostname,
    Ipv4,
    Ipv6,
    Iri,
    IriReference,
    JsonPointer,
    RelativeJsonPointer,
    Time,
    Uri,
    UriReference,
    UriTemplate,
    Uuid,
}

/// In the order of the variants: each format, its name, and what a rejection says was expected.
const NAMES: [(Format, &str, &str); 18] = [
    (Format::Date, "date", "a date, such as 2026-03-14"),
    (
        Format::DateTime,
        "date-time",
        "a date and time with an offset, such as 2026-03-14T09:30:00Z",
    ),
    (Format::Duration, "duration", "a duration, such as P1DT12H"),
    (
        Format::Email,
        "email",
        "an email address, such as ada@example.com",
    ),
    (
        Format::Hostname,
        "hostname",
        "a host name, such as example.com",
    ),
    (
        Format::IdnEmail,
        "idn-email",
        "an email address in ASCII, such as ada@example.com",
    ),
    (
        Format::IdnHostname,
        "idn-hostname",
        "a host name in ASCII, such as example.com",
    ),
    (Format::Ipv4, "ipv4", "an IPv4 address, such as 192.0.2.1"),
    (Format::Ipv6, "ipv6", "an IPv6 address, such as 2001:db8::1"),
    (Format::Iri, "iri", "an IRI, such as https://example.com/a"),
    (
        Format::IriReference,
        "iri-reference",
        "an IRI or a relative reference, such as ../a",
    ),
    (
        Format::JsonPointer,
        "json-pointer",
        "a JSON Pointer, such as /a/0",
    ),
    (
        Format::RelativeJsonPointer,
        "relative-json-pointer",
        "a relative JSON Pointer, such as 1/a",
    ),
    (
        Format::Time,
        "time",
        "a time with an offset, such as 09:30:00Z",
    ),
    (Format::Uri, "uri", "a URI, such as https://example.com/a"),
    (
        Format::UriReference,
        "uri-reference",
        "a URI or a relative reference, such as ../a",
    ),
    (
        Format::UriTemplate,
        "uri-template",
        "a URI template, such as /users/{id}",
    ),
    (
        Format::Uuid,
        "uuid",
        "a UUID with hyphens, such as 67e55044-10b1-426f-9247-bb680e5fe0c8",
    ),
];

/// A day of the Gregorian calendar, with no anchors.
pub const DATE: &str = "([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])\
    |(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)\
    |([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
/// A time with no offset, and no anchors.
pub const LOCAL_TIME: &str = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]+)?";
const OFFSET: &str = "([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";
/// At most 63 characters, and no `--` in third and fourth place, which would promise Punycode.
const LABEL: &str = "[A-Za-z0-9]([A-Za-z0-9-]{0,2}[A-Za-z0-9]\
    |[A-Za-z0-9-]([A-Za-z0-9][A-Za-z0-9-]|-[A-Za-z0-9])[A-Za-z0-9-]{0,58}[A-Za-z0-9])?";
const MAILBOX: &str = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]";
const OCTET: &str = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const HEX: &str = "[0-9A-Fa-f]";

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|it| it.0)
    }

    /// The format that a schema calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| it.name() == name)
    }

    /// What a rejection says was expected.
    pub fn expected(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// The pattern that a form publishes beside the format, if it admits less than the format.
    pub fn published_pattern(self) -> Option<String> {
        self.omission().map(|_| self.pattern())
    }

    /// What a schema calls it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// What [`Self::pattern`] leaves out of the format. A form then publishes the pattern too.
    pub fn omission(self) -> Option<&'static str> {
        match self {
            Self::DateTime | Self::Time => Some("leap seconds"),
            Self::Email | Self::IdnEmail => Some("quoted, very long and international addresses"),
            Self::Hostname | Self::IdnHostname => Some("international names"),
            Self::RelativeJsonPointer => Some("index adjustments"),
            Self::UriTemplate => Some("characters beyond ASCII, and dots and escapes in names"),
            _ => None,
        }
    }

    /// A limit of the format that its pattern does not hold, so that a length bound has to.
    pub fn max_len(self) -> Option<u64> {
        match self {
            Self::Email | Self::IdnEmail => Some(254),
            Self::Hostname | Self::IdnHostname => Some(253),
            _ => None,
        }
    }

    /// A pattern that, within [`Self::max_len`], matches only values of the format.
    pub fn pattern(self) -> String {
        let body = match self {
            Self::Date => DATE.to_owned(),
            Self::DateTime => format!("{DATE}[Tt]{LOCAL_TIME}{OFFSET}"),
            Self::Time => format!("{LOCAL_TIME}{OFFSET}"),
            Self::Duration => duration(),
            // Either shape keeps the part before the `@` within its 64 characters.
            Self::Email | Self::IdnEmail => format!(
                "{MAILBOX}((\\.?{MAILBOX}){{0,31}}|{MAILBOX}{{32,63}})@({LABEL}\\.)+{LABEL}"
            ),
            Self::Hostname | Self::IdnHostname => format!("({LABEL}\\.)*{LABEL}"),
            Self::Ipv4 => ipv4(),
            Self::Ipv6 => ipv6(),
            Self::Uri => uri(false, false),
            Self::UriReference => uri(false, true),
            Self::Iri => uri(true, false),
            Self::IriReference => uri(true, true),
            Self::UriTemplate => {
                let variable = "[A-Za-z0-9_]+(\\*|:[1-9][0-9]{0,3})?";
                let expression = format!("\\{{[+#./;?&]?{variable}(,{variable})*\\}}");
                format!("([!#$&(-;=?-\\[\\]_a-z~]|%{HEX}{{2}}|{expression})*")
            }
            Self::JsonPointer => "(/([^/~]|~[01])*)*".to_owned(),
            Self::RelativeJsonPointer => "(0|[1-9][0-9]*)(#|(/([^/~]|~[01])*)*)".to_owned(),
            Self::Uuid => format!("{HEX}{{8}}(-{HEX}{{4}}){{3}}-{HEX}{{12}}"),
        };
        format!("^{body}$")
    }
}

/// RFC 3339, appendix A.
fn duration() -> String {
    let run = |[a, b, c]: [char; 3]| {
        let from_b = format!("[0-9]+{b}([0-9]+{c})?");
        format!("([0-9]+{a}({from_b})?|{from_b}|[0-9]+{c})")
    };
    let (date, time) = (run(['Y', 'M', 'D']), run(['H', 'M', 'S']));
    format!("P({date}(T{time})?|T{time}|[0-9]+W)")
}

fn ipv4() -> String {
    format!("({OCTET}\\.){{3}}{OCTET}")
}

/// RFC 3986, section 3.2.2.
fn ipv6() -> String {
    let group = format!("{HEX}{{1,4}}");
    let last_two = format!("({group}:{group}|{})", ipv4());
    let before_gap = |most: usize| match most {
        0 => "::".to_owned(),
        _ => format!("(({group}:){{0,{}}}{group})?::", most - 1),
    };
    let gapped = (0..=5).map(|most| format!("|{}({group}:){{{}}}", before_gap(most), 5 - most));
    let starts: String = gapped.collect();
    let (six, seven) = (before_gap(6), before_gap(7));
    format!("((({group}:){{6}}{starts}){last_two}|{six}{group}|{seven})")
}

/// RFC 3986, or with `international` RFC 3987.
fn uri(international: bool, may_be_relative: bool) -> String {
    let (mut letters, mut private) = (String::new(), "");
    if international {
        letters.push_str("\u{A0}-\u{D7FF}\u{F900}-\u{FDCF}\u{FDF0}-\u{FFEF}\u{E1000}-\u{EFFFD}");
        for start in (1..=13).map(|plane| plane << 16) {
            letters.extend(
                [start, '-' as u32, start + 0xFFFD]
                    .map(char::from_u32)
                    .iter()
                    .flatten(),
            );
        }
        private = "\u{E000}-\u{F8FF}\u{F0000}-\u{FFFFD}\u{100000}-\u{10FFFD}";
    }
    let plain = "A-Za-z0-9._~!$&'()*+,;=";
    let with = |more: &str| format!("([{plain}{letters}{more}-]|%{HEX}{{2}})");
    let literal = format!("\\[({}|[Vv]{HEX}+\\.[{plain}:-]+)\\]", ipv6());
    let authority = format!("//({}*@)?({literal}|{}*)(:[0-9]*)?", with(":"), with(""));
    let (step, path) = (with(":@"), with(":@/"));
    let rooted = format!("{authority}(/{path}*)?|/({step}{path}*)?");
    let scheme = "[A-Za-z][A-Za-z0-9+.-]*:";
    let start = match may_be_relative {
        false => format!("{scheme}({rooted}|{step}{path}*)?"),
        true => format!(
            "(({scheme})?({rooted})?|{scheme}{step}{path}*|{}+(/{path}*)?)",
            with("@")
        ),
    };
    let query = with(&format!(":@/?{private}"));
    format!("{start}(\\?{query}*)?(#{}*)?", with(":@/?"))
}
