//! llguidance, with its default slices of the vocabulary.

use std::sync::Arc;

use anyhow::{Context, Result};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{ApproximateTokEnv, TokEnv, TokRxInfo, TokTrie};
use llguidance::{Matcher, ParserFactory};

use super::{Compiled, Reply, Side};
use crate::model::Model;
use crate::scan;

#[derive(Clone)]
struct Llguidance<T> {
    inner: T,
    /// Whether it tries the best token by itself, and makes a mask only if that is refused.
    checks_first: bool,
}

pub fn set_up(model: &Model, checks_first: bool) -> Result<Box<dyn Side>> {
    let marked = |(id, token): (usize, &Vec<u8>)| match token[..] {
        [] => [
            &[TokTrie::SPECIAL_TOKEN_MARKER],
            format!("<|{id}|>").as_bytes(),
        ]
        .concat(),
        _ => token.clone(),
    };
    let tokens = Vec::from_iter(model.tokens.iter().enumerate().map(marked));
    let trie = TokTrie::from(&TokRxInfo::new(tokens.len() as u32, model.end), &tokens);
    // A tokenizer that does not claim to be canonical lets it allow every split of a text, as the other sides do.
    let tokenizer: TokEnv = Arc::new(ApproximateTokEnv::new(trie));
    let mut inner = ParserFactory::new_simple(&tokenizer)?;
    inner.quiet();
    Ok(Box::new(Llguidance {
        inner,
        checks_first,
    }))
}

impl Side for Llguidance<ParserFactory> {
    fn compile(&self, schema: &str) -> Result<Box<dyn Compiled + '_>> {
        let grammar = TopLevelGrammar::from_json_schema(serde_json::from_str(schema)?);
        Ok(Box::new(Llguidance {
            inner: Matcher::new(Ok(self.inner.create_parser(grammar)?)),
            checks_first: self.checks_first,
        }))
    }
}

impl Compiled for Llguidance<Matcher> {
    fn begin(&self, _: usize) -> Result<Box<dyn Reply + '_>> {
        // Clones share the lexer, so a reply gains from the states that earlier ones have built.
        Ok(Box::new(self.clone()))
    }
}

impl Reply for Llguidance<Matcher> {
    fn pick(&mut self, logits: &[f32]) -> Result<u32> {
        if self.checks_first {
            let token = scan::best(logits);
            if self.inner.try_consume_tokens(&[token])? == 1 {
                return Ok(token);
            }
        }
        let mask = self.inner.compute_mask()?;
        let token = scan::best_allowed(logits, mask.as_slice()).context("its mask is empty")?;
        self.inner.consume_token(token)?;
        Ok(token)
    }

    fn is_done(&mut self) -> bool {
        self.inner.is_stopped()
    }
}
