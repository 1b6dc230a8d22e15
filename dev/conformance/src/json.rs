//! A plain JSON tree and a strict parser, written from RFC 8259 for clarity rather than speed.

use std::{collections::HashSet, iter::Peekable, str::Chars};

/// A JSON value that keeps its members' order and its numbers' spelling.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, as it was written.
    Number(String),
    /// A string, unescaped.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object. Only a mutant repeats a name.
    Object(Vec<(String, Json)>),
}

impl Json {
    /// The deepest nesting that is parsed. No form under test admits as much.
    pub const MAX_DEPTH: usize = 128;

    /// Parses `body`, if it is strict JSON.
    pub fn parse(body: &[u8]) -> Option<Self> {
        let mut parser = Parser(str::from_utf8(body).ok()?.chars().peekable());
        let value = parser.value(Self::MAX_DEPTH)?;
        parser.0.next().is_none().then_some(value)
    }

    /// The member called `name`.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let (_, value) = self.members().iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    /// An object's members; none for any other value.
    pub fn members(&self) -> &[(String, Self)] {
        match self {
            Self::Object(members) => members,
            _ => &[],
        }
    }

    /// An array's elements; none for any other value.
    pub fn elements(&self) -> &[Self] {
        match self {
            Self::Array(elements) => elements,
            _ => &[],
        }
    }

    /// A string's text.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of the string member called `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// The spelling of the number member called `name`.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Self::Number(spelling) => Some(spelling),
            _ => None,
        }
    }

    /// The number member called `name`, if `T` parses it.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.spelling(name)?.parse().ok()
    }

    /// An array's elements or an object's values.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        let values = self.members().iter().map(|(_, value)| value);
        self.elements().iter().chain(values)
    }

    /// This value and all that it contains, parents first.
    pub(crate) fn descendants(&self) -> Vec<&Self> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            found.extend(parent.children());
            next += 1;
        }
        found
    }
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    fn eat(&mut self, one_of: &str) -> Option<char> {
        self.0.next_if(|c| one_of.contains(*c))
    }

    fn space(&mut self) {
        while self
            .0
            .next_if(|c| matches!(c, ' ' | '\t' | '\n' | '\r'))
            .is_some()
        {}
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        self.space();
        let value = match self.0.peek()? {
            'n' => self.word("null", Json::Null)?,
            't' => self.word("true", Json::Bool(true))?,
            'f' => self.word("false", Json::Bool(false))?,
            '"' => Json::String(self.string()?),
            '[' => self.array(depth.checked_sub(1)?)?,
            '{' => self.object(depth.checked_sub(1)?)?,
            _ => Json::Number(self.number()?),
        };
        self.space();
        Some(value)
    }

    fn word(&mut self, word: &str, value: Json) -> Option<Json> {
        word.chars()
            .all(|c| self.0.next() == Some(c))
            .then_some(value)
    }

    /// The items between the opening bracket, which is next, and `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.0.next();
        self.space();
        let mut items = Vec::new();
        while self.eat(close).is_none() {
            if !items.is_empty() {
                self.eat(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn array(&mut self, depth: usize) -> Option<Json> {
        self.list("]", |parser| parser.value(depth))
            .map(Json::Array)
    }

    fn object(&mut self, depth: usize) -> Option<Json> {
        let members = self.list("}", |parser| {
            parser.space();
            let name = parser.string()?;
            parser.space();
            parser.eat(":")?;
            Some((name, parser.value(depth)?))
        })?;
        let mut names = HashSet::new();
        let distinct = members.iter().all(|(name, _)| names.insert(name));
        distinct.then_some(Json::Object(members))
    }

    fn string(&mut self) -> Option<String> {
        self.eat("\"")?;
        let mut text = String::new();
        loop {
            match self.0.next()? {
                '"' => return Some(text),
                '\\' => text.push(self.escape()?),
                '\0'..' ' => return None,
                c => text.push(c),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        Some(match self.0.next()? {
            c @ ('"' | '\\' | '/') => c,
            'b' => '\u{8}',
            'f' => '\u{c}',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => {
                let mut units = vec![self.unit()?];
                if (0xD800..0xDC00).contains(&units[0]) {
                    self.eat("\\")?;
                    self.eat("u")?;
                    units.push(self.unit()?);
                }
                char::decode_utf16(units).next()?.ok()?
            }
            _ => return None,
        })
    }

    fn unit(&mut self) -> Option<u16> {
        (0..4).try_fold(0, |unit, _| {
            Some(unit * 16 + self.0.next()?.to_digit(16)? as u16)
        })
    }

    fn number(&mut self) -> Option<String> {
        let mut spelling = String::from_iter(self.eat("-"));
        match self.eat("0") {
            Some(zero) => spelling.push(zero),
            None => self.digits(&mut spelling)?,
        }
        if let Some(point) = self.eat(".") {
            spelling.push(point);
            self.digits(&mut spelling)?;
        }
        if let Some(e) = self.eat("eE") {
            spelling.push(e);
            spelling.extend(self.eat("+-"));
            self.digits(&mut spelling)?;
        }
        Some(spelling)
    }

    fn digits(&mut self, spelling: &mut String) -> Option<()> {
        let before = spelling.len();
        while let Some(digit) = self.0.next_if(char::is_ascii_digit) {
            spelling.push(digit);
        }
        (spelling.len() > before).then_some(())
    }
}
