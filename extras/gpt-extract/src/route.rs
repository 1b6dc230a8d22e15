//! Where a user's path leads in a form, or what to write instead.

use gpt_form::{Form, Route, pointer};

use crate::phrase::{expected, listed};

/// Fails with advice, if no body has a value at `path`.
pub(crate) fn route(form: &Form, path: &str) -> Result<Route, String> {
    if !path.is_empty() && !path.starts_with('/') {
        return Err("a path is a JSON Pointer, so it begins with `/`".to_owned());
    }
    let steps = Vec::from_iter(pointer::steps(path));
    let route = Route::new(form, &steps);
    let (taken, left @ [_, ..]) = steps.split_at(route.legs.len()) else {
        return Ok(route);
    };
    let written = |steps: &[String]| {
        steps
            .iter()
            .fold(String::new(), |path, it| pointer::child(&path, it))
    };
    let members = route.ends.iter().flat_map(|&id| form[id].kind.members());
    let names = Vec::from_iter(members.map(|it| it.name.as_str()));
    let respelled = gpt_runtime::__extract::nearest(&left[0], &names)
        .map(|name| [taken, &[name.to_owned()], &left[1..]].concat());
    // The step into a list's items is the one that gets left out.
    let with_items = Some([taken, &["*".to_owned()], left].concat())
        .filter(|guess| names.is_empty() && Route::new(form, guess).legs.len() == guess.len());
    let here = match taken {
        [] => "the root".to_owned(),
        _ => format!("{:?}", written(taken)),
    };
    Err(match names[..] {
        _ if let Some(guess) = respelled.or(with_items) => {
            format!("did you mean {:?}?", written(&guess))
        }
        [] => format!("{here} is {}", expected(form, &Vec::from_iter(route.ends))),
        _ => format!("the fields of {here} are {}", listed(&names)),
    })
}

/// The same, for a place that is to be narrowed.
pub(crate) fn to_place(form: &Form, path: &str) -> Result<Route, String> {
    route(form, path).map_err(|advice| format!("the form has no such place; {advice}"))
}
