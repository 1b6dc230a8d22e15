//! Reads one value of lenient JSON, and notes each liberty that it took.

use std::num::NonZeroUsize;
use std::rc::Rc;

use gpt_form::pointer;

use super::token::{Token, token};
use super::{Entry, Json, Value};
use crate::ChangeKind;
use crate::find::tells_of_gap;
use gpt_form::decimal::Decimal;

/// How many times the arrays and objects of a value may nest, unless it is known to be valid.
pub(crate) const MAX_DEPTH: usize = 128;
/// How many values it may hold, with those within its strings and those that repair adds.
pub(crate) const MAX_VALUES: usize = 200_000;

/// Why text is not even lenient JSON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Broken {
    CutOff,
    Expected(&'static str),
    LoneSurrogate,
    /// A string has a raw control character that is no line break or tab.
    Control,
    Depth(usize),
    /// It holds more values than this.
    Values(usize),
}

pub(crate) struct Parsed {
    /// The value, or as much of it as was read.
    pub json: Option<Json>,
    /// Where the text is not strict JSON.
    pub liberties: Vec<(usize, ChangeKind)>,
    pub broken: Option<(usize, Broken)>,
    /// The last step of the pointer to a value that broke, which `json` lacks.
    pub step: String,
    /// The offset after the last byte that was read.
    pub end: usize,
    /// How many values were read.
    pub values: usize,
    /// Whether enough was read to tell JSON from a bracket in prose.
    pub deliberate: bool,
}

/// Reads the value that begins at `start`, in which arrays and objects may nest `depth` times.
pub(crate) fn parse(text: &str, start: usize, depth: usize) -> Parsed {
    parse_at_most(text, start, depth, usize::MAX)
}

/// The same, within the limits for text that may be anything.
pub(crate) fn parse_reply(text: &str, start: usize) -> Parsed {
    parse_at_most(text, start, MAX_DEPTH, MAX_VALUES)
}

/// The value that all of `text` is, within `depth` arrays and objects, and the liberties that it takes.
pub(crate) fn parse_all(text: &str, depth: usize) -> Option<(Json, Vec<ChangeKind>)> {
    let parsed = parse_at_most(text, 0, MAX_DEPTH.saturating_sub(depth), MAX_VALUES);
    let is_all = parsed.broken.is_none() && text[parsed.end..].trim_ascii().is_empty();
    let liberties = parsed.liberties.into_iter().map(|(_, kind)| kind);
    Some((parsed.json.filter(|_| is_all)?, liberties.collect()))
}

impl Parsed {
    /// Something that ends at `end`, and is no value.
    pub fn broken(end: usize) -> Self {
        Self {
            json: None,
            liberties: Vec::new(),
            broken: Some((end, Broken::Expected("a value in JSON's own spelling"))),
            step: String::new(),
            end,
            values: 1,
            deliberate: true,
        }
    }

    /// A value that is whole and strict.
    pub fn of(json: Json, end: usize) -> Self {
        Self {
            json: Some(json),
            broken: None,
            ..Self::broken(end)
        }
    }
}

fn parse_at_most(text: &str, start: usize, depth: usize, most: usize) -> Parsed {
    let mut parser = Parser {
        text,
        start,
        end: start,
        depth,
        most,
        values: 0,
        expected: VALUE,
        last_string: None,
        open: Vec::new(),
        liberties: Vec::new(),
        deliberate: false,
    };
    let read = parser.read();
    let broken = read.as_ref().err().map(|broken| match broken {
        Broken::CutOff => (text.len(), *broken),
        _ => (parser.start, *broken),
    });
    let step = match parser.open.last() {
        Some(open) if open.names.len() > open.items.len() => {
            pointer::child("", &open.names[open.items.len()].1)
        }
        Some(open) if open.closer == b']' && parser.expected == VALUE => {
            pointer::child("", open.items.len())
        }
        _ => String::new(),
    };
    let mut json = read.ok();
    while let Some(mut outer) = parser.open.pop() {
        outer.items.extend(json);
        json = Some(outer.close(None));
    }
    Parsed {
        json,
        liberties: parser.liberties,
        broken,
        step,
        end: parser.end,
        values: parser.values,
        deliberate: parser.deliberate,
    }
}

struct Parser<'a> {
    text: &'a str,
    /// Where the last token begins and ends.
    start: usize,
    end: usize,
    depth: usize,
    most: usize,
    values: usize,
    /// What the last token should be.
    expected: &'static str,
    /// The quote and the end of a string that nothing but a comma has followed yet.
    last_string: Option<(char, usize)>,
    open: Vec<Open>,
    liberties: Vec<(usize, ChangeKind)>,
    deliberate: bool,
}

/// An array or an object whose end is still to come.
struct Open {
    at: usize,
    closer: u8,
    items: Vec<Json>,
    names: Vec<(usize, Rc<str>)>,
}

impl Open {
    fn close(mut self, end: Option<NonZeroUsize>) -> Json {
        // The items are copied next, so spare room would count double.
        if self.items.len() > 1024 {
            self.items.shrink_to_fit();
        }
        let value = if self.closer == b']' {
            Value::Array(self.items.into())
        } else {
            let entries = self.names.into_iter().zip(self.items);
            let entries = entries.map(|((at, name), value)| Entry { at, name, value });
            Value::Object(entries.collect())
        };
        let at = self.at;
        Json { at, end, value }
    }
}

const VALUE: &str = "a value";
const ESCAPED: &str = "a backslash before each quote within a string";
const WHOLE: &str = "all of the value, with no comment in place of a part";
const NAME: &str = "a field name in double quotes";

