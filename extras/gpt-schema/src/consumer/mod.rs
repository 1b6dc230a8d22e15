//! What each consumer does with a form, and the copy of a form that it takes.
//!
//! `known` lists what each is known to take and enforce, `rules` what goes wrong with certain
//! values and combinations, and [`Survey`] holds a form to both. Whatever neither speaks of is a
//! finding too.

mod known;
mod mend;
mod overrun;
mod questions;
mod rules;
mod site;
mod spelling;
mod survey;
mod syntax;
mod view;
mod words;

use std::{fmt, str::FromStr};

pub use overrun::let_overruns_show;
pub use rules::{DATE, Outcome, Reshape, Room, room, takes_name};
pub use site::Site;
pub use survey::{Hit, Survey};
pub use view::view;

use crate::Error;

/// A program or service that is handed a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Consumer {
    /// OpenAI's strict structured outputs, and the `codex` command.
    OpenAi,
    /// Anthropic's strict tools and structured outputs.
    Anthropic,
    /// The `claude --json-schema` command.
    Claude,
    /// Gemini's `responseJsonSchema`.
    Gemini,
    /// llama.cpp's grammars.
    LlamaCpp,
    /// Ollama's `format`.
    Ollama,
    /// The llguidance library.
    Llguidance,
    /// The xgrammar library, which is vLLM's default.
    Xgrammar,
    /// An MCP tool's `inputSchema`, and GPT Actions.
    Mcp,
}

impl Consumer {
    /// Every consumer, in the order of a review.
    pub const ALL: &[Self] = &[
        Self::OpenAi,
        Self::Anthropic,
        Self::Claude,
        Self::Gemini,
        Self::LlamaCpp,
        Self::Ollama,
        Self::Llguidance,
        Self::Xgrammar,
        Self::Mcp,
    ];

    /// The name that a review shows and [`FromStr`] reads, such as `llama.cpp`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::LlamaCpp => "llama.cpp",
            Self::Ollama => "ollama",
            Self::Llguidance => "llguidance",
            Self::Xgrammar => "xgrammar",
            Self::Mcp => "mcp",
        }
    }
}

impl fmt::Display for Consumer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Consumer {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut all = Self::ALL.iter().copied();
        all.find(|it| it.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|it| it.name()).collect();
                Error::at("", format!("{name:?} is not one of {}", names.join(", ")))
            })
    }
}

/// How a fact about a consumer is known. It is shown as `run`, `doc`, `src`, `rep` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// Tried with the real program.
    Run,
    /// From the vendor's documentation.
    Doc,
    /// Read in its source, or in that of its client library.
    Source,
    /// From a user's report.
    Report,
    /// It is not: nothing says that the consumer takes this.
    Unknown,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run => "run",
            Self::Doc => "doc",
            Self::Source => "src",
            Self::Report => "rep",
            Self::Unknown => "unknown",
        })
    }
}
