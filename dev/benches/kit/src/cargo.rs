//! Where the benchmark's files are, and the tools that it runs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The `benches` folder.
pub fn workspace() -> &'static Path {
    let kit = Path::new(env!("CARGO_MANIFEST_DIR"));
    kit.parent().expect("the kit is in a folder")
}

/// A folder for files that a section makes.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = workspace().join("target/scratch").join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// `cargo build` in `folder`.
pub fn build(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder).args(["build", "--quiet"]);
    cargo
}

/// What `command` prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = (command.output()).with_context(|| format!("cannot run {program}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{errors}");
    Ok(String::from_utf8(output.stdout)?)
}

/// The versions of `packages` in the lock file in `folder`, as a list in prose.
pub fn versions(folder: &Path, packages: &[&str]) -> Result<String> {
    let lock = fs::read_to_string(folder.join("Cargo.lock"))?;
    let mut listed = Vec::new();
    for package in packages {
        let heading = format!("name = \"{package}\"\nversion = \"");
        let entries = lock.split(&heading).skip(1);
        let versions: Vec<_> = entries.filter_map(|rest| rest.split('"').next()).collect();
        ensure!(!versions.is_empty(), "{package} is not in the lock file");
        listed.push(format!("{package} {}", versions.join(" and ")));
    }
    Ok(listed.join(", "))
}
