//! Our guide as it is by default, so it also records where a bound overrules the model.

use anyhow::Result;
use gpt_extract::guide::{Guide, Vocabulary};
use gpt_extract::{Body, Extractor};

use super::{Compiled, Reply, Side};
use crate::model::Model;

pub fn set_up(model: &Model) -> Result<Box<dyn Side>> {
    Ok(Box::new(Vocabulary::new(&model.tokens, model.end)))
}

impl Side for Vocabulary {
    fn compile(&self, schema: &str) -> Result<Box<dyn Compiled + '_>> {
        Ok(Box::new((Extractor::from_schema(schema)?, self)))
    }
}

impl Compiled for (Extractor<Body>, &Vocabulary) {
    fn begin(&self, budget: usize) -> Result<Box<dyn Reply + '_>> {
        Ok(Box::new(self.0.guide(self.1, budget)?))
    }

    fn keeps_budget(&self) -> bool {
        true
    }
}

impl Reply for Guide<'_, Body> {
    fn pick(&mut self, logits: &[f32]) -> Result<u32> {
        Ok(Guide::pick(self, logits))
    }

    fn is_done(&mut self) -> bool {
        Guide::is_done(self)
    }
}
