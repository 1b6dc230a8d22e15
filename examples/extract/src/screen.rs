//! Shows the loop's progress on standard error. On a terminal the value is redrawn as it grows.

use std::io::{IsTerminal, stderr};

use gpt_extract::ask::Progress;
use serde_json::Value;

pub struct Screen {
    is_terminal: bool,
    /// How many lines the value takes up now.
    height: usize,
}

impl Screen {
    pub fn new() -> Self {
        let is_terminal = stderr().is_terminal();
        Self {
            is_terminal,
            height: 0,
        }
    }

    pub fn show(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Asking(number) => eprintln!("try {number}"),
            Progress::Writing {
                partial: Some(partial),
                ..
            } if self.is_terminal => {
                let value: Value = partial
                    .to_string()
                    .parse()
                    .expect("a partial value is JSON");
                self.draw(&format!("{value:#}\n"));
            }
            Progress::Rejected(attempt) => {
                self.height = 0;
                eprintln!("rejected {}", attempt.faults);
            }
            _ => {}
        }
    }

    fn draw(&mut self, text: &str) {
        // The text is a model's, so it may not drive the terminal. Unwrapped, a line is a line.
        let text = text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        let up = "\x1b[A".repeat(self.height);
        eprint!("{up}\x1b[J\x1b[?7l{text}\x1b[?7h");
        self.height = text.lines().count();
    }
}

/// The typed value takes its place.
impl Drop for Screen {
    fn drop(&mut self) {
        if self.height > 0 {
            self.draw("");
        }
    }
}
