//! Generated code compiles without a warning in a crate that gives it no help: an older edition,
//! a renamed dependency, no prelude, and the prelude's names put to other uses.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    clippy::pedantic,
    unused_qualifications,
    unused_results,
    unreachable_pub
)]
#![deny(
    missing_debug_implementations,
    trivial_casts,
    elided_lifetimes_in_paths,
    unused_lifetimes
)]

pub mod shadowed {
    //! Every name that generated code might reach for means something else here.

    #![no_implicit_prelude]

    macro_rules! shadow {
        ($($name:ident)*) => { $(#[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)] struct $name;)* };
    }

    shadow!(Option Some None Result Ok Err Default Box Vec String From Into Sized Copy Clone Send Sync);
    shadow!(Form Root Decode Reader Shape Slots Definition Limits Rejection PhantomData);
    shadow!(bool str usize u32 u64 i128 u128 f64 core std gpt_runtime);
    // A unit struct or a constant turns a local of the same name into a pattern.
    shadow!(reader slots key value body index tag SHAPE DEFINITION);

    #[allow(unused_macros)]
    macro_rules! concat {
        () => {};
    }
    #[allow(unused_macros)]
    macro_rules! unreachable {
        () => {};
    }

    const LIMIT: u8 = 3;

    /// Members named after keywords and after likely locals.
    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed, root, depth = 2)]
    pub struct Record<'de, 'a> {
        #[form(len = 1..=LIMIT, pattern = "^a")]
        pub(crate) r#type: ::std::borrow::Cow<'de, ::std::primitive::str>,
        #[form(len = ..=3, default)]
        pub(crate) reader: ::std::borrow::Cow<'a, ::std::primitive::str>,
        #[form(range = 0.0..=1.0, optional)]
        pub(crate) slots: ::std::option::Option<f32>,
        #[form(items = ..=2)]
        pub(crate) key: ::std::vec::Vec<Self>,
        #[form(flatten)]
        pub(crate) value: Internal<Untagged>,
        #[cfg(any())]
        pub(crate) missing: Missing,
    }

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed, tag = "tag")]
    pub(crate) enum Internal<R, const N: ::std::primitive::usize = 1>
    where
        R: ::std::fmt::Debug,
    {
        None,
        Some {
            r#match: [R; N],
        },
        #[cfg(any())]
        Missing(Missing),
    }

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed, untagged)]
    pub(crate) enum Untagged {
        Ok(External),
        Err(Adjacent, Unit),
        Slots { index: Wrapper },
    }

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed)]
    pub(crate) enum External {
        #[allow(clippy::upper_case_acronyms)]
        SHAPE,
        Error(u8),
        Empty {},
    }

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed, tag = "t", content = "c")]
    pub(crate) enum Adjacent {
        Only(u8, i8),
    }

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed)]
    pub(crate) struct Unit;

    #[derive(::renamed::Form, ::std::fmt::Debug, ::std::cmp::PartialEq)]
    #[form(crate = ::renamed, transparent)]
    pub(crate) struct Wrapper {
        pub(crate) body: u8,
    }
}

/// A type whose name, field type and bound all come from a macro's caller.
macro_rules! bounded {
    ($name:ident, $ty:ty, $range:expr) => {
        /// A bounded value.
        #[derive(renamed::Form, Debug, PartialEq)]
        #[form(crate = renamed, root)]
        pub struct $name(#[form(range = $range)] pub $ty);
    };
}

bounded!(Percent, u8, 0..=100);
bounded!(Signal, Option<f64>, -1.0..=1.0);

/// A type with a destructor, whose fields cannot be moved out of its default.
#[derive(renamed::Form, Debug, Default)]
#[form(crate = renamed, root)]
pub struct Guard {
    /// A deprecated member, which the derive still has to fill.
    #[deprecated]
    #[form(len = ..=3)]
    pub old: String,
}

impl Drop for Guard {
    fn drop(&mut self) {}
}

#[cfg(test)]
mod tests {
    use renamed::Root;

    use super::{shadowed::Record, Percent, Signal};

    #[test]
    fn awkward_types_decode() {
        let body =
            r#"{"type":"ab","key":[],"match":[[{"t":"Only","c":[1,-1]},null]],"tag":"Some"}"#;
        assert_eq!(
            format!("{:?}", Record::decode(body).unwrap()),
            r#"Record { type: "ab", reader: "", slots: None, key: [], value: Some { match: [Err(Only(1, -1), Unit)] } }"#
        );
        assert_eq!(Percent::decode("100"), Ok(Percent(100)));
        assert!(Percent::check("101").is_err());
        assert_eq!(Signal::decode("-1"), Ok(Signal(Some(-1.0))));
    }
}
