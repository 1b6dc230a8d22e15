//! The shared modules, each against an outside judge where there is one.

mod formats;
mod patterns;
