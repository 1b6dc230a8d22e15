//! A stand-in for a model: a real vocabulary, and logits that are made up.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

pub struct Model {
    /// The bytes of each token, and none for a special one.
    pub tokens: Vec<Vec<u8>>,
    pub end: u32,
    ids: HashMap<Vec<u8>, u32>,
    /// The logits of each step are some stretch of this.
    noise: Vec<f32>,
}

impl Model {
    pub fn load(name: &str) -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
        let path = root.join(format!("target/live/vocabulary/{name}.json"));
        if !path.exists() {
            let status = Command::new(root.join("dev/scripts/vocabulary.py")).status()?;
            ensure!(status.success(), "the vocabularies could not be fetched");
        }
        let tokens: Vec<Vec<u8>> = serde_json::from_slice(&std::fs::read(path)?)?;
        let end = tokens.iter().position(Vec::is_empty);
        let mut rng = Rng::with_seed(1);
        Ok(Self {
            end: end.context("no token is special")? as u32,
            ids: tokens.iter().cloned().zip(0..).collect(),
            noise: (0..8 * tokens.len()).map(|_| rng.f32()).collect(),
            tokens,
        })
    }

    /// Splits `text` by taking the longest token again and again.
    pub fn split(&self, mut text: &[u8]) -> Result<Vec<u32>> {
        let mut tokens = Vec::new();
        while !text.is_empty() {
            let mut lengths = (1..=text.len().min(32)).rev();
            let found = lengths.find_map(|len| Some((*self.ids.get(&text[..len])?, len)));
            let (token, len) = found.context("no token has a byte of this body")?;
            tokens.push(token);
            text = &text[len..];
        }
        Ok(tokens)
    }

    pub fn text(&self, tokens: &[u32]) -> String {
        let bytes = tokens.iter().flat_map(|&it| &self.tokens[it as usize]);
        String::from_utf8_lossy(&Vec::from_iter(bytes.copied())).into_owned()
    }

    /// Writes noise, with `wish` on top. The logits are then in the cache, as when a model has just written them.
    pub fn step(&self, rng: &mut Rng, wish: Option<u32>, logits: &mut [f32]) {
        let start = rng.usize(..self.noise.len() - logits.len());
        logits.copy_from_slice(&self.noise[start..][..logits.len()]);
        if let Some(wish) = wish {
            logits[wish as usize] = 2.0;
        }
    }
}
