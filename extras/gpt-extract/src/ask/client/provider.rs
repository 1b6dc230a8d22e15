//! What each provider takes, by its documentation and by what genai sends to it.

use genai::adapter::AdapterKind::{self, *};

use crate::Consumer;

/// How a schema gets to a model, for [`Genai::schema_mode`](super::Genai::schema_mode).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaMode {
    /// As the response format, which the provider holds the model to.
    Format,
    /// As the parameters of a tool that the model must call.
    Tool,
    /// In the prompt, with the provider's JSON mode on if it has one.
    Json,
    /// Only in the prompt.
    Prompt,
}

#[derive(Clone, Copy)]
pub(super) struct Provider {
    /// The way that all of its models take.
    pub mode: SchemaMode,
    /// Whose rules its response format and its tools have, if that is known.
    pub consumer: Option<Consumer>,
    /// Whether it puts the schema into the prompt. Others with the same rules only hold the model to it.
    pub shows_schema: bool,
    pub files: Files,
    /// Whether it has OpenAI's API for chat.
    pub has_chat_api: bool,
}

/// The attachments that are taken. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Files {
    None,
    Images,
    Documents,
}

impl Provider {
    /// `is_elsewhere` says that it is not served at its own endpoint.
    pub fn of(kind: AdapterKind, model: &str, is_elsewhere: bool) -> Self {
        let held = |consumer, files| (SchemaMode::Format, Some(consumer), files);
        let (mode, consumer, files) = match kind {
            // llama.cpp's limits are the narrowest of the servers that may be there.
            OpenAI if is_elsewhere && !is_openais(model) => held(Consumer::LlamaCpp, Files::Images),
            Omlx | Custom(_) => held(Consumer::LlamaCpp, Files::Images),
            // A fine-tuned model refuses a format that has bounds.
            OpenAI | OpenAIResp if model.starts_with("ft:") => {
                (SchemaMode::Json, None, Files::Documents)
            }
            OpenAI | OpenAIResp => held(Consumer::OpenAi, Files::Documents),
            Xai | Mistral | Together | Fireworks => held(Consumer::OpenAi, Files::Images),
            Anthropic => held(Consumer::Anthropic, Files::Documents),
            Gemini | GeminiIx => held(Consumer::Gemini, Files::Documents),
            Vertex if model.starts_with("gemini") => held(Consumer::Gemini, Files::Documents),
            // Ollama's cloud ignores a format.
            Ollama if !model.ends_with("-cloud") && !model.ends_with(":cloud") => {
                held(Consumer::Ollama, Files::Images)
            }
            DeepSeek => (SchemaMode::Json, None, Files::None),
            Kimi | Moonshot | Zai | BigModel | Aliyun | QwenCloud | Mimo => {
                (SchemaMode::Json, None, Files::Images)
            }
            Cohere | MiniMax => (SchemaMode::Prompt, None, Files::None),
            Vertex | OpenRouter => (SchemaMode::Prompt, None, Files::Documents),
            _ if is_bedrock(kind) => (SchemaMode::Prompt, None, Files::Documents),
            // What Groq and the routers take depends on the model.
            _ => (SchemaMode::Prompt, None, Files::Images),
        };
        let has_own_api = matches!(
            kind,
            OpenAIResp
                | Anthropic
                | Gemini
                | GeminiIx
                | Vertex
                | Ollama
                | OllamaCloud
                | Cohere
                | MiniMax
                | Baidu
                | OpenCodeGo
        );
        Self {
            mode,
            consumer,
            shows_schema: matches!(
                kind,
                OpenAI | OpenAIResp | Anthropic | Gemini | GeminiIx | Vertex
            ),
            files,
            has_chat_api: !has_own_api && !is_bedrock(kind),
        }
    }
}

/// Which kinds there are depends on genai's features.
fn is_bedrock(kind: AdapterKind) -> bool {
    kind.as_lower_str().starts_with("bedrock")
}

fn is_openais(model: &str) -> bool {
    let is_listed = matches!(AdapterKind::from_model(model), Ok(OpenAI | OpenAIResp));
    is_listed || model.starts_with("ft:")
}

/// The provider that a name says. genai guesses more, and would send `deepseek-r1:8b` or `glm4` to a vendor.
pub(super) fn named(name: &str) -> Option<AdapterKind> {
    let guess = AdapterKind::from_model(name).ok();
    if let Some((prefix, _)) = name.split_once("::") {
        let is_plan = |kind: &AdapterKind| {
            matches!(kind, Zai | Baidu) && prefix.starts_with(kind.as_lower_str())
        };
        return AdapterKind::from_lower_str(prefix).or(guess.filter(is_plan));
    }
    // Only Ollama's names have a tag or an owner.
    let is_hosted = ["gpt-", "claude-", "gemini-"]
        .iter()
        .any(|it| name.starts_with(it))
        && !name.contains([':', '/']);
    guess.filter(|_| is_hosted).or(Some(Ollama))
}
