//! Loads a GGUF file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::{LogOptions, send_logs_to_tracing};

use super::prompt::{Template, is_control};
use crate::ask::{Failure, FailureKind};
use crate::guide::Vocabulary;

pub(super) static BACKEND: LazyLock<LlamaBackend> = LazyLock::new(|| {
    send_logs_to_tracing(LogOptions::default().with_logs_enabled(false));
    // It fails only if the application has started llama.cpp itself, which serves as well.
    LlamaBackend::init().unwrap_or_else(|_| LlamaBackend {})
});

/// A model, with what is worked out once for all its replies.
pub(super) struct Weights {
    pub model: LlamaModel,
    pub template: Template,
    pub vocabulary: Vocabulary,
    /// Held while a reply is written. llama.cpp's threads spin as they wait, so replies side by side would slow each other badly.
    pub turn: Mutex<()>,
}

impl Weights {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        Self::read(path).map_err(|why| {
            let message = format!("cannot load the model {}: {why}", path.display());
            Failure::new(FailureKind::NoSuchModel, message)
        })
    }

    fn read(path: &Path) -> Result<Self, String> {
        // llama.cpp tells why it failed only in its log.
        let mut magic = Vec::new();
        (File::open(path).and_then(|it| it.take(4).read_to_end(&mut magic)))
            .map_err(|it| it.to_string())?;
        if magic != b"GGUF" {
            return Err("it is not a GGUF file".to_owned());
        }
        let model = LlamaModel::load_from_file(&BACKEND, path, &LlamaModelParams::default()).map_err(|_| {
            "the file is damaged or incomplete, too large for the memory, or of a kind that this llama.cpp does not know"
        })?;
        let (template, vocab) = (Template::of(&model)?, model.vocab());
        let tokens = vocab.tokens().map(|token| match is_control(&vocab, token) {
            true => Vec::new(),
            false => vocab.token_to_piece(token, false, None),
        });
        let vocabulary = Vocabulary::new(tokens, template.end(&model)?.0.cast_unsigned());
        Ok(Self {
            model,
            template,
            vocabulary,
            turn: Mutex::new(()),
        })
    }
}
