//! Each part, against an outside judge where there is one.

mod formats;
mod machine;
mod patterns;
