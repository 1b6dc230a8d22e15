//! The limits past which a schema's types are refused. The rustdoc of `Schema` states them.

/// Types within types. rustc's default recursion limit is not far beyond.
pub const MAX_TYPE_NESTING: usize = 48;

// The linker's limits. The runtime depends on this crate, so a test holds the two to the same numbers.
pub const MAX_TYPES: usize = 1024;
pub const MAX_INSTANCES: usize = 2048;
pub const MAX_SIZE: usize = 400 * 1024;
