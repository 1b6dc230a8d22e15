//! Guides a model that runs in this process, token by token: its text is always valid, and ends within a budget.
//!
//! The guide takes logits and knows no runtime.
//!
//! ```
//! use gpt_extract::Extractor;
//! use gpt_extract::guide::Vocabulary;
//!
//! #[derive(Debug, gpt_runtime::Form)]
//! #[form(root)]
//! struct Trip {
//!     #[form(range = 1..=30)]
//!     nights: u8,
//! }
//!
//! // A model whose tokens are bytes, and which wants to write `wish`.
//! let vocabulary = Vocabulary::new((0..=255).map(|byte| [byte]), 0);
//! let write = |wish: &str| {
//!     let mut guide = Extractor::<Trip>::new().guide(&vocabulary, 20).unwrap();
//!     let mut wish = wish.bytes();
//!     while !guide.is_done() {
//!         let mut logits = [0.0; 256];
//!         logits[usize::from(wish.next().unwrap_or(b'}'))] = 1.0;
//!         logits[usize::from(b'}')] += 0.5;
//!         guide.pick(&logits);
//!     }
//!     (guide.text().to_owned(), guide.finish())
//! };
//! assert_eq!(write(r#"{"nights": 12}"#).1?.nights, 12);
//!
//! let (text, trip) = write(r#"{"nights": 45}"#);
//! assert_eq!(text, r#"{"nights": 4}"#);
//! assert_eq!(trip.unwrap_err().to_string(), "at /nights (byte 11): too large: the maximum is 30");
//! # Ok::<(), gpt_extract::Faults>(())
//! ```

mod overruled;
mod ranking;
mod shape;
mod track;
mod vocabulary;

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use self::ranking::{Best, Noise, ranked};
pub(crate) use self::shape::shape;
use self::track::Track;
pub use self::vocabulary::Vocabulary;
use crate::{Error, Extractor, FaultKind, Faults, phrase};

/// One reply of a model, which is written a token at a time. [`Extractor::guide`] makes it.
///
/// It allows a token only if it has found a valid ending after it that fits the rest of the budget. The text keeps to a layout:
/// no field comes before an earlier one that is required, and no run of whitespace is longer than 80 bytes.
/// A number has up to 38 digits, and an exponent only if it is within its range without that too.
pub struct Guide<'v, T> {
    extractor: Extractor<T>,
    vocabulary: &'v Vocabulary,
    track: Track,
    /// The same text under the form without its bounds. It catches up when it is needed.
    shape: Option<Track>,
    /// It completes the text, and `left` tokens can write it.
    ending: Vec<u8>,
    /// The endings that the budget has refused for this token. Many tokens lead to each.
    too_long: BTreeSet<Vec<u8>>,
    budget: usize,
    left: usize,
    noise: Option<Noise>,
    /// The token that a bound or the budget has refused at this step.
    wanted: Option<(u32, Refused)>,
    overruled: Faults,
}

#[derive(Clone, Copy)]
enum Refused {
    ByForm,
    ByBudget,
}

/// What the ending becomes with a token.
enum Next {
    /// It loses this many bytes at its start.
    Shorter(usize),
    Other(Vec<u8>),
}

impl<T> Extractor<T> {
    /// Begins to guide a model to a value within `budget` tokens.
    ///
    /// # Errors
    ///
    /// If no value fits into the budget, or can be written with these tokens. Also if the form has a place for which
    /// no value can be found, such as a pattern that its length rules out.
    pub fn guide<'v>(
        &self,
        vocabulary: &'v Vocabulary,
        budget: usize,
    ) -> Result<Guide<'v, T>, Error> {
        let mut track = Track::new(Arc::clone(&self.prepared.written), vocabulary);
        let Some(ending) = track.ending_after(b"") else {
            let (path, id) = track.endings.obstacle(&track.plan);
            let due = phrase::expected(&track.plan.form, &[id]);
            return Err(Error::at(
                path,
                format!("a model cannot be guided here, since no value was found that is {due}"),
            ));
        };
        if !vocabulary.fits(&ending, budget) {
            let text = String::from_utf8_lossy(&ending[..ending.len().min(200)]);
            return Err(Error::at(
                "",
                match vocabulary.split(&ending) {
                    Some(tokens) => format!(
                        "the form needs {} tokens, and the budget is {budget}",
                        tokens.len()
                    ),
                    None => format!("the vocabulary has no tokens to write a value such as {text}"),
                },
            ));
        }
        Ok(Guide {
            extractor: self.clone(),
            vocabulary,
            track,
            shape: None,
            ending,
            too_long: BTreeSet::new(),
            budget,
            left: budget,
            noise: None,
            wanted: None,
            overruled: Faults::default(),
        })
    }
}

