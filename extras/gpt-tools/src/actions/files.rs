//! The Action host's names for files, in the document and in a request.

use serde_json::Value;

use crate::{
    File,
    schema::{self, Object},
};

/// The only member into which the Action host puts files.
pub(crate) const MEMBER: &str = "openaiFileIdRefs";

/// Each member of a [`File`], and what the Action host calls it.
const NAMES: [(&str, &str); 4] = [
    ("download_url", "download_link"),
    ("file_id", "id"),
    ("file_name", "name"),
    ("mime_type", "mime_type"),
];

/// Gives the list of files in `member`, and the members of its items, the host's names.
pub(super) fn overlay(form: &mut Object, member: &str) {
    let mut file = schema::parse(<File as gpt_runtime::Root>::SCHEMA);
    for (ours, theirs) in NAMES {
        rename(&mut file, ours, theirs);
    }
    form["properties"][member]["items"] = file.into();
    rename(form, member, MEMBER);
}

/// Renames a member of an object's schema, keeping its place.
fn rename(object: &mut Object, old: &str, new: &str) {
    if let Some(Value::Object(properties)) = object.get_mut("properties")
        && let Some(place) = properties.keys().position(|name| name == old)
        && let Some(schema) = properties.shift_remove(old)
    {
        properties.shift_insert(place, new.to_owned(), schema);
    }
    if let Some(Value::Array(required)) = object.get_mut("required")
        && let Some(name) = required.iter_mut().find(|name| *name == old)
    {
        *name = new.into();
    }
}

/// Rewrites a request so that its files are in `member`, under [`File`]'s names.
///
/// Only names change. Values are copied as written and repeats are kept, so the tool's form still
/// judges all that the host sent.
#[cfg(feature = "axum08")]
pub(crate) fn translate(arguments: &[u8], member: &str) -> Result<String, String> {
    use serde_json::value::RawValue;

    use crate::members::{Members, quote};

    fn write_member(name: &str, value: &str) -> String {
        format!("{}:{value}", Value::from(name))
    }

    let shape = || {
        let names = NAMES.map(|(_, theirs)| theirs).join(", ");
        format!("`{MEMBER}` is a list of objects with the members {names}")
    };
    let translate_file = |file: &RawValue| {
        let members = Members::read(file.get().as_bytes()).map_err(|_| shape())?;
        let members = members.0.iter().map(|(name, value)| {
            match NAMES.iter().find(|(_, theirs)| theirs == name) {
                Some((ours, _)) => Ok(write_member(ours, value)),
                None => Err(format!("{}, and not {}", shape(), quote(name))),
            }
        });
        let members = members.collect::<Result<Vec<_>, String>>()?;
        Ok(format!("{{{}}}", members.join(",")))
    };

    let members = Members::read(arguments).map_err(|error| error.to_string())?;
    let members = members.0.iter().map(|(name, value)| match name.as_str() {
        MEMBER => {
            let files: Vec<&RawValue> = serde_json::from_str(value).map_err(|_| shape())?;
            let files = files.into_iter().map(translate_file);
            let files = files.collect::<Result<Vec<_>, String>>()?;
            Ok(write_member(member, &format!("[{}]", files.join(","))))
        }
        name if name == member => Err(format!("files go in `{MEMBER}`, not in `{member}`")),
        name => Ok(write_member(name, value)),
    });
    let members = members.collect::<Result<Vec<_>, String>>()?;
    Ok(format!("{{{}}}", members.join(",")))
}

/// Tells the caller what the form's names, as a rejection gives them, are called in its request.
#[cfg(feature = "axum08")]
pub(crate) fn glossary(member: &str) -> String {
    let names = [(member, MEMBER)].into_iter().chain(NAMES);
    let differing = names.filter(|(ours, theirs)| ours != theirs);
    let pairs: Vec<_> = differing.map(|(a, b)| format!("{a} is {b}")).collect();
    format!("in your request, {}", pairs.join(", "))
}
