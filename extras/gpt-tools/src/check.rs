//! The rules for a definition, whatever it is served over.

use std::{collections::BTreeSet, error::Error, fmt};

use serde_json::Value;

use crate::{
    ActionException, Approval, Definition, actions::GATEWAY, file::MAX_FILES, schema,
    toolbox::Settings,
};

const MAX_NAME: usize = 64;
/// Every description is in every prompt of an MCP host, so even the full text has a budget.
const MAX_DESCRIPTION: usize = 4_000;

/// What is wrong with the definitions or the settings: one problem to a line, each with its fix.
#[derive(Clone, PartialEq, Eq)]
pub struct SetupError(Vec<String>);

impl SetupError {
    pub(crate) fn new(problem: String) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

// This error is mostly met through `unwrap` or `main`'s result, which both print `Debug`.
impl fmt::Debug for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for SetupError {}

/// Gathers problems, so that one start shows them all.
#[derive(Default)]
pub(crate) struct Problems(Vec<String>);

impl Problems {
    pub(crate) fn add(&mut self, problem: impl Into<String>) {
        self.0.push(problem.into());
    }

    pub(crate) fn add_for(&mut self, tool: &Definition, problem: &str) {
        self.add(format!("tool `{}`: {problem}", tool.name.escape_debug()));
    }

    pub(crate) fn finish(self) -> Result<(), SetupError> {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(SetupError(self.0))
        }
    }
}

pub(crate) fn toolbox<'a>(
    settings: &Settings,
    tools: impl Iterator<Item = &'a Definition>,
) -> Result<(), SetupError> {
    let mut problems = Problems::default();
    if !settings.rate.admits_any() {
        problems.add("the rate limit admits no call; give `rate_limit` at least 1");
    }
    let mut names = BTreeSet::new();
    for tool in tools {
        let found = [
            check_bad_name(tool),
            check_repeated_name(tool, &mut names),
            check_bad_description(tool),
            check_bad_scope(tool),
            check_missing_approver(tool, settings),
            check_unexplained_exception(tool),
            check_bad_forms(tool),
        ];
        for problem in found.into_iter().flatten() {
            problems.add_for(tool, &problem);
        }
    }
    problems.finish()
}

fn check_bad_name(tool: &Definition) -> Option<String> {
    let name = &tool.name;
    if name == GATEWAY {
        return Some("this name belongs to the Action gateway; choose another".into());
    }
    let snake_case = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    (!snake_case || name.len() > MAX_NAME).then(|| {
        format!(
            "write the name in snake_case: a letter, then a-z, 0-9 or `_`, \
             {MAX_NAME} characters at most"
        )
    })
}

fn check_repeated_name<'a>(tool: &'a Definition, seen: &mut BTreeSet<&'a str>) -> Option<String> {
    (!seen.insert(&tool.name)).then(|| "two tools have this name; rename one".into())
}

fn check_bad_description(tool: &Definition) -> Option<String> {
    let length = tool.description.chars().count();
    if tool.description.trim().is_empty() {
        Some("the description is empty; say what the tool does and when to pick it".into())
    } else if length > MAX_DESCRIPTION {
        Some(format!(
            "the description has {length} characters; cut it to {MAX_DESCRIPTION}, \
             and move details to the doc comments of the input's fields"
        ))
    } else {
        None
    }
}

fn check_bad_scope(tool: &Definition) -> Option<String> {
    let scope = tool
        .scopes()
        .find(|scope| scope.is_empty() || scope.contains(char::is_whitespace))?;
    Some(format!(
        "the scope {scope:?} is not one word; call `.scope(..)` once for each scope"
    ))
}

fn check_missing_approver(tool: &Definition, settings: &Settings) -> Option<String> {
    (tool.approval() == Approval::Required && settings.approver.is_none()).then(|| {
        "it needs approval, and the toolbox has no approver; add `.approver(..)` to the toolbox, \
         or mark the tool `.read_only()` or `.approval(Approval::NotNeeded)`"
            .into()
    })
}

fn check_unexplained_exception(tool: &Definition) -> Option<String> {
    matches!(&tool.exception, Some(ActionException::Unsupported(why)) if why.trim().is_empty())
        .then(|| "give `.unsupported_in_actions(..)` the reason why only MCP can carry it".into())
}

fn check_bad_forms(tool: &Definition) -> Option<String> {
    let read = serde_json::from_str::<Value>;
    let (Ok(input), None | Some(Ok(_))) = (read(tool.input_schema), tool.output_schema.map(read))
    else {
        return Some("its form nests too deeply for a JSON reader; flatten the type".into());
    };
    if input["type"] != "object" {
        return Some(
            "its input is not a JSON object, which MCP and OpenAPI hosts demand; \
             make the input a struct with named fields, and this type one of them"
                .into(),
        );
    }
    check_bad_files(tool.files.as_deref()?, &schema::typed(tool.input_schema))
}

fn check_bad_files(member: &str, input: &gpt_form::Form) -> Option<String> {
    if input[input.root]
        .kind
        .members()
        .iter()
        .all(|it| it.name != member)
    {
        return Some(format!(
            "its input has no field `{member}`; give `.files(..)` the field's name in JSON"
        ));
    }
    let most = crate::actions::files::list(input, member).and_then(|it| it.1.count.max);
    most.is_none_or(|it| it as u64 > MAX_FILES).then(|| {
        format!(
            "`{member}` is not a list of at most {MAX_FILES} files; \
             declare it as `#[form(items = ..={MAX_FILES})] Vec<gpt_tools::File>`"
        )
    })
}
