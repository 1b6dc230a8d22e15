//! Models behind the `claude` and `codex` commands.
//!
//! No shell is involved, no argument starts with a stranger's text, and the command runs in an
//! empty folder, with all the tools turned off that can be.

use std::{
    env, fs,
    io::{Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use gpt_extract::ask::{Message, Reply};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use super::transcript;
use crate::terminal;

/// A read-only sandbox can still read files, and the model could post what it read.
const CODEX_WITHOUT_TOOLS: &[&str] = &[
    "features.shell_tool=false",
    "features.unified_exec=false",
    "features.view_image=false",
    "features.apps=false",
    "features.plugins=false",
    "features.multi_agent=false",
    "agents.enabled=false",
    "features.browser_use=false",
    "features.computer_use=false",
    r#"web_search="disabled""#,
];

/// The user's instructions and memory must not stand beside a stranger's prompt, nor their hooks run
/// on it. `--bare` would drop their login too. The first is enough since version 2.1.169, and an
/// older version ignores a variable where it would refuse a flag.
const CLAUDE_UNCUSTOMIZED: &[&str] = &[
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
];

pub async fn claude(model: Option<&str>, messages: &[Message], form: &Value) -> Result<Reply> {
    let mut command = Command::new("claude");
    command.args(["-p", "--system-prompt", &instructions(messages)]);
    command.args(["--json-schema", &form.to_string()]);
    command.args([
        "--tools",
        "",
        "--strict-mcp-config",
        "--no-session-persistence",
    ]);
    command.args(["--settings", r#"{"disableAllHooks":true}"#]);
    command.envs(CLAUDE_UNCUSTOMIZED.iter().map(|name| (name, "1")));
    command.args(model.into_iter().flat_map(|model| ["--model", model]));
    run(command, tempfile::tempdir()?.path(), messages).await
}

pub async fn codex(model: Option<&str>, messages: &[Message], form: &Value) -> Result<Reply> {
    let folder = tempfile::tempdir()?;
    let schema = folder.path().join("form.json");
    fs::write(&schema, form.to_string())?;
    // `-c` reads TOML, and a JSON string is a TOML string once DEL is escaped too.
    let instructions = terminal::inert(&Value::from(instructions(messages)).to_string());

    let mut command = Command::new("codex");
    command.args([
        "exec",
        "--skip-git-repo-check",
        "--ephemeral",
        "-s",
        "read-only",
    ]);
    // The user's configuration is where MCP servers are named.
    command.arg("--ignore-user-config");
    let home = codex_home()?;
    command.env("CODEX_HOME", home.path());
    command.args(
        CODEX_WITHOUT_TOOLS
            .iter()
            .flat_map(|setting| ["-c", setting]),
    );
    command.args(["-c", &format!("developer_instructions={instructions}")]);
    command.args(model.into_iter().flat_map(|model| ["--model", model]));
    command.arg("--output-schema").arg(schema).arg("-");
    run(command, folder.path(), messages).await
}

/// A home with nothing but the user's login. Their own has instructions and skills, which would be sent with the prompt.
fn codex_home() -> Result<TempDir> {
    let own = env::var_os("CODEX_HOME").map(PathBuf::from);
    let own = own.or_else(|| Some(env::home_dir()?.join(".codex")));
    let home = tempfile::tempdir()?;
    if let Some(login) = own.and_then(|it| it.join("auth.json").canonicalize().ok()) {
        // With a link, a token that codex renews is kept.
        #[cfg(unix)]
        std::os::unix::fs::symlink(login, home.path().join("auth.json"))?;
        #[cfg(not(unix))]
        fs::copy(login, home.path().join("auth.json"))?;
    }
    Ok(home)
}

fn instructions(messages: &[Message]) -> String {
    // No argument can hold a NUL.
    let prompt = transcript::system(messages).replace('\0', "\u{fffd}");
    format!("Write one JSON value for an address that describes itself as follows.\n\n{prompt}")
}

async fn run(mut command: Command, folder: &Path, messages: &[Message]) -> Result<Reply> {
    let name = command.as_std().get_program().display().to_string();
    let mut input = tempfile::tempfile()?;
    input.write_all(transcript::transcript(messages).as_bytes())?;
    input.rewind()?;
    let output = command
        .current_dir(folder)
        .stdin(input)
        .kill_on_drop(true)
        .output()
        .await;
    let output = output.with_context(|| format!("cannot run `{name}`"))?;

    let said = String::from_utf8_lossy(if output.stderr.is_empty() {
        &output.stdout
    } else {
        &output.stderr
    });
    let lines: Vec<_> = said.lines().collect();
    let last = terminal::quoted(&lines[lines.len().saturating_sub(10)..].join("\n"));
    ensure!(
        output.status.success(),
        "`{name}` failed ({})\n{last}",
        output.status
    );
    let text = String::from_utf8(output.stdout);
    Ok(text
        .with_context(|| format!("`{name}` did not print UTF-8"))?
        .into())
}
