//! The Action host's names for files, in the document and in a request.

use gpt_form::{Form, Id, Kind, List};

/// The only member into which the Action host puts files.
pub(crate) const MEMBER: &str = "openaiFileIdRefs";

/// Each member of a [`File`](crate::File), and what the Action host calls it.
const NAMES: [(&str, &str); 4] = [
    ("download_url", "download_link"),
    ("file_id", "id"),
    ("file_name", "name"),
    ("mime_type", "mime_type"),
];

/// The list in the root's `member`, if its items have the members of a file.
pub(crate) fn list<'a>(form: &'a Form, member: &str) -> Option<(Id, &'a List)> {
    let id = form[form.root]
        .kind
        .members()
        .iter()
        .find(|it| it.name == member)?
        .value;
    let Kind::List(list) = &form[id].kind else {
        return None;
    };
    let file = crate::schema::typed(<crate::File as gpt_runtime::Root>::SCHEMA);
    let members = |form: &Form, id| {
        let members = form[form.resolve(id)].kind.members().iter();
        Vec::from_iter(members.map(|it| (it.name.clone(), form.schema(it.value, &str::to_owned))))
    };
    (members(form, list.item) == members(&file, file.root)).then_some((id, list))
}

/// Gives the list of files in `member`, and the members of its items, the host's names.
pub(super) fn overlay(form: &mut Form, member: &str) {
    let (id, list) = list(form, member).expect("`check_bad_files` has found it");
    let (list, mut file) = (list.clone(), form[form.resolve(list.item)].clone());
    NAMES
        .iter()
        .for_each(|(ours, theirs)| rename(&mut file.kind, ours, theirs));
    let item = form.add(file.description, file.kind);
    form.nodes[id.0].kind = Kind::List(List { item, ..list });
    rename(&mut form.nodes[form.root.0].kind, member, MEMBER);
}

fn rename(object: &mut Kind, old: &str, new: &str) {
    if let Kind::Struct(members) = object
        && let Some(member) = members.iter_mut().find(|it| it.name == old)
    {
        member.name = new.to_owned();
    }
}

/// Rewrites a request so that its files are in `member`, under [`File`](crate::File)'s names.
///
/// Only names change. Values are copied as written and repeats are kept, so the tool's form still
/// judges all that the host sent.
#[cfg(feature = "axum08")]
pub(crate) fn translate(arguments: &[u8], member: &str) -> Result<String, String> {
    use serde_json::{Value, value::RawValue};

    use crate::members::{Members, quote};

    fn write_member(name: &str, value: &str) -> String {
        format!("{}:{value}", Value::from(name))
    }

    let shape = || {
        let names = NAMES.map(|(_, theirs)| theirs).join(", ");
        format!("`{MEMBER}` is a list of objects with the fields {names}")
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
