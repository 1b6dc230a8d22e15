//! Keeps the generated parts of a page in `docs` current.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::Report;
use crate::cargo;

pub struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    /// Opens the page `name`, and notes on it this machine and the versions of `peers`.
    pub fn open(name: &str, peers: &[&str]) -> Result<Self> {
        let path = cargo::workspace().join("../../docs").join(name);
        let text = fs::read_to_string(&path);
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        let mut page = Self { path, text };
        page.replace("machine", &machine(peers)?)?;
        Ok(page)
    }

    pub fn update(&mut self, section: &str, report: &Report) -> Result<()> {
        self.replace(section, &report.markdown())?;
        if let Some(chart) = &report.chart {
            fs::write(self.path.with_extension("svg"), chart)?;
        }
        Ok(fs::write(&self.path, &self.text)?)
    }

    fn replace(&mut self, name: &str, block: &str) -> Result<()> {
        let (begin, end) = (
            format!("<!-- begin {name} -->"),
            format!("<!-- end {name} -->"),
        );
        let missing = || format!("{} lacks `{begin}` or `{end}`", self.path.display());
        let (before, rest) = self.text.split_once(&begin).with_context(missing)?;
        let (_, after) = rest.split_once(&end).with_context(missing)?;
        self.text = format!("{before}{begin}\n\n{block}\n{end}{after}");
        Ok(())
    }
}

fn machine(peers: &[&str]) -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let fact = |name: &str| {
        let line = processors.lines().find(|line| line.starts_with(name))?;
        Some(line.split_once(':')?.1.trim())
    };
    let processor = match (fact("model name"), fact("cpu family")) {
        (Some(model), Some(family)) => format!("{model} (family {family})"),
        _ => "an unknown processor".to_owned(),
    };
    let cores = std::thread::available_parallelism()?;
    let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
    let rustc = cargo::output(Command::new("rustc").arg("--version"))?;
    let peers = cargo::versions(cargo::workspace(), peers)?;
    Ok(format!(
        "- Hardware: {cores} cores of {processor}, {arch} {os}.\n- Compiler: {}.\n- Peers: {peers}.\n",
        rustc.trim()
    ))
}
