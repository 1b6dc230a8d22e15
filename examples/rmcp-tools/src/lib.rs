//! The server is in `main.rs`. This only compiles the manual's page on it.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/porting.md")]
struct Frameworks;
