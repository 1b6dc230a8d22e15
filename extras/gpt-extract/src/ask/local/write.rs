//! Runs the model under a guide, for one reply.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::sync::PoisonError;

use futures_channel::mpsc::UnboundedSender;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::token::LlamaToken;

use super::Settings;
use super::weights::{BACKEND, Weights};
use crate::ask::{Failure, FailureKind, Part, Request, Usage};

/// The most tokens that the model reads at once. A dropped reply is noticed between two batches.
const BATCH: usize = 512;
/// llama.cpp's own limit.
const MAX_THREADS: usize = 512;

/// Sends the reply's parts, and returns early if they are no longer read.
pub(super) fn reply(
    weights: &Weights,
    settings: Settings,
    request: &Request,
    parts: &UnboundedSender<Result<Part, Failure>>,
) -> Result<(), Failure> {
    let send = |part| _ = parts.unbounded_send(Ok(part));
    let mut unread = prompt(weights, request, settings.max_tokens)?;
    let input = unread.len();
    let mut guide = (request.guide(&weights.vocabulary, settings.max_tokens))
        .map_err(|error| Failure::new(FailureKind::Request, error.to_string()))?
        .sampling(settings.temperature, settings.seed);

    let _turn = weights.turn.lock().unwrap_or_else(PoisonError::into_inner);
    if parts.is_closed() {
        return Ok(());
    }
    let mut context = Context::new(weights, input + settings.max_tokens, settings.threads)?;
    let (token, mut sent) = (|id: u32| LlamaToken(id.cast_signed()), 0);
    unread.extend(guide.forced().into_iter().map(token));
    if guide.is_done() {
        send(guide.text().into());
    }
    while !guide.is_done() {
        for batch in unread.chunks(BATCH) {
            if parts.is_closed() {
                return Ok(());
            }
            context.read(batch)?;
        }
        unread = vec![token(guide.pick(context.logits()))];
        unread.extend(guide.forced().into_iter().map(token));
        send(guide.text()[sent..].into());
        sent = guide.text().len();
    }
    let output = context.len + unread.len() - input;
    send(Part::Usage(Usage {
        input: Some(input as u64),
        output: Some(output as u64),
    }));
    if let Err(faults) = guide.finish() {
        send(Part::Overruled(faults));
    }
    Ok(())
}

/// The request's tokens, if they leave room for the reply. Its `instruction` is not among them, since the guide holds the model to the form.
fn prompt(
    weights: &Weights,
    request: &Request,
    max_tokens: usize,
) -> Result<Vec<LlamaToken>, Failure> {
    let messages = Vec::from_iter(
        request
            .messages
            .iter()
            .map(|it| (it.role, it.content.as_str())),
    );
    let tokens = (weights.template.tokens(&weights.model, &messages))
        .map_err(|why| Failure::new(FailureKind::Request, why))?;
    let (len, window) = (tokens.len(), weights.model.n_ctx_train() as usize);
    if len.saturating_add(max_tokens) <= window {
        return Ok(tokens);
    }
    let remedy = match window.saturating_sub(len) {
        0 => "shorten the prompt".to_owned(),
        room => format!("shorten the prompt, or lower `max_tokens` to {room}"),
    };
    let why = format!(
        "the prompt has {len} tokens and `max_tokens` is {max_tokens}, but the model's window holds only {window}; {remedy}"
    );
    Err(Failure::new(FailureKind::InputTooLong, why))
}

/// The model's memory of one conversation.
struct Context<'m> {
    inner: LlamaContext<'m>,
    batch: LlamaBatch<'static>,
    /// How many tokens it has read.
    len: usize,
}

impl<'m> Context<'m> {
    fn new(weights: &'m Weights, tokens: usize, threads: usize) -> Result<Self, Failure> {
        let threads = threads.clamp(1, MAX_THREADS) as i32;
        let params = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(tokens as u32))
            .with_n_batch(BATCH as u32)
            .with_n_threads(threads)
            .with_n_threads_batch(threads);
        let inner = (weights.model.new_context(&BACKEND, params)).map_err(|_| {
            failed(format_args!(
                "it cannot make a context of {tokens} tokens, most likely for lack of memory"
            ))
        })?;
        Ok(Self {
            inner,
            batch: LlamaBatch::new(BATCH, 1),
            len: 0,
        })
    }

    fn read(&mut self, tokens: &[LlamaToken]) -> Result<(), Failure> {
        self.batch.clear();
        let end = self.len + tokens.len();
        for (position, &token) in (self.len..).zip(tokens) {
            (self
                .batch
                .add(token, position as i32, &[0], position + 1 == end))
            .map_err(failed)?;
        }
        self.len = end;
        self.inner.decode(&mut self.batch).map_err(failed)
    }

    /// The scores of the token that comes after those that were read.
    fn logits(&self) -> &[f32] {
        self.inner.get_logits_ith(self.batch.n_tokens() - 1)
    }
}

fn failed(why: impl Display) -> Failure {
    Failure::new(FailureKind::Server, format!("llama.cpp failed: {why}"))
}
