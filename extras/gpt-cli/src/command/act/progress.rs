//! What the user sees while a model writes.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use gpt_extract::{
    FaultKind,
    ask::{Ending, Progress},
};

use crate::terminal;

/// The end of the reply that a terminal shows, in characters.
const TAIL: usize = 50;
/// How often a log is told that the model is still at work.
const PAUSE: Duration = Duration::from_secs(30);

pub struct Reporter {
    tries: u8,
    is_terminal: bool,
    /// Whether the terminal's last line is one that is written over.
    is_showing: bool,
    last_note: Instant,
}

impl Reporter {
    pub fn new(tries: u8) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|it| it == "dumb");
        Self {
            tries,
            is_terminal: io::stderr().is_terminal() && !is_dumb,
            is_showing: false,
            last_note: Instant::now(),
        }
    }

    pub fn tell(&mut self, progress: Progress<'_>) {
        match progress {
            Progress::Asking(attempt) => {
                self.note(format!("asking the model, try {attempt} of {}", self.tries))
            }
            Progress::Writing { text, .. } if self.is_terminal => self.show(text),
            Progress::Writing { text, .. } if self.last_note.elapsed() >= PAUSE => {
                self.note(format!("  still writing, at {} bytes", text.len()));
            }
            Progress::Rejected(attempt) => {
                let hint = match attempt.ending {
                    Ending::CutOff => " (it ran out of tokens, and must be shorter)",
                    Ending::Stopped => " (the model was stopped there)",
                    _ => "",
                };
                let lines = attempt.faults.iter().map(|fault| match fault.kind() {
                    // The judge of a foreign schema gives the place in its own words.
                    FaultKind::Custom => format!("rejected: {}", terminal::inert(fault.reason())),
                    _ => format!("rejected: {fault}"),
                });
                self.note(lines.collect::<Vec<_>>().join("\n") + hint);
            }
            _ => {}
        }
    }

    fn show(&mut self, text: &str) {
        let start = text.char_indices().nth_back(TAIL).map_or(0, |it| it.0);
        let tail = text[start..]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let line = match text.len() {
            0 => "thinking".to_owned(),
            bytes => format!("{bytes} bytes > {}", terminal::inert(&tail)),
        };
        // Wrapping is off meanwhile, so that it stays one line at any width.
        terminal_write(&format!("\r\x1b[K\x1b[?7l  {line}\x1b[?7h"));
        self.is_showing = true;
    }

    fn note(&mut self, text: String) {
        self.clear();
        terminal::note(text);
        self.last_note = Instant::now();
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.is_showing) {
            terminal_write("\r\x1b[K");
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.clear();
    }
}

fn terminal_write(codes: &str) {
    // If standard error is gone, there is nowhere to say so.
    let _ = io::Write::write_all(&mut io::stderr(), codes.as_bytes());
}
