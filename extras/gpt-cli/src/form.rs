//! A FORM argument: a file, `-`, or an address.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use gpt_compiler::schema_file;
use gpt_extract::{Body, Extractor};
use gpt_review::PublishedForm;
use serde_json::Value;

use crate::{http, source::Source};

/// A schema as it was read, on its own or as the `s` of an arrival.
pub struct Document {
    source: Source,
    json: Value,
}

impl Document {
    pub async fn open(form: &Path) -> Result<Self> {
        let is_url = |text: &&str| {
            let scheme = text.split_once("://").map(|it| it.0.to_ascii_lowercase());
            matches!(scheme.as_deref(), Some("http" | "https"))
        };
        match form.to_str().filter(is_url) {
            Some(url) => {
                let url = http::parse_url(url).map_err(|error| anyhow!("{url}: {error}"))?;
                Self::of_arrival(&url, http::Peer::new(&url)?.arrive().await?)
            }
            None => Self::parse(without_snapshot_header(Source::read(form)?)),
        }
    }

    pub fn of_arrival(url: &reqwest::Url, reply: http::Reply) -> Result<Self> {
        let name = http::shown(url);
        let document = Self::parse(Source {
            name,
            bytes: reply.body,
        })?;
        if document.json.get("s").is_none() {
            bail!(
                "{} is not a GPT address: its reply has no form, `s`",
                document.source.name
            );
        }
        Ok(document)
    }

    fn parse(source: Source) -> Result<Self> {
        match schema_file::parse(&source.bytes) {
            Ok(json) => Ok(Self { source, json }),
            Err(error) => match error.position() {
                Some(position) => bail!(source.at_position(position, error)),
                None => bail!("{}: {error}", source.name),
            },
        }
    }

    /// Where the form is. No keyword is called `s`, so only an arrival has one.
    fn pointer(&self) -> &'static str {
        if self.json.get("s").is_some() {
            "/s"
        } else {
            ""
        }
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    pub fn schema(&self) -> &Value {
        self.json.get("s").unwrap_or(&self.json)
    }

    pub fn form(&self) -> Result<PublishedForm> {
        PublishedForm::try_from(self.schema().clone()).map_err(|error| self.locate(&error))
    }

    /// The form, unless it has a keyword that a check would skip.
    pub fn checkable_form(&self) -> Result<PublishedForm> {
        let form = self.form()?;
        form.ensure_checkable()
            .map_err(|error| self.locate(&error))?;
        Ok(form)
    }

    /// The matcher for the form, unless it is outside the dialect of derived ones.
    pub fn extractor(&self) -> Result<Extractor<Body>, gpt_extract::Error> {
        // Only the text has every digit of a bound past 64 bits.
        let is_form =
            |text: &&str| serde_json::from_str(text).is_ok_and(|it: Value| it == *self.schema());
        let written = self.source.text_at(self.pointer()).filter(is_form);
        Extractor::from_form(written.unwrap_or(&self.schema().to_string()))
    }

    fn locate(&self, error: &gpt_review::Error) -> anyhow::Error {
        let pointer = format!("{}{}", self.pointer(), error.pointer());
        anyhow!(self.source.at_pointer(&pointer, error))
    }
}

/// Opens a FORM argument.
pub async fn open(form: &Path) -> Result<PublishedForm> {
    Document::open(form).await?.form()
}

/// Standard input can be read only once.
pub fn ensure_one_stdin(first: &Path, second: &Path) -> Result<()> {
    anyhow::ensure!(
        first != "-" || second != "-",
        "only one argument can be `-`"
    );
    Ok(())
}

/// Blanks the `---` block that insta puts first, and keeps the lines' numbers.
fn without_snapshot_header(mut source: Source) -> Source {
    let mut lines = source.bytes.split_inclusive_mut(|&byte| byte == b'\n');
    let is_rule = |line: &[u8]| line.trim_ascii_end() == b"---";
    let Some(first) = lines.next().filter(|line| is_rule(line)) else {
        return source;
    };
    let mut header = vec![first];
    for line in lines {
        let is_last = is_rule(line);
        header.push(line);
        if is_last {
            header
                .into_iter()
                .flatten()
                .filter(|it| **it != b'\n')
                .for_each(|it| *it = b' ');
            break;
        }
    }
    source
}
