//! A FORM argument: a file, `-`, or an address, each with perhaps `#` and a part of it.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use gpt_extract::{Body, Extractor, NoteKind};
use gpt_review::PublishedForm;
use gpt_schema::file;
use gpt_schema::load::{self, Bundle, NamedSchema};
use serde_json::Value;

use crate::{body::Checker, http, source::Source, terminal};

/// All that a FORM argument names, which may be many schemas.
pub struct File {
    name: String,
    pub document: load::Document,
}

impl File {
    pub async fn open(form: &Path) -> Result<Self> {
        let (place, choice) = load::split(form);
        let is_url = |text: &&str| {
            let scheme = text.split_once("://").map(|it| it.0.to_ascii_lowercase());
            matches!(scheme.as_deref(), Some("http" | "https"))
        };
        match place.to_str().filter(is_url) {
            Some(url) => {
                let url = http::parse_url(url).map_err(|error| anyhow!("{url}: {error}"))?;
                Self::of_arrival(&url, http::Peer::new(&url)?.arrive().await?, choice)
            }
            None => Self::parse(
                Source::read(place)?,
                Some(place).filter(|it| *it != "-"),
                choice,
            ),
        }
    }

    fn of_arrival(url: &reqwest::Url, reply: http::Reply, choice: Option<&str>) -> Result<Self> {
        let (name, bytes) = (http::shown(url), reply.body);
        let file = Self::parse(Source { name, bytes }, None, choice.or(Some("/s")))?;
        if file.document.json().get("s").is_none() {
            bail!(
                "{} is not a GPT address: its reply has no form, `s`",
                file.name
            );
        }
        Ok(file)
    }

    fn parse(source: Source, path: Option<&Path>, choice: Option<&str>) -> Result<Self> {
        match load::Document::parse(&source.bytes, path, choice) {
            Ok(document) => Ok(Self {
                name: source.name,
                document,
            }),
            Err(error) => Err(Unreadable::in_source(&error, &source).into()),
        }
    }

    /// The schemas that it lists, or that were chosen.
    pub fn parts(&self) -> Result<Vec<NamedSchema>> {
        self.document.parts().map_err(|error| self.trouble(&error))
    }

    pub fn form(&mut self, part: &NamedSchema) -> Result<PublishedForm> {
        let bundle = self.bundle(part)?;
        PublishedForm::try_from(bundle.schema.clone()).map_err(|error| self.locate(&bundle, &error))
    }

    fn bundle(&mut self, part: &NamedSchema) -> Result<Bundle> {
        self.document
            .bundle(part)
            .map_err(|error| self.trouble(&error))
    }

    fn trouble(&self, error: &file::Error) -> anyhow::Error {
        let source = error.path().and_then(|it| Source::read(it).ok());
        let bytes = Vec::new();
        let source = source.unwrap_or(Source {
            name: self.name.clone(),
            bytes,
        });
        Unreadable::in_source(error, &source).into()
    }

    fn locate(&self, bundle: &Bundle, error: &gpt_review::Error) -> anyhow::Error {
        let (origin, _) = bundle.origin(error.pointer());
        let error = error.moved(&origin.pointer);
        let (path, text) = self.document.file(&origin);
        let name = path.map_or(self.name.clone(), |it| it.display().to_string());
        let source = Source {
            name,
            bytes: text.into(),
        };
        match self.document.position(&origin) {
            Some(position) => anyhow!(source.at_position(position, error)),
            None => anyhow!("{error}\n --> {}", source.name),
        }
    }
}

/// A file that could be opened, and holds no schema that can be read.
#[derive(Debug)]
pub struct Unreadable(String);

impl Unreadable {
    fn in_source(error: &file::Error, source: &Source) -> Self {
        Self(match error.position() {
            Some((line, column)) => {
                let message = format_args!("line {line}, column {column}: {}", error.cause());
                source.at_position((line, column), message)
            }
            None => format!("{}: {}", source.name, error.cause()),
        })
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unreadable {}

/// The one schema that a FORM argument names.
pub struct Document {
    file: File,
    bundle: Bundle,
}

impl Document {
    pub async fn open(form: &Path) -> Result<Self> {
        Self::new(File::open(form).await?)
    }

    pub fn of_arrival(url: &reqwest::Url, reply: http::Reply) -> Result<Self> {
        Self::new(File::of_arrival(url, reply, None)?)
    }

    fn new(mut file: File) -> Result<Self> {
        let part = file.document.part().map_err(|error| file.trouble(&error))?;
        let bundle = file.bundle(&part)?;
        Ok(Self { file, bundle })
    }

    pub fn json(&self) -> &Value {
        self.file.document.json()
    }

    pub fn schema(&self) -> &Value {
        &self.bundle.schema
    }

    pub fn form(&self) -> Result<PublishedForm> {
        let form = PublishedForm::try_from(self.schema().clone());
        form.map_err(|error| self.file.locate(&self.bundle, &error))
    }

    /// What judges a body, unless the form has a keyword that a check would skip.
    pub fn checker(&self) -> Result<Checker> {
        Checker::new(self.extractor(), || {
            let form = self.form()?;
            self.ensure_checkable(&form).map(|()| form)
        })
    }

    pub fn ensure_checkable(&self, form: &PublishedForm) -> Result<()> {
        let checkable = form.ensure_checkable();
        checkable.map_err(|error| self.file.locate(&self.bundle, &error))
    }

    /// The form without the keywords that a check would skip. Each is listed on standard error.
    pub fn known_form(&self) -> Result<PublishedForm> {
        let known = self.form()?.without_unknown();
        let (form, notes) = known.map_err(|error| self.file.locate(&self.bundle, &error))?;
        for note in notes {
            let note = note.moved(&self.bundle.origin(note.pointer()).0.pointer);
            terminal::note(format_args!("warning: {note}"));
        }
        Ok(form)
    }

    /// The extractor for the form, unless it is outside the dialect of derived ones.
    pub fn extractor(&self) -> Result<Extractor<Body>, gpt_extract::Error> {
        // Only the text has every digit of a bound past 64 bits.
        let is_form =
            |text: &&str| serde_json::from_str(text).is_ok_and(|it: Value| it == *self.schema());
        let (origin, _) = self.bundle.origin("");
        let written = load::json_at(self.file.document.file(&origin).1, &origin.pointer);
        let written = written.map(|it| it.1).filter(is_form);
        Extractor::from_form(written.unwrap_or(&self.schema().to_string()))
            .map_err(|error| error.moved(|pointer| self.bundle.origin(pointer).0.pointer))
    }

    /// The same, but any other schema is tightened. What that ignores is listed on standard error.
    pub fn tightened(&self) -> Result<Extractor<Body>> {
        let tightened = |_| Extractor::from_document(self.file.document.clone());
        let extractor = (self.extractor().or_else(tightened))
            .map_err(|error| anyhow!("{error}\n --> {}", self.file.name))?;
        for note in extractor
            .report()
            .iter()
            .filter(|it| it.kind() == NoteKind::Ignored)
        {
            terminal::note(format_args!("warning: {note}"));
        }
        Ok(extractor)
    }
}

/// Opens a FORM argument.
pub async fn open(form: &Path) -> Result<PublishedForm> {
    Document::open(form).await?.form()
}

/// Standard input can be read only once.
pub fn ensure_one_stdin(first: &Path, second: &Path) -> Result<()> {
    anyhow::ensure!(
        load::split(first).0 != "-" || load::split(second).0 != "-",
        "only one argument can be `-`"
    );
    Ok(())
}
