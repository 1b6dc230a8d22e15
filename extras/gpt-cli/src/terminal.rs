//! All output. Much of it is a stranger's text, so none of it may drive the terminal.

use std::{
    fmt::{Display, Write as _},
    io::{self, IsTerminal, Write},
    pin::pin,
    time::{Duration, Instant},
};

use anstyle::AnsiColor;
use anyhow::{Context, Result};

/// Prints a result, and ends its last line.
pub fn print(text: impl Display) -> Result<()> {
    deliver(write(anstream::stdout(), text))
}

/// Prints exact bytes to a file or a pipe, and their text to a terminal.
pub fn pass(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout.is_terminal() {
        true => print(String::from_utf8_lossy(bytes)),
        false => deliver(stdout.write_all(bytes).and_then(|()| stdout.flush())),
    }
}

/// Marks each line of a stranger's text, so that none passes for one of ours.
pub fn quoted(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("  > {line}\n"))
        .collect()
}

/// Awaits `work`, and shows every few seconds that it is still going.
pub async fn patiently<T>(work: impl Future<Output = T>) -> T {
    let (mut work, start) = (pin!(work), Instant::now());
    let mut pause = Duration::from_secs(5);
    loop {
        match tokio::time::timeout(pause, &mut work).await {
            Ok(result) => return result,
            Err(_) => note(format_args!(
                "  still waiting after {} s",
                start.elapsed().as_secs()
            )),
        }
        pause = Duration::from_secs(30).min(pause * 2);
    }
}

/// Prints progress or a diagnostic.
pub fn note(text: impl Display) {
    // If standard error is gone, there is nowhere to say so.
    let _ = write(anstream::stderr(), text);
}

/// A reader that has seen enough, such as `head`, is no trouble.
fn deliver(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

fn write(mut stream: impl Write, text: impl Display) -> io::Result<()> {
    let mut out = String::new();
    for line in text.to_string().lines() {
        out += &paint(&inert(line));
        out.push('\n');
    }
    stream.write_all(out.as_bytes())?;
    stream.flush()
}

/// Spells control and direction characters as `\u001b`, which keeps JSON the same JSON.
pub fn inert(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    for c in line.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() && c != '\t' || reorders {
            let _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Colours the verdict that starts a line (`fails: ...`) or is all that follows a name.
fn paint(line: &str) -> String {
    let Some((label, rest)) = line.split_once(": ") else {
        return line.to_owned();
    };
    let colour = |word| match word {
        "error" | "fails" | "refused" | "rejected" | "wider" => Some(AnsiColor::Red),
        "undecided" | "warning" | "warns" => Some(AnsiColor::Yellow),
        "accepted" | "holds" | "narrower" | "ok" => Some(AnsiColor::Green),
        _ => None,
    };
    let style = |word| colour(word).map(|it| it.on_default().bold());
    match (style(label.trim_start()), style(rest)) {
        (Some(style), _) => format!("{style}{label}{style:#}: {rest}"),
        (_, Some(style)) => format!("{label}: {style}{rest}{style:#}"),
        _ => line.to_owned(),
    }
}
