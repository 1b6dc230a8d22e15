//! A guide ends every text validly and within its budget, and refuses nothing good.

use fastrand::Rng;
use gpt_extract::guide::Vocabulary;
use gpt_extract::{Consumer, Extractor};

use crate::{Json, Layout, Subject, sample};

/// A vocabulary, and models that want the wrong things of it.
pub struct Tokens {
    tokens: Vec<Vec<u8>>,
    vocabulary: Vocabulary,
    /// Twice as many as there are tokens. Each step reads another window of them.
    noise: Vec<f32>,
    /// For always the longest token, always whitespace, always a digit, and others.
    hostile: Vec<Vec<f32>>,
}

impl Tokens {
    /// The end token is added as the last.
    #[must_use]
    pub fn new(mut tokens: Vec<Vec<u8>>) -> Self {
        tokens.push(Vec::new());
        let rng = &mut Rng::with_seed(0);
        let tastes: [fn(&[u8]) -> usize; 6] = [
            <[u8]>::len,
            |it| usize::from(it.iter().all(u8::is_ascii_whitespace)),
            |it| usize::from(it.iter().all(u8::is_ascii_digit)),
            |it| usize::from(it.contains(&b'\\') || it.starts_with(b"u") || it.starts_with(b"d")),
            |it| usize::from(!it.is_ascii()),
            |it| it.iter().filter(|it| b"[{,".contains(it)).count(),
        ];
        let logits = |taste: fn(&[u8]) -> usize| {
            tokens
                .iter()
                .map(|it| taste(it) as f32 + rng.f32())
                .collect()
        };
        Self {
            hostile: tastes.map(logits).into(),
            noise: (0..2 * tokens.len()).map(|_| rng.f32()).collect(),
            vocabulary: Vocabulary::new(&tokens, tokens.len() as u32 - 1),
            tokens,
        }
    }

    /// Each byte is a token.
    #[must_use]
    pub fn bytes() -> Self {
        Self::new((0..=255).map(|it| vec![it]).collect())
    }

    /// Most bytes, and pieces of the bodies of `subject`, which run across its values' ends.
    #[must_use]
    pub fn pieces(subject: Subject, rng: &mut Rng) -> Self {
        let form = Json::parse(subject.form.as_bytes()).unwrap();
        let mut tokens = Vec::from_iter((0..=0xf4).map(|it| vec![it]));
        for _ in 0..10 {
            let body = rng
                .choice(Layout::ALL)
                .unwrap()
                .write(&sample::valid(&form, rng), rng);
            for _ in 0..30 {
                let start = rng.usize(..body.len());
                tokens.push(body.as_bytes()[start..body.len().min(start + rng.usize(2..9))].into());
            }
        }
        Self::new(tokens)
    }

    /// Guides `count` texts, at budgets from the least upward. Gives how many tokens were written.
    ///
    /// # Panics
    ///
    /// If a text passes its budget, or `check` refuses it.
    pub fn end_validly(&self, subject: Subject, seed: u64, count: usize) -> usize {
        let (rng, plain) = (
            &mut Rng::with_seed(seed),
            Extractor::from_form(subject.form).unwrap(),
        );
        let mut written = 0;
        for extractor in [plain.clone(), plain.consumer(Consumer::OpenAi)] {
            let guide = |budget| extractor.guide(&self.vocabulary, budget);
            let least = guide(usize::MAX)
                .unwrap_or_else(|why| panic!("{why}: {}", subject.form))
                .tokens_needed();
            assert!(guide(least - 1).is_err());
            for run in 0..count.div_ceil(2) {
                let (budget, style) = (least + run % 64, rng.usize(..2 * self.hostile.len()));
                let (mut guide, is_forcing) = (guide(budget).unwrap(), rng.u8(..16) == 0);
                let mut tokens = Vec::new();
                while !guide.is_done() {
                    let noise = &self.noise[rng.usize(..self.tokens.len())..][..self.tokens.len()];
                    tokens.push(guide.pick(self.hostile.get(style).map_or(noise, Vec::as_slice)));
                    tokens.extend(if is_forcing {
                        guide.forced()
                    } else {
                        Vec::new()
                    });
                    assert!(tokens.len() <= budget, "{}: {}", subject.name, guide.text());
                }
                let text = Vec::from_iter(
                    tokens
                        .iter()
                        .flat_map(|&it| &self.tokens[it as usize])
                        .copied(),
                );
                assert_eq!(text.trim_ascii(), guide.text().trim_ascii().as_bytes());
                let checked = extractor
                    .decode(&text)
                    .map(|it| (subject.check)(it.as_str().as_bytes()));
                assert!(
                    matches!(checked, Ok(Ok(()))),
                    "{}: {checked:?}: {}",
                    subject.name,
                    guide.text()
                );
                written += tokens.len();
            }
        }
        written
    }

    /// Offers `count` valid bodies, each split at random. Gives how many were in the guide's layout.
    ///
    /// # Panics
    ///
    /// If a token of one of those is refused, or is said to be overruled.
    pub fn refuse_nothing_good(&self, subject: Subject, seed: u64, count: usize) -> usize {
        use Layout::*;
        let (rng, extractor) = (
            &mut Rng::with_seed(seed),
            Extractor::from_form(subject.form).unwrap(),
        );
        let (form, mut offered) = (Json::parse(subject.form.as_bytes()).unwrap(), 0);
        for _ in 0..count {
            let value = sample::valid(&form, rng);
            let body = rng
                .choice([Compact, Pretty, Spaced, Ragged, Escaped])
                .unwrap()
                .write(&value, rng)
                + " ";
            let is_plain = |it: &&Json| !matches!(it, Json::Number(it) if it.len() > 38 || it.contains(['e', 'E']));
            let has_long_run = body
                .as_bytes()
                .split(|it| !it.is_ascii_whitespace())
                .any(|it| it.len() > 80);
            if body.len() > 2000
                || has_long_run
                || !value.descendants().iter().all(is_plain)
                || (subject.check)(body.as_bytes()).is_err()
            {
                continue;
            }
            let (mut guide, mut rest) = (
                extractor.guide(&self.vocabulary, usize::MAX).unwrap(),
                body.as_bytes(),
            );
            while !guide.is_done() {
                let next =
                    Vec::from_iter((0..).zip(&self.tokens).filter(|it| {
                        !it.1.is_empty() && it.1[0] == rest[0] && rest.starts_with(it.1)
                    }));
                let (id, token) = rng.choice(next).expect("the vocabulary has each byte");
                assert!(
                    guide.take(id),
                    "{}: {} after {:?} in {body}",
                    subject.name,
                    token.escape_ascii(),
                    guide.text()
                );
                rest = &rest[token.len()..];
            }
            guide.finish().unwrap();
            offered += 1;
        }
        offered
    }
}
