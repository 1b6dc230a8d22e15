//! From messages to tokens, so that only the chat template can write a control token.

use llama_cpp_2::model::{LlamaChatMessage, LlamaChatTemplate, LlamaModel};
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token_type::LlamaTokenAttr;
use llama_cpp_2::vocab::LlamaVocab;

use crate::ask::Role;

/// The template never sees a message. It is given the message's position between two of these, which are for private use.
const FENCE: char = '\u{E000}';
/// Whitespace that follows the fences, and so is lost if the template trims its messages.
const PROBE: char = '\x0C';

pub(super) struct Template(LlamaChatTemplate);

impl Template {
    pub fn of(model: &LlamaModel) -> Result<Self, &'static str> {
        let why = "it has no chat template; use a model that is tuned for chat, which often has `instruct` in its name";
        model.chat_template(None).map(Self).map_err(|_| why)
    }

    /// The token that ends the model's turn. It is not always the one that the file names as the end of a text.
    pub fn end(&self, model: &LlamaModel) -> Result<LlamaToken, &'static str> {
        let turns = [Role::User, Role::Assistant, Role::User].map(|role| (role, "Hello"));
        let (tokens, vocab) = (self.tokens(model, &turns)?, model.vocab());
        Ok(tokens
            .into_iter()
            .rfind(|&it| vocab.is_eog(it))
            .unwrap_or(vocab.eos()))
    }

    /// The prompt, up to the start of the model's turn.
    pub fn tokens(
        &self,
        model: &LlamaModel,
        messages: &[(Role, &str)],
    ) -> Result<Vec<LlamaToken>, &'static str> {
        let stand_ins = messages.iter().enumerate().map(|(index, (role, _))| {
            LlamaChatMessage::new(
                role.name().to_owned(),
                format!("{FENCE}{index}{FENCE}{PROBE}"),
            )
            .expect("neither has a NUL")
        });
        let outline = (model.apply_chat_template(&self.0, &Vec::from_iter(stand_ins), true))
            .map_err(|_| "its chat template is not one that llama.cpp knows")?;

        let mut prompt = Prompt {
            vocab: model.vocab(),
            tokens: Vec::new(),
            text: String::new(),
        };
        let mut pieces = outline.split(FENCE);
        prompt.push_template(pieces.next().unwrap_or_default());
        while let (Some(index), Some(after)) = (pieces.next(), pieces.next()) {
            let (_, content) =
                messages[index.parse::<usize>().expect("it was written as a number")];
            prompt.text += if after.starts_with(PROBE) {
                content
            } else {
                content.trim_ascii()
            };
            prompt.push_template(after.trim_start_matches(PROBE));
        }
        Ok(prompt.finish())
    }
}

/// Whether a token gives a conversation its structure. Some files mark those as user-defined, as they do runs of spaces.
pub(super) fn is_control(vocab: &LlamaVocab<'_>, token: LlamaToken) -> bool {
    let is_tag = || {
        vocab
            .text(token)
            .is_some_and(|it| matches!(it.to_bytes(), [b'<', .., b'>'] | [b'[', .., b']']))
    };
    vocab.is_control(token) || (vocab.attr(token).contains(LlamaTokenAttr::UserDefined) && is_tag())
}

struct Prompt<'m> {
    vocab: LlamaVocab<'m>,
    tokens: Vec<LlamaToken>,
    /// What has come since the last control token. It is split as a whole, as it was when the model was trained.
    text: String,
}

impl Prompt<'_> {
    fn push_template(&mut self, mut piece: &str) {
        for token in self.vocab.tokenize(piece.as_bytes(), false, true) {
            let spelling = self
                .vocab
                .text(token)
                .filter(|_| is_control(&self.vocab, token));
            if let Some((before, after)) =
                spelling.and_then(|it| piece.split_once(it.to_str().ok()?))
            {
                self.text += before;
                self.end_text();
                self.tokens.push(token);
                let eats_whitespace = self.vocab.attr(token).contains(LlamaTokenAttr::RStrip);
                piece = if eats_whitespace {
                    after.trim_ascii_start()
                } else {
                    after
                };
            }
        }
        self.text += piece;
    }

    fn end_text(&mut self) {
        let vocab = &self.vocab;
        for token in vocab.tokenize(std::mem::take(&mut self.text).as_bytes(), false, false) {
            if !is_control(vocab, token) {
                self.tokens.push(token);
                continue;
            }
            // llama.cpp finds a user-defined token even in plain text, so it is spelled out. Some tokenizers put a space first.
            let spelling = vocab.token_to_piece(token, true, None);
            for character in String::from_utf8_lossy(&spelling).chars() {
                self.tokens
                    .extend(vocab.tokenize(character.to_string().as_bytes(), false, false));
            }
        }
    }

    fn finish(mut self) -> Vec<LlamaToken> {
        self.end_text();
        if self.vocab.should_add_bos() && self.tokens.first() != Some(&self.vocab.bos()) {
            self.tokens.insert(0, self.vocab.bos());
        }
        self.tokens
    }
}
