//! A form as a short type definition, for a prompt.
//!
//! It has no example of a value, since a small model copies those.

use std::collections::BTreeMap;
use std::fmt::Write;

use gpt_form::format::Format;
use gpt_form::keyword::is_vast;
use gpt_form::{Bound, Count, Form, Id, Kind, Member, Number, Quoted, Text, Unique};
use gpt_runtime::__extract::pattern_in_words;

pub(crate) fn outline(form: &Form) -> String {
    let mut outline = Outline {
        form,
        named: BTreeMap::new(),
        queue: Vec::new(),
        out: "Answer with one JSON value of this type:\n".to_owned(),
        notes: Vec::new(),
    };
    let mut uses = BTreeMap::<Id, usize>::new();
    for child in form
        .bottom_up()
        .into_iter()
        .flat_map(|id| form[id].kind.children())
    {
        if let Kind::Ref { target, .. } = form[child].kind {
            *uses.entry(target).or_default() += 1;
        }
    }
    for (id, name) in form.definitions() {
        if uses.get(&id) > Some(&1) || outline.nests(id, MAX_INLINE) {
            outline.named.insert(id, (name, id, 0));
        }
    }
    for levels in form.levels().iter().filter(|it| it.are_alike(form)) {
        let entry = (levels.name, levels.first(), levels.depth());
        outline
            .named
            .extend(levels.ids.iter().map(|it| (it.1, entry)));
    }
    // What `optional` and `list` say is heeded best as the last line.
    let mut advice = Vec::new();
    if form.root == form.own_root {
        outline.mention(form.root, 0);
    } else {
        outline.write_kind(form.root, 0);
        advice.extend(form[form.root].description.as_deref().map(one_line));
    }
    for index in 0.. {
        outline.end_line(0);
        let Some(&id) = outline.queue.get(index) else {
            break;
        };
        let (name, _, depth) = outline.named[&id];
        outline.out += &format!("type {} = ", one_line(name));
        if depth > 0 {
            outline.notes.push(format!("Nests at most {depth} deep."));
        }
        outline.write(id, 0);
    }
    let is_null = |id: &Id| matches!(form[*id].kind, Kind::Null);
    let is_quoted = |id: &Id| matches!(&form[*id].kind, Kind::String(it) if it.is_quoted());
    let nodes = form.bottom_up();
    let mut members = nodes.iter().flat_map(|&id| form[id].kind.members());
    if (!advice.is_empty() || nodes.iter().any(is_quoted))
        && members.any(|it| form.branches(it.value).iter().any(is_null))
    {
        advice.insert(
            0,
            "Write null for a field that the input does not state.".to_owned(),
        );
    }
    (outline.out + &advice.join(" ")).trim_end().to_owned()
}

/// A definition that holds others more deeply than this is not written in place.
const MAX_INLINE: usize = 8;

struct Outline<'a> {
    form: &'a Form,
    /// For each definition that is mentioned by name: the name, the node that defines it, and its number of levels.
    named: BTreeMap<Id, (&'a str, Id, usize)>,
    /// The definitions that have been mentioned.
    queue: Vec<Id>,
    out: String,
    /// The descriptions for the end of this line.
    notes: Vec<String>,
}

