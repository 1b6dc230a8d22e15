//! Types whose `decode` may refuse what their form admits.

use std::collections::BTreeMap;

roots!(Overlapping, Prices);

fn odd(number: &u8) -> Result<(), &'static str> {
    if number % 2 == 1 { Ok(()) } else { Err("even") }
}

fn ordered(span: &Span) -> Result<(), &'static str> {
    if span.start <= span.end {
        Ok(())
    } else {
        Err("backwards")
    }
}

forms! {
    #[form(validate = ordered)]
    struct Span { start: u8, end: u8 }

    #[serde(tag = "is")]
    enum Tagged { Span(Span), Odd { #[form(validate = odd)] n: u8 }, Any { n: u8, #[form(try_from = "i16")] small: i8 } }

    #[form(root, depth = 3)]
    #[serde(untagged)]
    enum Overlapping {
        Odd { #[form(validate = odd)] n: u8, flag: bool },
        Any { n: u8 },
        Flat { #[serde(flatten)] span: Span, tagged: Option<Tagged> },
        List(#[form(items = ..=3)] Vec<Overlapping>),
        Map(#[form(items = ..=2)] BTreeMap<char, Tagged>),
    }

    #[form(root)]
    enum Prices {
        Any(rust_decimal::Decimal),
        Cents(#[form(range = 0..=1000, multiple_of = 0.01)] rust_decimal::Decimal),
    }
}
