//! Compiles definitions into forms and validators.
