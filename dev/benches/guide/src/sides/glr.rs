//! glrmask, with its default strategy.

use anyhow::{Context, Result, ensure};
use glrmask::{Constraint, ConstraintState, Grammar, Vocab};

use super::{Compiled, Reply, Side};
use crate::model::Model;
use crate::scan;

pub fn set_up(model: &Model) -> Result<Box<dyn Side>> {
    let tokens = (0..).zip(model.tokens.iter().cloned());
    let vocabulary = Vocab::new(tokens.filter(|it| !it.1.is_empty()).collect());
    // It does part of its work on a vocabulary during the first compilation, which is not to be counted.
    vocabulary.compile(r#"{"type": "array", "items": {"type": "string", "maxLength": 8}}"#)?;
    Ok(Box::new(vocabulary))
}

impl Side for Vocab {
    fn compile(&self, schema: &str) -> Result<Box<dyn Compiled + '_>> {
        Ok(Box::new(Grammar::from_json_schema(schema)?.compile(self)?))
    }
}

impl Compiled for Constraint {
    fn begin(&self, _: usize) -> Result<Box<dyn Reply + '_>> {
        let (state, mask) = (self.start(), vec![0; self.mask_len()]);
        Ok(Box::new(Masking { state, mask }))
    }
}

struct Masking<'a> {
    state: ConstraintState<'a>,
    mask: Vec<u32>,
}

impl Reply for Masking<'_> {
    fn pick(&mut self, logits: &[f32]) -> Result<u32> {
        self.state.fill_mask(&mut self.mask);
        let token = scan::best_allowed(logits, &self.mask).context("its mask is empty")?;
        ensure!(
            self.state.commit_token(token),
            "it refuses a token of its mask"
        );
        Ok(token)
    }

    fn is_done(&mut self) -> bool {
        self.state.is_accepting()
    }
}
