//! A pattern as it is spelled. Consumers trip over spellings that a regex library reads alike.

use super::syntax::Syntax::{self, *};

/// What is escaped outside a class.
const SPECIAL: &str = r"^$.[]()|{}*+?\";

/// What a pattern's spelling holds.
#[derive(Default)]
pub struct Spelling {
    pub syntax: Vec<Syntax>,
    /// The greatest count in a `{m,n}`.
    pub count: u64,
    /// The most grammar rules that one quantifier repeats, as llama.cpp counts them.
    pub rules: u64,
    /// A pattern of the same meaning, with less of the syntax that consumers lack.
    pub plain: String,
}

/// What a quantifier would apply to.
#[derive(Clone, Copy, Default)]
struct Atom {
    /// Where it starts in the plain spelling.
    start: usize,
    may_be_empty: bool,
    rules: u64,
    is_literal: bool,
    /// What it is to repeat this atom, if that is anything special.
    repeated: Option<Syntax>,
}

#[derive(Default)]
struct Group {
    start: usize,
    rules: u64,
    last: Option<Atom>,
    /// Whether the current branch, up to `last`, needs a character.
    is_solid: bool,
    has_empty_branch: bool,
    is_special: bool,
}

impl Group {
    fn push(&mut self, next: Option<Atom>) {
        if let Some(last) = std::mem::replace(&mut self.last, next) {
            self.is_solid |= !last.may_be_empty;
            self.rules = self.rules.saturating_add(last.rules);
        }
    }

    fn end_branch(&mut self) {
        self.push(None);
        self.has_empty_branch |= !std::mem::take(&mut self.is_solid);
    }
}

/// What an escape stands for.
enum Escape {
    Character(char),
    /// A class that can be written out.
    Class(&'static str),
    Other,
}

struct Scanner<'a> {
    rest: &'a str,
    found: Spelling,
    group: Group,
    outer: Vec<Group>,
    /// Where each `|` outside all groups is in the plain spelling.
    forks: Vec<usize>,
    anchors: usize,
}

impl Spelling {
    pub fn of(pattern: &str) -> Self {
        let mut scanner = Scanner {
            rest: pattern,
            found: Self::default(),
            group: Group::default(),
            outer: Vec::new(),
            forks: Vec::new(),
            anchors: 0,
        };
        while let Some(c) = scanner.next() {
            scanner.token(c);
        }
        let mut found = scanner.finish();
        // A back-reference counts groups and names them, and the plain spelling changes both.
        if found.has(BackReference) {
            found.plain = pattern.to_owned();
        }
        found
    }

    pub fn has(&self, syntax: Syntax) -> bool {
        self.syntax.contains(&syntax)
    }
}

