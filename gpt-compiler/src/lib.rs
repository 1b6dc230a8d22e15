//! Compiles definitions into forms and validators.

#[cfg(feature = "review")]
pub mod review;
#[cfg(feature = "schema-file")]
pub mod schema_file;
