//! Runs the binary in a scratch folder.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Scratch(pub TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A note of at most `max` characters.
pub fn note_form(max: u64) -> Value {
    json!({
        "type": "object",
        "properties": {"text": {"type": "string", "description": "What to say.", "minLength": 1, "maxLength": max}},
        "required": ["text"],
        "additionalProperties": false,
    })
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("stdin", "")
    }

    /// Adds a file. The one called `stdin` is standard input.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gptform"));
        command.args(args).current_dir(&self.0);
        // No test may find the user's key or the user's own `claude`.
        command
            .env_remove("OPENAI_API_KEY")
            .env("PATH", self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(fs::File::open(self.0.path().join("stdin")).unwrap());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.command(args))
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    /// Asserts the exit status, and that `words` were printed on either stream.
    #[track_caller]
    pub fn expect(self, code: i32, words: &str) -> Self {
        let is_said = self.out.contains(words) || self.err.contains(words);
        assert!(
            self.code == code && is_said,
            "exit {}\n{}\n{}",
            self.code,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}
