//! The `jsonschema` crate, as every part of the product configures it.

use jsonschema::{Draft, ValidationOptions};

/// Draft 2020-12, with formats asserted. Nothing is fetched, whatever features another crate in the
/// build has turned on.
pub fn options<'a>() -> ValidationOptions<'a> {
    let options = jsonschema::options().with_draft(Draft::Draft202012);
    options.should_validate_formats(true).offline()
}
