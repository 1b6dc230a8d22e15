//! The ways to read a body in chunks.

use std::cell::RefCell;
use std::fmt::Write;
use std::hint::black_box;

use gpt_extract::Extractor;
use gpt_runtime::{DecodeOwned, Root};
use jiter::{JsonValue, PartialMode};
use jsonmodem::{ParserOptions, StreamingParser};
use kit::Contender;

/// The sizes of the chunks for events.
pub const SIZES: [usize; 2] = [4, 16];
/// How many chunks a partial value is kept current over.
pub const PIECES: usize = 1000;

/// Our readers for one form.
pub struct Ours {
    pub check: Contender,
    pub whole: Contender,
    pub events: [Contender; 2],
    /// Takes the partial value after each chunk, and prints it.
    pub partial: Contender,
    /// `repair` and `ask`.
    pub replies: [Contender; 2],
}

impl Ours {
    pub fn of<T: Root + DecodeOwned + 'static>() -> Self {
        let extractor = Extractor::<T>::new();
        let events = SIZES.map(|size| {
            let extractor = extractor.clone();
            Contender::new("events", move |body| {
                let mut stream = extractor.stream();
                let pushed = chunks(body, size).all(|chunk| {
                    let pushed = stream.push(chunk).is_ok();
                    stream.events().for_each(|event| _ = black_box(event));
                    pushed
                });
                pushed && stream.is_complete()
            })
        });
        let (again, shown) = (extractor.clone(), RefCell::new(String::new()));
        Self {
            replies: crate::replies::ours(&extractor),
            check: Contender::new("check", |body| black_box(&T::check(body)).is_ok()),
            whole: Contender::new("whole", move |body| {
                let mut stream = extractor.stream();
                stream.push(body).is_ok() && black_box(&stream).is_complete()
            }),
            events,
            partial: Contender::new("partial", move |body| {
                let (mut stream, mut shown) = (again.stream(), shown.borrow_mut());
                (1..=PIECES).all(|piece| {
                    shown.clear();
                    stream
                        .push(&body[edge(body, piece - 1)..edge(body, piece)])
                        .is_ok()
                        && write!(black_box(&mut shown), "{}", stream.partial()).is_ok()
                })
            }),
        }
    }
}

pub fn jsonmodem(size: usize) -> Contender {
    Contender::new("jsonmodem", move |body| {
        let mut parser = StreamingParser::new(ParserOptions::default());
        let fed = chunks(body, size).all(|chunk| {
            parser.feed(chunk);
            parser.all(|event| black_box(event).is_ok())
        });
        fed && parser.finish().all(|event| black_box(event).is_ok())
    })
}

pub fn jiter() -> Contender {
    Contender::new("jiter", |body| {
        (1..=PIECES).all(|piece| {
            let prefix = &body[..edge(body, piece)];
            black_box(JsonValue::parse_with_config(
                prefix,
                false,
                PartialMode::TrailingStrings,
            ))
            .is_ok()
        })
    })
}

fn edge(body: &[u8], piece: usize) -> usize {
    body.len() * piece / PIECES
}

/// jsonmodem takes only whole characters, so both sides get chunks that grow to the end of one.
fn chunks(body: &[u8], size: usize) -> impl Iterator<Item = &str> {
    let mut rest = simdutf8::basic::from_utf8(body).expect("a body is UTF-8");
    std::iter::from_fn(move || {
        let chunk;
        (chunk, rest) = rest.split_at(rest.ceil_char_boundary(size));
        (!chunk.is_empty()).then_some(chunk)
    })
}