impl<'v, T> Guide<'v, T> {
    /// Makes [`pick`](Self::pick) draw from the softmax of the allowed tokens, where it would take the best.
    /// A temperature of 0 is greedy again.
    #[must_use]
    pub fn sampling(self, temperature: f32, seed: u64) -> Self {
        let noise = (temperature > 0.0).then_some(Noise {
            temperature,
            state: seed,
        });
        Self { noise, ..self }
    }

    /// Whether the value has ended.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.ending.is_empty()
    }

    /// How many more tokens the guide needs to end the text. At the start this is the least budget that the form takes.
    #[must_use]
    pub fn tokens_needed(&self) -> usize {
        self.vocabulary
            .split(&self.ending)
            .map_or(self.left, |it| it.len())
    }

    /// The whole characters that have been written. Once the guide [is done](Self::is_done), the form admits them.
    #[must_use]
    pub fn text(&self) -> &str {
        self.track
            .body
            .utf8_chunks()
            .next()
            .map_or("", |it| it.valid())
    }

    /// Takes the best token that is allowed, and returns it. `logits` has the model's score of each token by its id.
    ///
    /// Once the guide is done, this is the end token.
    pub fn pick(&mut self, logits: &[f32]) -> u32 {
        /// After this many refusals it is cheaper to rule tokens out by their first bytes.
        const TRIES: usize = 16;

        if self.is_done() {
            return self.vocabulary.end;
        }
        let noisy = self.noise.as_mut().map(|it| it.scores(logits));
        let scores = noisy.as_deref().unwrap_or(logits);
        let found = Best::new(scores).take(TRIES).find(|&it| self.take(it));
        if found.is_none() && self.wanted.is_none() && !self.extractor.cuts {
            // What the model would write with no bounds is not known yet.
            let vocabulary = self.vocabulary;
            for token in ranked(scores, self.shape().candidates(vocabulary)) {
                if self.take(token) {
                    return token;
                } else if self.wanted.is_some() {
                    break;
                }
            }
        }
        found
            .or_else(|| ranked(scores, self.candidates()).find(|&it| self.take(it)))
            .expect("the first token of the ending is allowed")
    }

    /// Whether `token` may come next.
    pub fn allows(&mut self, token: u32) -> bool {
        self.judge(token).is_ok()
    }

    /// Takes a token that the caller chose, if it is allowed. Says whether it was.
    ///
    /// Offer the model's choices in their order. One that a bound or the budget refuses counts against [`finish`](Self::finish),
    /// which a token that is only tried with [`allows`](Self::allows) does not.
    #[must_use]
    pub fn take(&mut self, token: u32) -> bool {
        let verdict = self.judge(token).map(|next| self.advance(token, next));
        verdict.map_err(|why| self.note_refusal(token, why)).is_ok()
    }

    /// Takes the tokens about which the model has no choice, such as a field's name, and returns them. They can go to the model in
    /// one batch with the token before them.
    ///
    /// The last such token is left to the model, since it may be one with what follows. Nothing is forced by a bound.
    pub fn forced(&mut self) -> Vec<u32> {
        let (text, ends_value) = self.shape().only_way();
        let mut tokens = self.vocabulary.split(&text).unwrap_or_default();
        tokens.truncate(tokens.len().saturating_sub(usize::from(!ends_value)));
        let is_taken = |&token: &u32| {
            self.judge(token)
                .map(|next| self.advance(token, next))
                .is_ok()
        };
        tokens.into_iter().take_while(is_taken).collect()
    }

    /// The value.
    ///
    /// # Errors
    ///
    /// With each place where a bound, a pattern or the budget kept the model from what it wanted to write, unless values may be
    /// [cut to fit](Extractor::cut_to_fit). Syntax, names, layout, listed values and quotes do not count. Also if the
    /// guide is not done, or the value breaks a rule of its own.
    pub fn finish(&self) -> Result<T, Faults> {
        match self.is_done() {
            false => Err(self
                .fault_here(FaultKind::CutOff, "the value has not ended yet".to_owned())
                .into()),
            true if !self.overruled.is_empty() => Err(self.overruled.clone()),
            true => Ok(self.extractor.value(&self.track.body)?),
        }
    }

    /// A number that is the whole value needs something after it, for which the end token will do.
    fn bytes(&self, token: u32) -> &'v [u8] {
        match token == self.vocabulary.end && self.track.machine.is_in_last_number() {
            true => b" ",
            false => self.vocabulary.bytes(token),
        }
    }

    /// How many characters with no meaning may come next, in a string that could end here and has no other rule.
    fn room(&self) -> Option<usize> {
        let room = self.track.machine.room(&self.track.plan, &self.track.body);
        room.filter(|_| self.ending.starts_with(b"\""))
    }

    fn has_room_for(&self, ending: &[u8]) -> Result<(), Refused> {
        self.vocabulary
            .fits(ending, self.left - 1)
            .then_some(())
            .ok_or(Refused::ByBudget)
    }

    fn judge(&mut self, token: u32) -> Result<Next, Refused> {
        let bytes = self.bytes(token);
        if bytes.is_empty() || self.is_done() {
            return Err(Refused::ByForm);
        }
        if let Some(&chars @ 1..) = self.vocabulary.plain.get(token as usize)
            && let Some(room) = self.room()
        {
            (usize::from(chars) <= room)
                .then_some(())
                .ok_or(Refused::ByForm)?;
            return self.has_room_for(&self.ending).map(|()| Next::Shorter(0));
        }
        if self
            .ending
            .strip_prefix(bytes)
            .is_some_and(|it| self.has_room_for(it).is_ok())
        {
            return Ok(Next::Shorter(bytes.len()));
        }
        let ending = self.track.ending_after(bytes).ok_or(Refused::ByForm)?;
        if self.too_long.contains(&ending) || self.has_room_for(&ending).is_err() {
            self.too_long.insert(ending);
            return Err(Refused::ByBudget);
        }
        Ok(Next::Other(ending))
    }

    /// Tokens among which are all that are allowed.
    fn candidates(&mut self) -> Vec<u32> {
        let Some(room) = self.room() else {
            return self.track.candidates(self.vocabulary);
        };
        match self.has_room_for(&self.ending).map_or(0, |()| room) {
            // With no room, a token must end the string.
            0 => self.vocabulary.quoting.clone(),
            room => self.vocabulary.within(room).to_vec(),
        }
    }

    fn advance(&mut self, token: u32, next: Next) {
        self.record(token);
        self.track.push(self.bytes(token));
        self.left -= 1;
        self.too_long.clear();
        match next {
            Next::Shorter(len) => drop(self.ending.drain(..len)),
            Next::Other(ending) => self.ending = ending,
        }
    }

    fn shape(&mut self) -> &mut Track {
        let new = || Track::new(self.extractor.prepared.shape(), self.vocabulary);
        let shape = self.shape.get_or_insert_with(new);
        if shape.body.len() < self.track.body.len() {
            shape.push(&self.track.body[shape.body.len()..]);
        }
        shape
    }
}

impl<T> Debug for Guide<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Guide")
            .field("text", &self.text())
            .field("left", &self.left))
        .finish_non_exhaustive()
    }
}