impl<'a> Parser<'a> {
    fn read(&mut self) -> Result<Json, Broken> {
        // A comma that may yet turn out to be a trailing one.
        let mut comma = None;
        loop {
            let closer = self.open.last().map(|open| open.closer);
            let mut json = match self.next(if closer == Some(b'}') { NAME } else { VALUE })? {
                Token::Mark(mark) if Some(mark) == closer => {
                    let trailing = comma.map(|at| (at, ChangeKind::TrailingComma));
                    self.liberties.extend(trailing);
                    self.close()
                }
                mut token => {
                    if closer == Some(b'}') {
                        self.name(token)?;
                        token = self.next(VALUE)?;
                    }
                    comma = None;
                    match self.value(token)? {
                        Some(json) => json,
                        None => continue,
                    }
                }
            };
            loop {
                let Some(open) = self.open.last_mut() else {
                    return Ok(json);
                };
                self.deliberate |= open.closer == b'}' || matches!(json.value, Value::String(_));
                open.items.push(json);
                let closer = open.closer;
                let expected = match closer {
                    b'}' => "`,` or `}`",
                    _ => "`,` or `]`",
                };
                match self.next(expected)? {
                    Token::Mark(b',') => break,
                    Token::Mark(mark) if mark == closer => json = self.close(),
                    _ => return Err(Broken::Expected(expected)),
                }
            }
            self.deliberate = true;
            comma = Some(self.start);
        }
    }

    fn close(&mut self) -> Json {
        let open = self.open.pop().expect("its closer was read");
        open.close(NonZeroUsize::new(self.end))
    }

    /// Reads a name and its colon.
    fn name(&mut self, token: Token<'a>) -> Result<(), Broken> {
        let (at, quoted) = (self.start, matches!(token, Token::String(_)));
        let name = match token {
            Token::String(text) => self.string(&text)?,
            Token::Word | Token::Number => {
                self.liberties.push((at, ChangeKind::BareName));
                self.written().into()
            }
            _ => return Err(Broken::Expected(NAME)),
        };
        let Token::Mark(b':') = self.next("`:`")? else {
            return Err(Broken::Expected("`:`"));
        };
        self.deliberate |= quoted;
        let open = self.open.last_mut().expect("a name stands in an object");
        open.names.push((at, name));
        Ok(())
    }

    /// Reads a scalar, or opens an array or an object.
    fn value(&mut self, token: Token<'a>) -> Result<Option<Json>, Broken> {
        let at = self.start;
        self.values += 1;
        let value = match token {
            _ if self.values > self.most => return Err(Broken::Values(self.most)),
            Token::Mark(b'[' | b'{') if self.open.len() == self.depth => {
                return Err(Broken::Depth(self.depth));
            }
            Token::Mark(opener @ (b'[' | b'{')) => {
                self.open.push(Open {
                    at,
                    closer: if opener == b'[' { b']' } else { b'}' },
                    items: Vec::new(),
                    names: Vec::new(),
                });
                return Ok(None);
            }
            Token::String(text) => Value::String(self.string(&text)?),
            // More may have been meant to follow.
            Token::Number | Token::Word if self.end == self.text.len() && !self.open.is_empty() => {
                return Err(Broken::CutOff);
            }
            Token::Number => Value::Number(Decimal::new(self.written()).into()),
            Token::Word => {
                let value = match self.written() {
                    "true" | "True" => Value::Bool(true),
                    "false" | "False" => Value::Bool(false),
                    "null" | "None" => Value::Null,
                    _ => return Err(Broken::Expected(VALUE)),
                };
                if self.written().starts_with(char::is_uppercase) {
                    self.liberties.push((at, ChangeKind::PythonLiteral));
                }
                value
            }
            _ => return Err(Broken::Expected(VALUE)),
        };
        Ok(Some(Json::new(at..self.end, value)))
    }

    fn string(&mut self, text: &str) -> Result<Rc<str>, Broken> {
        let written = self.written().as_bytes();
        let mut controls = written.iter().filter(|&&byte| byte < b' ').peekable();
        if controls.peek().is_some() {
            if !controls.all(|byte| b"\n\r\t".contains(byte)) {
                return Err(Broken::Control);
            }
            self.liberties.push((self.start, ChangeKind::LineBreak));
        }
        if written[0] == b'\'' {
            self.liberties.push((self.start, ChangeKind::SingleQuotes));
        }
        Ok(text.into())
    }

    fn written(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// The next token that is no comment.
    fn next(&mut self, expected: &'static str) -> Result<Token<'a>, Broken> {
        self.expected = expected;
        loop {
            let rest = self.text[self.end..].trim_start_matches([' ', '\t', '\n', '\r']);
            let (token, len) = token(rest, expected);
            self.start = self.text.len() - rest.len();
            self.end = self.start + len;
            match token {
                Token::Comment if self.may_be_in_string() => return Err(Broken::Expected(ESCAPED)),
                Token::Comment if !self.open.is_empty() && tells_of_gap(self.written()) => {
                    return Err(Broken::Expected(WHOLE));
                }
                Token::Comment => self.liberties.push((self.start, ChangeKind::Comment)),
                Token::Broken(broken) => return Err(broken),
                _ => {
                    self.last_string = match token {
                        Token::String(_) => self.written().chars().next().zip(Some(self.end)),
                        Token::Mark(b',') => self.last_string,
                        _ => None,
                    };
                    return Ok(token);
                }
            }
        }
    }

    /// Whether a comment may be the rest of a string that an unescaped quote ended, as in `"<a href="//x">"`.
    fn may_be_in_string(&mut self) -> bool {
        self.last_string.take().is_some_and(|(quote, end)| {
            let (gap, quotes) = (
                &self.text[end..self.start],
                self.written().matches(quote).count(),
            );
            !gap.contains('\n') && (quotes % 2 == 1 || quotes > 0 && !gap.contains(','))
        })
    }
}
