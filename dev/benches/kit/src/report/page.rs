//! Keeps the generated parts of docs/performance.md current.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::Report;
use crate::cargo;

#[rustfmt::skip]
const PEERS: &[&str] = &[
    "corvus-json-schema", "jsonschema", "serde", "serde_json", "sonic-rs", "simd-json", "jsony", "jiter", "garde",
    "axum", "jsonmodem", "jsonrepair", "llm_json",
];

pub struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    /// Opens the page, and notes on it this machine and the versions of the peers.
    pub fn open() -> Result<Self> {
        let path = cargo::workspace().join("../../docs/performance.md");
        let text = fs::read_to_string(&path);
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        let mut page = Self { path, text };
        page.replace("machine", &machine()?)?;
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

fn machine() -> Result<String> {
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
    let peers = cargo::versions(cargo::workspace(), PEERS)?;
    Ok(format!(
        "- Hardware: {cores} cores of {processor}, {arch} {os}.\n- Compiler: {}.\n- Peers: {peers}.\n",
        rustc.trim()
    ))
}