impl<'a> Scanner<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn skip_past(&mut self, end: char) {
        self.rest = self.rest.split_once(end).map_or("", |it| it.1);
    }

    /// What has been read since `before` was the rest.
    fn since(&self, before: &'a str) -> &'a str {
        &before[..before.len() - self.rest.len()]
    }

    fn note(&mut self, syntax: Syntax) {
        if !self.found.syntax.contains(&syntax) {
            self.found.syntax.push(syntax);
        }
    }

    fn atom(&mut self, text: &str, atom: Atom) {
        let start = self.found.plain.len();
        self.found.plain.push_str(text);
        self.group.push(Some(Atom { start, ..atom }));
    }

    fn token(&mut self, c: char) {
        let assertion = Atom {
            may_be_empty: true,
            ..Atom::default()
        };
        match c {
            '^' | '$' => {
                self.anchors += 1;
                self.atom(&c.to_string(), assertion);
            }
            '.' => {
                self.note(Dot);
                self.atom(".", Atom::default());
            }
            '|' => {
                self.group.end_branch();
                self.forks
                    .extend(self.outer.is_empty().then_some(self.found.plain.len()));
                self.found.plain.push('|');
            }
            '(' => self.open(),
            ')' if !self.outer.is_empty() => self.close(),
            '[' => self.class(),
            '*' => self.quantifier("*", 0, None),
            '+' => self.quantifier("+", 1, None),
            '?' => self.quantifier("?", 0, Some(1)),
            '{' if self.counted() => {}
            '{' | '}' | ']' | ')' => {
                self.note(BareBracket);
                self.literal(c, false);
            }
            '\\' => {
                let before = self.rest;
                match self.escape(false) {
                    Escape::Character(c) => self.literal(c, self.since(before).len() > 1),
                    Escape::Class(class) => self.atom(&format!("[{class}]"), Atom::default()),
                    Escape::Other => {
                        let text = format!("\\{}", self.since(before));
                        let may_be_empty = matches!(&*text, r"\b" | r"\B");
                        self.atom(
                            &text,
                            Atom {
                                may_be_empty,
                                ..Atom::default()
                            },
                        );
                    }
                }
            }
            _ => self.literal(c, false),
        }
    }

    fn literal(&mut self, c: char, is_coded: bool) {
        if is_escapable(c) {
            self.note(Escapable);
        }
        let is_special = SPECIAL.contains(c);
        let ends_word = self.group.last.is_some_and(|it| it.is_literal);
        let repeated = match () {
            () if is_coded => Some(RepeatedHexEscape),
            () if !c.is_ascii() => Some(RepeatedWideCharacter),
            () if is_special && ends_word => Some(RepeatedEscape),
            () => None,
        };
        let text = if is_special {
            format!("\\{c}")
        } else {
            written(c)
        };
        self.atom(
            &text,
            Atom {
                is_literal: true,
                repeated,
                ..Atom::default()
            },
        );
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, in_class: bool) -> Escape {
        let Some(c) = self.next() else {
            return Escape::Character('\\');
        };
        let (syntax, meaning) = match c {
            'd' => (Shorthand, Escape::Class("0-9")),
            'w' => (Shorthand, Escape::Class("A-Za-z0-9_")),
            's' => (Whitespace, Escape::Other),
            'D' | 'W' | 'S' => (NegatedShorthand, Escape::Other),
            'p' | 'P' => {
                self.skip_past('}');
                (Property, Escape::Other)
            }
            'b' if in_class => (ControlEscape, Escape::Character('\x08')),
            'b' | 'B' => (WordBoundary, Escape::Other),
            '1'..='9' | 'k' => (BackReference, Escape::Other),
            'n' => return Escape::Character('\n'),
            'r' => return Escape::Character('\r'),
            't' => return Escape::Character('\t'),
            'u' if self.eat("{") => {
                let digits = self.rest.split('}').next();
                self.skip_past('}');
                (RareEscape, coded(digits))
            }
            'x' | 'u' => {
                let digits = self.rest.get(..if c == 'x' { 2 } else { 4 });
                match coded(digits) {
                    Escape::Character(c) => {
                        self.rest = &self.rest[digits.map_or(0, str::len)..];
                        (HexEscape, Escape::Character(c))
                    }
                    // Half of a surrogate pair.
                    other => (ControlEscape, other),
                }
            }
            'f' | 'v' => (RareEscape, Escape::Other),
            _ if c.is_ascii_alphanumeric() => (ControlEscape, Escape::Other),
            _ if (if in_class { r"[]\" } else { SPECIAL }).contains(c) => {
                return Escape::Character(c);
            }
            _ => (NeedlessEscape, Escape::Character(c)),
        };
        self.note(syntax);
        meaning
    }

    fn class(&mut self) {
        let before = self.rest;
        let is_negated = self.eat("^");
        let mut ranges = Vec::new();
        let mut written_out = String::new();
        let mut is_opaque = false;
        while !self.rest.is_empty() && !self.eat("]") {
            match self.class_member() {
                Escape::Character(low) if !self.rest.starts_with("-]") && self.eat("-") => {
                    match self.class_member() {
                        Escape::Character(high) => ranges.push((low, high)),
                        _ => is_opaque = true,
                    }
                }
                Escape::Character(c) => ranges.push((c, c)),
                Escape::Class(class) => written_out.push_str(class),
                Escape::Other => is_opaque = true,
            }
        }
        let holds = |c| ranges.iter().any(|&(low, high)| (low..=high).contains(&c)) != is_negated;
        if matches!(self.since(before), "]" | "^]") {
            self.note(EmptyClass);
            is_opaque = true;
        } else if ('\0'..='\\').any(|c| is_escapable(c) && holds(c)) {
            self.note(Escapable);
        }
        let plain = plain_class(written_out, &ranges).filter(|_| !is_opaque);
        let text = match plain {
            Some(members) if is_negated => format!("[^{members}]"),
            Some(members) => format!("[{members}]"),
            None => format!("[{}", self.since(before)),
        };
        self.atom(&text, Atom::default());
    }

    fn class_member(&mut self) -> Escape {
        match self.next() {
            Some('\\') => self.escape(true),
            other => other.map_or(Escape::Other, Escape::Character),
        }
    }

    fn open(&mut self) {
        let (before, start) = (self.rest, self.found.plain.len());
        self.found.plain.push('(');
        if self.eat("?:") {
            self.note(NonCapturing);
        } else if ["?=", "?!", "?<=", "?<!"].iter().any(|it| self.eat(it)) {
            self.note(LookAround);
            self.found.plain.push_str(self.since(before));
        } else if self.eat("?<") {
            self.note(NamedOrFlagged);
            self.skip_past('>');
        } else if self.eat("?") {
            self.note(NamedOrFlagged);
            self.found.plain.push('?');
        }
        let inner = Group {
            start,
            is_special: before.starts_with('?') && !before.starts_with("?:"),
            rules: 1,
            ..Group::default()
        };
        self.outer.push(std::mem::replace(&mut self.group, inner));
    }

    fn close(&mut self) {
        self.found.plain.push(')');
        self.group.end_branch();
        let inner = std::mem::replace(&mut self.group, self.outer.pop().unwrap_or_default());
        self.group.push(Some(Atom {
            start: inner.start,
            may_be_empty: inner.has_empty_branch,
            rules: inner.rules,
            repeated: inner.is_special.then_some(RepeatedSpecialGroup),
            ..Atom::default()
        }));
    }

    /// Reads the rest of a `{m,n}`, if it is one.
    fn counted(&mut self) -> bool {
        let counts = self
            .rest
            .split(|c: char| !c.is_ascii_digit() && c != ',')
            .next();
        let counts = counts.unwrap_or_default();
        let (low, high) = counts.split_once(',').unwrap_or((counts, counts));
        let Ok(low) = low.parse() else {
            return false;
        };
        let is_counted = self.eat(&format!("{counts}}}"));
        if is_counted {
            self.quantifier(&format!("{{{counts}}}"), low, high.parse().ok());
        }
        is_counted
    }

    fn quantifier(&mut self, text: &str, low: u64, high: Option<u64>) {
        if self.eat("?") {
            self.note(Lazy);
        }
        let mut atom = self.group.last.unwrap_or_default();
        if let Some(syntax) = atom.repeated.take() {
            self.note(syntax);
            self.found.plain.insert(atom.start, '(');
            self.found.plain.push(')');
        }
        if atom.may_be_empty && high.is_none() {
            self.note(EmptyLoop);
        }
        self.found.plain.push_str(text);
        if text.starts_with('{') {
            // What is counted becomes a rule of its own, and each optional repetition another.
            self.found.count = self.found.count.max(high.unwrap_or(low));
            atom.rules = high
                .map_or(1, |high| high.saturating_sub(low))
                .saturating_add(1);
        } else {
            self.found.rules = self.found.rules.max(atom.rules);
            atom.rules = atom.rules.saturating_add(1);
        }
        atom.may_be_empty |= low == 0;
        atom.is_literal = false;
        self.group.last = Some(atom);
    }

    fn finish(mut self) -> Spelling {
        let plain = self.found.plain.clone();
        let starts = [0]
            .into_iter()
            .chain(self.forks.iter().map(|fork| fork + 1));
        let ends = self.forks.iter().copied().chain([plain.len()]);
        let branches: Option<Vec<_>> = (starts.zip(ends))
            .map(|(start, end)| between_anchors(&plain[start..end]))
            .collect();
        if between_anchors(&plain).is_none() {
            self.note(Unanchored);
        } else if !self.forks.is_empty() || self.anchors > 2 {
            self.note(InnerAnchor);
        }
        if let Some(branches) = branches.filter(|it| it.len() > 1) {
            self.found.plain = format!("^({})$", branches.join("|"));
        }
        self.found
    }
}

fn between_anchors(pattern: &str) -> Option<&str> {
    let inner = pattern.strip_prefix('^')?.strip_suffix('$')?;
    let backslashes = inner.len() - inner.trim_end_matches('\\').len();
    backslashes.is_multiple_of(2).then_some(inner)
}

fn coded(digits: Option<&str>) -> Escape {
    let code = digits.and_then(|it| u32::from_str_radix(it, 16).ok());
    code.and_then(char::from_u32)
        .map_or(Escape::Other, Escape::Character)
}

fn is_escapable(c: char) -> bool {
    matches!(c, '\0'..' ' | '"' | '\\')
}

fn written(c: char) -> String {
    match c {
        '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if c.is_control() => format!(r"\x{:02X}", u32::from(c)),
        _ => c.to_string(),
    }
}

/// The members of a class, in an order in which `^` and `-` need no escape, if there is one.
fn plain_class(mut text: String, ranges: &[(char, char)]) -> Option<String> {
    let member = |c: char| match c {
        '[' | ']' | '\\' => format!("\\{c}"),
        _ => written(c),
    };
    for &(low, high) in ranges {
        match (low, high) {
            ('^', '^') | ('-', '-') => {}
            ('^' | '-', _) | (_, '-') => return None,
            _ if low == high => text += &member(low),
            _ => text += &format!("{}-{}", member(low), member(high)),
        }
    }
    text.extend(['^', '-'].into_iter().filter(|&c| ranges.contains(&(c, c))));
    (!text.starts_with('^')).then_some(text)
}