impl Outline<'_> {
    /// Whether a chain of more than `depth` nodes leads down from `id`.
    fn nests(&self, id: Id, depth: usize) -> bool {
        let mut level = vec![id];
        for _ in 0..depth {
            level = level
                .iter()
                .flat_map(|&it| self.form[it].kind.children())
                .collect();
            level.sort_unstable();
            level.dedup();
        }
        !level.is_empty()
    }

    fn end_line(&mut self, indent: usize) {
        if !self.notes.is_empty() {
            self.notes.dedup();
            self.out += &format!(" // {}", std::mem::take(&mut self.notes).join(" "));
        }
        self.out += &format!("\n{:indent$}", "");
    }

    /// Writes the name of `id`, or if it has none, all of it.
    fn mention(&mut self, id: Id, indent: usize) {
        match self.named.get(&id) {
            Some(&(name, first, _)) => {
                self.out += &one_line(name);
                if !self.queue.contains(&first) {
                    self.queue.push(first);
                }
            }
            None => self.write(id, indent),
        }
    }

    fn write(&mut self, id: Id, indent: usize) {
        self.notes
            .extend(self.form[id].description.as_deref().map(one_line));
        self.write_kind(id, indent);
    }

    fn write_kind(&mut self, id: Id, indent: usize) {
        match &self.form[id].kind {
            Kind::Null => self.out += "null",
            Kind::Bool => self.out += "boolean",
            Kind::Number(it) => {
                self.bounded(if it.integer { "integer" } else { "number" }, range(it))
            }
            Kind::String(it) => self.bounded("string", shape(it)),
            Kind::Enum(values) => {
                self.out += &Vec::from_iter(values.iter().map(ToString::to_string)).join(" | ");
            }
            Kind::Ref { target, .. } => self.mention(*target, indent),
            Kind::List(list) if list.count.max == Some(0) => self.out += "[]",
            Kind::List(list) => {
                self.out += "[";
                self.mention(list.item, indent);
                let unique = (list.unique == Unique::Items).then(|| "all different".to_owned());
                self.bounded(
                    ", ...]",
                    size(list.count, "items").into_iter().chain(unique),
                );
            }
            Kind::Tuple(parts) => {
                self.out += "[";
                self.each(parts, ", ", indent);
                self.out += "]";
            }
            Kind::Map(map) => {
                self.out += "{[key: ";
                self.each(&[map.key, map.value], "]: ", indent);
                self.bounded("}", size(map.count, "keys"));
            }
            Kind::Struct(members) => self.members(members, indent),
            Kind::Union(branches) => self.union(branches, indent),
        }
    }

    fn each(&mut self, ids: &[Id], separator: &str, indent: usize) {
        for (index, &id) in ids.iter().enumerate() {
            self.out += if index > 0 { separator } else { "" };
            self.mention(id, indent);
        }
    }

    fn members(&mut self, members: &[Member], indent: usize) {
        self.out += "{";
        for (index, member) in members.iter().enumerate() {
            self.out += if index > 0 { "," } else { "" };
            self.end_line(indent + 1);
            let mark = if member.required { "" } else { "?" };
            let _ = write!(self.out, "{}{mark}: ", Quoted(&member.name));
            self.mention(member.value, indent + 1);
        }
        if !members.is_empty() {
            self.end_line(indent);
        }
        self.out += "}";
    }

    /// Values that each have a description get a line each.
    fn union(&mut self, branches: &[Id], indent: usize) {
        let is_described = |&&id: &&Id| {
            self.form[id].description.is_some() && self.form[id].kind.members().is_empty()
        };
        let count = branches.iter().filter(is_described).count();
        if count == 0
            || count == 1
                && branches.len() == 2
                && matches!(self.form[branches[1]].kind, Kind::Null)
        {
            return self.each(branches, " | ", indent);
        }
        for &branch in branches {
            self.out.truncate(self.out.trim_end_matches(' ').len());
            self.end_line(indent + 1);
            self.out += "| ";
            self.mention(branch, indent + 1);
        }
    }

    fn bounded(&mut self, text: &str, bounds: impl IntoIterator<Item = String>) {
        self.out += text;
        let bounds = Vec::from_iter(bounds);
        if !bounds.is_empty() {
            self.out += &format!(" ({})", bounds.join(", "));
        }
    }
}

fn shape(text: &Text) -> Vec<String> {
    let implied = text.format.and_then(|it| it.published_pattern());
    let own = text
        .patterns
        .iter()
        .filter(|it| Some(*it) != implied.as_ref());
    let known = own.clone().find_map(|it| pattern_in_words(it));
    let format = known
        .or(text.format.map(|it| it.expected()))
        .map(without_example);
    let patterns = own.filter(|it| pattern_in_words(it).is_none());
    let patterns = patterns.map(|it| format!("matching the regex {}", Quoted(it)));
    // A date or a decimal is not told its length, since none comes near the limit.
    let len =
        size(text.len, "chars").filter(|_| known.is_none() && text.format != Some(Format::Date));
    let quoted = text
        .is_quoted()
        .then(|| "copied exactly from the input".to_owned());
    format
        .into_iter()
        .chain(len)
        .chain(patterns)
        .chain(quoted)
        .collect()
}

/// "a date, such as 2026-03-14" as "YYYY-MM-DD", and "an email address, such as …" as "email address".
fn without_example(expected: &str) -> String {
    let (what, example) = expected.split_once(", such as ").unwrap_or((expected, ""));
    let what = what
        .strip_prefix("a ")
        .or(what.strip_prefix("an "))
        .unwrap_or(what);
    match example
        .replace("2026-03-14", "YYYY-MM-DD")
        .replace("09:30:00", "hh:mm:ss")
    {
        layout if layout != example => layout,
        _ => what.to_owned(),
    }
}

fn size(count: Count, unit: &str) -> Option<String> {
    Some(
        match (
            count.min,
            count.max.filter(|&it| !is_vast("maxItems", it as f64)),
        ) {
            (0, None) => return None,
            (min, None) => format!("min {min} {unit}"),
            (0, Some(max)) => format!("max {max} {unit}"),
            (min, Some(max)) if min == max => format!("{max} {unit}"),
            (min, Some(max)) => format!("{min}-{max} {unit}"),
        },
    )
}

fn range(number: &Number) -> Vec<String> {
    let near = |bound: &Option<Bound>, keyword| {
        bound
            .clone()
            .filter(|it| !is_vast(keyword, it.value.to_f64()))
    };
    let mut words = match (near(&number.min, "minimum"), near(&number.max, "maximum")) {
        (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
            vec![format!("{} to {}", min.value, max.value)]
        }
        (min, max) => {
            let ends = [(min, ["min", "above"]), (max, ["max", "below"])].into_iter();
            let said = |(bound, words): (Option<Bound>, [&str; 2])| {
                bound.map(|it| format!("{} {}", words[usize::from(it.exclusive)], it.value))
            };
            ends.filter_map(said).collect()
        }
    };
    words.extend(
        number
            .multiple_of
            .iter()
            .map(|it| format!("multiple of {it}")),
    );
    words
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
