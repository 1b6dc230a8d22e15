//! Strings with a grammar of their own: IP addresses and UUIDs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::Rule;
use crate::limits::Count;
use crate::read::{Reader, Step};
use crate::shape::{Format, Shape};

/// Reads a string that `parse` takes. What `parse` takes must be just what `format` publishes.
pub(super) fn formatted<T>(
    reader: &mut Reader<'_, '_>,
    format: &Format,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Step<T> {
    let rule = Rule::Format {
        expected: format.expected,
    };
    let text = reader
        .text()
        .map_err(|stop| reader.unless_hopeless(stop, rule, |text| text.count() > format.len.max))?;
    let mut buffer = [0; 64];
    let fitting = text
        .unescape_into(&mut buffer)
        .filter(|text| (format.len.min..=format.len.max).contains(&text.len()));
    fitting
        .and_then(parse)
        .ok_or_else(|| reader.fail_text(text, rule))
}

/// Implements the traits for a type that is written in one format.
macro_rules! formatted_form {
    ($ty:ty, $format:expr, $parse:expr) => {
        form! { [] $ty = $crate::shape::Shape::Format($format);
            |'de, M, reader, _, _| $crate::types::formatted::formatted(reader, &$format, $parse).map(|value| M::make(|_| value))
        }
    };
}

#[cfg(any(feature = "jiff", feature = "chrono04"))]
pub(super) use formatted_form;

const IPV4: Format = Format {
    keywords: r#""format":"ipv4""#,
    len: Count { min: 7, max: 15 },
    expected: "an IPv4 address, such as 192.0.2.1",
};

const IPV6: Format = Format {
    keywords: r#""format":"ipv6""#,
    len: Count { min: 2, max: 45 },
    expected: "an IPv6 address, such as 2001:db8::1",
};

formatted_form!(Ipv4Addr, IPV4, |text| text.parse().ok());
formatted_form!(Ipv6Addr, IPV6, |text| text.parse().ok());

form! { [] IpAddr = Shape::Either(Ipv4Addr::SHAPE, Ipv6Addr::SHAPE);
    |'de, M, reader, _, _| {
        let either = Format { expected: "an IP address, such as 192.0.2.1 or 2001:db8::1", ..IPV6 };
        formatted(reader, &either, |text| text.parse().ok()).map(|value| M::make(|_| value))
    }
}

#[cfg(feature = "uuid")]
formatted_form!(uuid::Uuid, super::formats::UUID, |text| {
    uuid::Uuid::try_parse(text).ok()
});
