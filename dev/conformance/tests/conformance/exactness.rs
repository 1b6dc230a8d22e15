//! Places where a form and what a program gets from it could part.

use std::net::Ipv4Addr;

use gpt_runtime::{Form, Root, Rule};

use crate::forms;

#[test]
fn types_that_one_macro_defines_keep_their_own_bounds() {
    trait Unit {
        type Wire;
    }
    macro_rules! units {
        ($($name:ident => $max:literal),*) => {$(
            struct $name;
            const _: () = {
                const MAX: u32 = $max;
                forms! { struct Wire(#[form(range = 0..=MAX)] u32); }
                impl Unit for $name { type Wire = Wire; }
            };
        )*};
    }
    units!(Percent => 100, Grams => 5000);
    forms! { #[form(root)] struct Mix(<Percent as Unit>::Wire, <Grams as Unit>::Wire); }

    let form: serde_json::Value = serde_json::from_str(Mix::SCHEMA).unwrap();
    assert_eq!(form["prefixItems"][0]["maximum"], 100);
    assert_eq!(form["prefixItems"][1]["maximum"], 5000);
    assert!(Mix::check("[50, 4000]").is_ok() && Mix::check("[4000, 50]").is_err());
}

#[test]
fn an_f32_stays_inside_its_range() {
    forms! {
        #[form(root)]
        struct Open(#[form(range = 0.0..=1.0, exclusive_min, exclusive_max)] f32);
        #[form(root)]
        struct Tenths(#[form(items = ..=2, range = 0.1..=0.3, exclusive_min)] Vec<f32>);
    }
    assert_eq!(Open::decode("0.99999999"), Ok(Open(1_f32.next_down())));
    assert_eq!(Open::decode("1e-50"), Ok(Open(0_f32.next_up())));
    assert_eq!(Open::decode("0.5"), Ok(Open(0.5)));
    assert_eq!(
        Tenths::decode("[0.1000000001, 0.3]"),
        Ok(Tenths(vec![0.1_f32.next_up(), 0.3]))
    );
}

#[test]
fn a_string_that_is_cut_off_too_late_is_not_called_cut_off() {
    forms! {
        enum Size { Small, Large }
        #[form(root)]
        enum Any {
            Name(#[form(len = 1..=80)] String),
            Size(Size),
            Host(Ipv4Addr),
            List(#[form(items = ..=2)] Vec<u8>),
        }
    }
    let rule = |start: &str, rest: &[u8]| {
        Any::check(&[start.as_bytes(), rest].concat())
            .unwrap_err()
            .rule()
            .name()
    };
    let name = |len: usize, unit: &str| format!(r#"{{"Name":"{}"#, unit.repeat(len));
    for unit in ["a", "é", r"\n", r"\ud83e\udd80"] {
        for end in [&b""[..], b"\\", br"\u00", b"\xc3"] {
            assert_eq!(rule(&name(79, unit), end), "cut_off");
            assert_eq!(rule(&name(81, unit), end), "max_length");
        }
        assert_eq!(rule(&name(80, unit), b""), "cut_off");
    }
    let rejection = Any::check(&name(5000, "a")).unwrap_err();
    assert_eq!(
        (rejection.pointer(), *rejection.rule()),
        ("/Name", Rule::MaxLength { limit: 80 })
    );
    assert_eq!(rule(r#"{"Size":"Sma"#, b""), "cut_off");
    assert_eq!(rule(r#"{"Size":"Smaaa"#, b""), "unknown_value");
    assert_eq!(rule(r#"{"Host":"1.1.1.1.1.1.1.1.1"#, b""), "format");
    assert_eq!(rule(r#"{"List":[1,"#, b""), "cut_off");
    assert_eq!(rule(r#"{"List":[1,2,"#, b""), "max_items");
}

#[test]
fn docs_that_a_macro_makes_are_descriptions() {
    /// Before.
    #[doc = include_str!("description.txt")]
    /// After.
    #[derive(Form)]
    #[form(root)]
    enum Noted {
        #[doc = concat!(" At most ", 3, "\r\n\u{1}.")]
        Few,
        /// Plain.
        Many,
    }
    let form: serde_json::Value = serde_json::from_str(Noted::SCHEMA).unwrap();
    assert_eq!(
        form["description"],
        "Before.\nA \"note\" from a file.\n\n\tIt has C:\\ and é in it.\nAfter.\n\nFew: At most 3\n\u{1}.\nMany: Plain."
    );
}

/// Two copies of one crate give their types equal ids. This makes such a pair from the derive's parts.
#[test]
#[should_panic = "two different types named `Narrow`"]
fn one_id_is_never_taken_for_two_types() {
    use gpt_runtime::__private::{Definition, Link, Named, Shape, Unrolled};

    forms! {
        struct Narrow(#[form(range = 0..=9)] u8);
        struct Holder(Narrow);
    }
    static COPY: Definition = Definition {
        digest: Narrow::ID,
        ..Holder::DEFINITION
    }
    .sealed();
    static SHAPE: Shape = Shape::Named(Link::new(Narrow::ID, &COPY));
    Unrolled::new(&SHAPE);
}

#[test]
fn a_relative_pointer_may_hold_any_character() {
    forms! { #[form(root)] struct Pointer(#[form(len = ..=9, format = "relative-json-pointer")] String); }
    assert!(Pointer::check(r#""0/\"\\\n""#).is_ok() && Pointer::check(r#""0/~2""#).is_err());
}
