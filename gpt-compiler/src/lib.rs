//! Compiles definitions into forms and validators.

#[cfg(feature = "schema-file")]
pub mod schema_file;
