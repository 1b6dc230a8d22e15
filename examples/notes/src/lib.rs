//! A notebook in memory, with one tool of each kind.
//!
//! | Tool | Kind |
//! | --- | --- |
//! | `find_notes`, `add_note` | direct: an OpenAPI operation of its own |
//! | `attach_files` | direct, and takes the conversation's files |
//! | `count_notes` | long-tail: behind the Action gateway |
//! | `erase_note` | long-tail, and needs approval |
//! | `export_notes` | hidden: only at its address |

use std::{collections::BTreeMap, future::ready};

use axum::Router;
use gpt_runtime::Form;
use gpt_tools::{Approval, Call, File, Http, SetupError, Tool, ToolError, Toolbox};
use serde::Serialize;
use tokio::sync::Mutex;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tools.md")]
struct Manual;

const MAX_NOTES: usize = 1000;
const MAX_FOUND: usize = 20;
const MAX_FILES: usize = 10;

/// The tools. Of those that need approval, the ones named in `approved` get it.
///
/// # Errors
///
/// If a definition below is wrong.
pub fn toolbox(approved: Vec<String>) -> Result<Toolbox, SetupError> {
    Toolbox::builder("Notes", "1.0.0")
        .instructions("A notebook of short notes. Search it before adding, to avoid repeats.")
        .approver(move |request| ready(approved.iter().any(|name| name == request.tool().name())))
        .tool(find_notes())
        .tool(add_note())
        .tool(attach_files())
        .tool(count_notes())
        .tool(erase_note())
        .tool(export_notes())
        .tool(Tool::discovery())
        .build_with(Notebook::default())
}

/// MCP and Actions, and two tools as addresses: `/add` and `/export`.
///
/// # Errors
///
/// If the tools pass a budget of the OpenAPI document.
pub fn app(http: &Http) -> Result<Router, SetupError> {
    Ok(http
        .router()?
        .route_service("/add", http.address("add_note")?)
        .route_service("/export", http.address("export_notes")?))
}

type Notebook = Mutex<Pages>;

#[derive(Default)]
struct Pages {
    notes: BTreeMap<u32, Note>,
    last_id: u32,
}

#[derive(Clone, Form, Serialize)]
struct Note {
    id: u32,
    #[form(len = 1..=500)]
    text: String,
    /// The names of the attached files.
    #[form(items = ..=MAX_FILES, len = 1..=255)]
    files: Vec<String>,
}

/// One note.
#[derive(Form, Serialize)]
#[form(root)]
pub struct NoteId {
    /// The note's id, as find_notes gives it.
    id: u32,
}

/// No arguments.
#[derive(Form)]
#[form(root)]
pub struct Nothing {}

fn no_such_note(id: u32) -> ToolError {
    ToolError::new(format!("there is no note {id}; get an id from find_notes"))
}

/// What to search for.
#[derive(Form)]
#[form(root)]
pub struct Search {
    /// A word or part of one, in any letter case.
    #[form(len = 1..=40)]
    word: String,
}

/// The notes that match, newest first.
#[derive(Form, Serialize)]
#[form(root)]
pub struct Found {
    #[form(items = ..=MAX_FOUND)]
    notes: Vec<Note>,
    /// Whether older notes match too.
    more: bool,
}

fn find_notes() -> Tool<Notebook> {
    let about = "Search notes by word. Use it to get a note's id. \
        If nothing matches, try a shorter word.";
    let run = async |call: Call<Notebook>, search: Search| {
        let word = search.word.to_lowercase();
        let pages = call.state().lock().await;
        let newest = pages.notes.values().rev();
        let mut matches = newest.filter(|note| note.text.to_lowercase().contains(&word));
        Ok(Found {
            notes: matches.by_ref().take(MAX_FOUND).cloned().collect(),
            more: matches.next().is_some(),
        })
    };
    Tool::structured("find_notes", about, run)
        .read_only()
        .scope("notes:read")
        .rank(1)
}

/// A new note.
#[derive(Form)]
#[form(root)]
pub struct Draft {
    /// What the note says.
    #[form(len = 1..=500)]
    text: String,
}

fn add_note() -> Tool<Notebook> {
    let about = "Add a note, and get its id.";
    let run = async |call: Call<Notebook>, Draft { text }| {
        let mut pages = call.state().lock().await;
        let id = pages
            .last_id
            .checked_add(1)
            .filter(|_| pages.notes.len() < MAX_NOTES);
        let id = id.ok_or_else(|| ToolError::new("the notebook is full; erase a note"))?;
        pages.last_id = id;
        let files = Vec::new();
        pages.notes.insert(id, Note { id, text, files });
        Ok(NoteId { id })
    };
    Tool::structured("add_note", about, run)
        .additive()
        .approval(Approval::NotNeeded)
        .scope("notes:write")
        .rank(2)
}

/// Files for a note.
#[derive(Form)]
#[form(root)]
pub struct Attachment {
    /// The note's id, as find_notes gives it.
    id: u32,
    #[form(items = 1..=MAX_FILES)]
    files: Vec<File>,
}

fn attach_files() -> Tool<Notebook> {
    let about = "Record the names of files from this conversation on a note. \
        Their content is not stored.";
    let run = async |call: Call<Notebook>, input: Attachment| {
        for file in &input.files {
            // A service that kept the content would fetch the URL that this returns.
            let verdict = call.downloads().check_url(&file.download_url);
            verdict.map_err(|refusal| ToolError::new(refusal.to_string()))?;
        }
        let mut pages = call.state().lock().await;
        let note = pages
            .notes
            .get_mut(&input.id)
            .ok_or_else(|| no_such_note(input.id))?;
        if note.files.len() + input.files.len() > MAX_FILES {
            return Err(ToolError::new(format!(
                "a note holds {MAX_FILES} files at most"
            )));
        }
        note.files.extend(input.files.iter().map(File::safe_name));
        Ok(note.clone())
    };
    Tool::new("attach_files", about, run)
        .files("files")
        .additive()
        .approval(Approval::NotNeeded)
        .scope("notes:write")
        .rank(3)
}

fn count_notes() -> Tool<Notebook> {
    let run = async |call: Call<Notebook>, _: Nothing| Ok(call.state().lock().await.notes.len());
    Tool::new("count_notes", "Count the notes.", run)
        .read_only()
        .scope("notes:read")
}

fn erase_note() -> Tool<Notebook> {
    let about = "Erase a note for good, and get what it said.";
    let run = async |call: Call<Notebook>, NoteId { id }| {
        let erased = call.state().lock().await.notes.remove(&id);
        erased.ok_or_else(|| no_such_note(id))
    };
    Tool::new("erase_note", about, run)
        .idempotent()
        .approval(Approval::Required)
        .scope("notes:write")
}

fn export_notes() -> Tool<Notebook> {
    let about = "Get every note, as a backup.";
    let run = async |call: Call<Notebook>, _: Nothing| {
        Ok(Vec::from_iter(
            call.state().lock().await.notes.values().cloned(),
        ))
    };
    Tool::new("export_notes", about, run)
        .read_only()
        .scope("notes:admin")
        .hidden()
}
