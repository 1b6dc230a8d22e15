//! Every way from a reply to its value, and the roots that the replies are for.

#![expect(dead_code, reason = "values are compared as JSON")]

use std::future::ready;

use futures_executor::block_on;
use futures_util::stream;
use gpt_extract::ask::{Ask, ClientError, Part, Reply, Request};
use gpt_extract::{Body, Extractor};
use gpt_runtime::{Form, Root};
use serde_json::Value;

#[derive(Form)]
#[form(root)]
pub struct Stay {
    #[form(len = 1..=40)]
    town: String,
    #[form(range = 1..=30)]
    days: u8,
}

#[derive(Form)]
#[form(root)]
pub struct Stays(#[form(items = ..=5)] Vec<Stay>);

#[derive(Form)]
#[form(root)]
pub struct Guest {
    #[form(len = ..=40)]
    name: Option<String>,
    #[form(range = 0..=120)]
    years: Option<u8>,
    #[form(optional, items = ..=5, len = ..=40)]
    likes: Option<Vec<String>>,
}

#[derive(Form)]
#[form(root)]
pub struct Words(#[form(items = ..=5, len = ..=40)] Vec<String>);

#[derive(Form)]
#[form(root)]
pub struct Pages(#[form(items = ..=5, range = 1..=500)] Vec<u16>);

#[derive(Form)]
#[form(root)]
pub struct Stars(#[form(range = 0..=10)] u8);

#[derive(Form)]
#[form(root)]
pub enum Tone {
    Warm,
    Cold,
    Flat,
}

pub fn of<T: Root>() -> Extractor<Body> {
    Extractor::from_form(T::SCHEMA).unwrap()
}

/// A reply, and whether its client says that it ran out of tokens.
#[derive(Clone, Copy, Debug)]
pub struct Said<'a> {
    pub text: &'a str,
    pub is_cut_off: bool,
}

impl Said<'_> {
    /// The value by `ask`, which must be the same by `repair` and for a stream of chunks of each `size`.
    /// A stream that skips a preamble mends nothing, so it gives that value or none.
    #[track_caller]
    pub fn value(
        self,
        extractor: &Extractor<Body>,
        mut size: impl FnMut() -> usize,
    ) -> Option<Value> {
        let parsed = |body: Body| body.as_str().parse::<Value>().unwrap();
        let ask = |reply: Reply| {
            let mut reply = Some(reply);
            let model = |_: Request| ready(reply.take().ok_or("one try".into()));
            block_on(extractor.ask(model, Ask::new("Go.").tries(1)))
                .ok()
                .map(|it| parsed(it.value))
        };
        let mut chunks = Vec::new();
        let mut rest = self.text;
        while !rest.is_empty() {
            let (chunk, later) = rest.split_at(rest.ceil_char_boundary(size()));
            chunks.push(chunk);
            rest = later;
        }
        let parts = |chunks: &[&str]| {
            let end = self.is_cut_off.then_some(Part::CutOff);
            Vec::from_iter(chunks.iter().map(|&it| Part::from(it)).chain(end))
        };
        let whole = ask(Reply::from_iter(parts(&[self.text])));
        let streamed = parts(&chunks).into_iter().map(Ok::<_, ClientError>);
        assert_eq!(
            ask(Reply::stream(stream::iter(streamed))),
            whole,
            "streamed: {self:?}"
        );
        if !self.is_cut_off {
            let repaired = extractor.repair(self.text).ok().map(|it| parsed(it.value));
            assert_eq!(repaired, whole, "repaired: {self:?}");
            let finish = |chunks: &[&str]| {
                let mut stream = extractor.stream().skip_preamble();
                chunks.iter().try_for_each(|it| stream.push(it))?;
                stream.finish().map(parsed)
            };
            let finished = finish(&chunks);
            assert_eq!(finished, finish(&[self.text]), "cut: {self:?}");
            assert!(
                finished.ok().is_none_or(|it| Some(it) == whole),
                "finished: {self:?}"
            );
        }
        whole
    }
}
