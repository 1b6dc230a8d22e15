//! The real consumers, each behind one question: what do you do with this schema?

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use fastrand::Rng;
use llguidance::{Matcher, ParserFactory, api::TopLevelGrammar, toktrie::ApproximateTokEnv};
use serde_json::{Value, json};

pub enum Answer {
    /// It refused the schema, crashed on it or dropped it, for this reason.
    Refused(String),
    /// The vendor's client would send this in its place.
    Rewrote(String),
    /// It took the schema, and finished these bodies by choosing at random.
    Took(Vec<String>),
}

pub trait Program {
    /// No answer in `patience` seconds is a refusal.
    fn ask(&mut self, schema: &Value, patience: u32) -> Answer;
}

pub struct Library(ParserFactory);

impl Library {
    pub fn new() -> Self {
        let mut factory = ParserFactory::new_simple(&ApproximateTokEnv::single_byte_env()).unwrap();
        factory.quiet();
        Self(factory)
    }

    pub fn matcher(&self, schema: &Value) -> Matcher {
        Matcher::new(
            self.0
                .create_parser(TopLevelGrammar::from_json_schema(schema.clone())),
        )
    }
}

impl Program for Library {
    fn ask(&mut self, schema: &Value, _: u32) -> Answer {
        let start = self.matcher(schema);
        if let Some(error) = start.get_error() {
            return Answer::Refused(error);
        }
        let bodies = (0..4).map(|seed| write(start.deep_clone(), &mut Rng::with_seed(seed)));
        match bodies.collect::<Result<Vec<_>, _>>() {
            Ok(bodies) => Answer::Took(bodies.into_iter().flatten().collect()),
            Err(error) => Answer::Refused(error),
        }
    }
}

/// A body of random bytes that the grammar allows, if one ends soon.
fn write(mut matcher: Matcher, rng: &mut Rng) -> Result<Option<String>, String> {
    let mut body = Vec::new();
    while body.len() < 100 {
        if matcher.is_stopped() || matcher.is_accepting().unwrap_or(false) && rng.bool() {
            return Ok(Some(String::from_utf8_lossy(&body).into()));
        }
        let mask = matcher.compute_mask().map_err(|it| it.to_string())?;
        let allowed = |bytes: Vec<u8>| bytes.into_iter().filter(|&it| mask.is_allowed(it.into()));
        let closing: Vec<_> = allowed(br#""]},"#.into())
            .filter(|_| rng.u8(..4) == 0)
            .collect();
        let any: Vec<_> = allowed((0..0xFF).collect()).collect();
        let Some(byte) = rng.choice(closing).or(rng.choice(any)) else {
            break;
        };
        matcher
            .consume_token(byte.into())
            .map_err(|it| it.to_string())?;
        body.push(byte);
    }
    Ok(None)
}

/// A script in `dev/scripts/live/lib`, which answers a line of JSON with another.
pub struct Script(Child);

impl Script {
    /// Runs `script` on `consumer` and on the values of the environment's `variables`.
    pub fn new(interpreter: &str, script: &str, consumer: &str, variables: &[&str]) -> Self {
        let script = format!(
            "{}/../../dev/scripts/live/lib/{script}",
            env!("CARGO_MANIFEST_DIR")
        );
        let mut command = Command::new(interpreter);
        command
            .args([&script, consumer])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        command.args(variables.iter().map(|it| std::env::var(it).expect(it)));
        Self(command.spawn().expect(interpreter))
    }
}

impl Program for Script {
    fn ask(&mut self, schema: &Value, patience: u32) -> Answer {
        let question = json!({"schema": schema, "patience": patience});
        writeln!(self.0.stdin.as_mut().unwrap(), "{question}").unwrap();
        let line = BufReader::new(self.0.stdout.as_mut().unwrap())
            .lines()
            .next();
        let answer: Value = line.expect("the script ended").unwrap().parse().unwrap();
        match (answer["refused"].as_str(), answer["rewrote"].as_str()) {
            (Some(reason), _) => Answer::Refused(reason.to_owned()),
            (_, Some(sent)) => Answer::Rewrote(sent.to_owned()),
            _ => Answer::Took(serde_json::from_value(answer["bodies"].clone()).unwrap()),
        }
    }
}

impl Drop for Script {
    /// Closes its input, at which it stops its server.
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}
