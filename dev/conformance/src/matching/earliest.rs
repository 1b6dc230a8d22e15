//! Puts each kind of fault into a valid body, and sees that a stream refuses it at its stated byte.

use fastrand::Rng;

use super::Matching;
use crate::Json;

/// No name, listed value or format under test begins with it.
const ODD: char = '\u{7f}';

/// A value within a body, and all that the form has at its path.
struct Spot<'a> {
    /// The body up to the value.
    before: String,
    value: &'a Json,
    schemas: Vec<&'a Json>,
    /// Whether only one branch leads here. If more do, what came before may rule some out, and a
    /// refusal may rightly come sooner than the schemas together show.
    is_sole: bool,
}

impl Matching {
    pub(super) fn refuses_at_once(&self, value: &Json, rng: &mut Rng) {
        let whole = value.to_string();
        let at = whole.floor_char_boundary(rng.usize(..whole.len()));
        if !whole[..at].ends_with(|c: char| c.is_ascii_digit()) {
            self.refuses_last_byte(&format!("{}\u{1}", &whole[..at]), true);
        }
        let spot = self.spot(value, rng);
        for (fault, is_exact) in faults(&spot) {
            self.refuses_last_byte(&format!("{}{fault}", spot.before), is_exact && spot.is_sole);
        }
    }

    fn refuses_last_byte(&self, text: &str, and_no_earlier: bool) {
        let (last, before) = text.as_bytes().split_last().unwrap();
        let mut stream = self.extractor.stream();
        let early = stream.push(before);
        self.require(
            early.is_ok() || !and_no_earlier,
            text.as_bytes(),
            format_args!("too early: {early:?}"),
        );
        self.require(
            stream.push([*last]).is_err(),
            text.as_bytes(),
            format_args!("not refused"),
        );
    }

    /// Walks some way into `value`.
    fn spot<'a>(&'a self, value: &'a Json, rng: &mut Rng) -> Spot<'a> {
        let (before, schemas) = (String::new(), self.branches(&self.form));
        let mut spot = Spot {
            before,
            value,
            schemas,
            is_sole: true,
        };
        while let count @ 1.. = spot.value.children().count()
            && rng.u8(..4) > 0
        {
            let (index, outer) = (rng.usize(..count), spot.of_its_type());
            let name = spot.value.members().get(index).map(|member| &member.0);
            let inner = outer
                .iter()
                .filter_map(|schema| match (name, schema.get("properties")) {
                    (Some(name), Some(properties)) => properties.get(name),
                    (Some(_), None) => schema.get("additionalProperties"),
                    (None, _) => schema
                        .get("items")
                        .or_else(|| schema.get("prefixItems")?.elements().get(index)),
                });
            spot.schemas = inner.flat_map(|schema| self.branches(schema)).collect();
            spot.is_sole &= outer.len() == 1;
            spot.before += &opened(spot.value, index);
            spot.before += if index > 0 { "," } else { "" };
            spot.before
                .extend(name.map(|name| format!("{}:", Json::String(name.clone()))));
            spot.value = spot.value.children().nth(index).unwrap();
        }
        spot
    }

    fn branches<'a>(&'a self, schema: &'a Json) -> Vec<&'a Json> {
        if let Some(name) = schema
            .text("$ref")
            .and_then(|it| it.strip_prefix("#/$defs/"))
        {
            return self.branches(
                self.form
                    .get("$defs")
                    .and_then(|all| all.get(name))
                    .unwrap(),
            );
        }
        match schema.get("anyOf") {
            Some(branches) => branches
                .elements()
                .iter()
                .flat_map(|it| self.branches(it))
                .collect(),
            None => vec![schema],
        }
    }
}

impl<'a> Spot<'a> {
    fn of(&self, types: &[&str]) -> Vec<&'a Json> {
        let is_of = |schema: &&Json| schema.text("type").is_none_or(|it| types.contains(&it));
        self.schemas.iter().copied().filter(is_of).collect()
    }

    fn of_its_type(&self) -> Vec<&'a Json> {
        let types = if self.value.members().is_empty() {
            ["array"]
        } else {
            ["object"]
        };
        self.of(&types)
    }
}

/// Texts for the spot whose last byte is fatal, and whether all before that byte is surely not.
fn faults(spot: &Spot) -> Vec<(String, bool)> {
    let mut faults = Vec::new();
    let mut add = |applies: bool, text: &dyn Fn() -> String, is_exact| {
        faults.extend(applies.then(|| (text(), is_exact)))
    };
    for (types, first) in [
        (&["object"][..], "{"),
        (&["array"], "["),
        (&["string"], "\""),
        (&["integer", "number"], "7"),
        (&["boolean"], "t"),
        (&["null"], "n"),
    ] {
        add(spot.of(types).is_empty(), &|| first.to_owned(), true);
    }
    let all = |schemas: &[&Json], keyword| {
        !schemas.is_empty() && schemas.iter().all(|it| it.get(keyword).is_some())
    };
    let greatest = |schemas: &[&Json], keyword| {
        schemas
            .iter()
            .map(|it| it.number::<usize>(keyword))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()
    };

    add(
        matches!(spot.value, Json::Number(_)),
        &|| "1e999 ".to_owned(),
        true,
    );

    let strings = spot.of(&["string"]);
    add(
        all(&strings, "enum") || all(&strings, "format"),
        &|| format!("\"{ODD}"),
        spot.value.as_str().is_some(),
    );
    if let Some(max @ ..5000) = greatest(&strings, "maxLength") {
        let is_plain = strings
            .iter()
            .all(|it| it.get("pattern").or(it.get("format")).is_none());
        add(true, &|| format!("\"{}\\", "é".repeat(max)), is_plain);
    }

    let (arrays, items) = (spot.of(&["array"]), spot.value.elements().len());
    add(
        items > 0 && greatest(&arrays, "maxItems") == Some(items),
        &|| opened(spot.value, items) + ",",
        true,
    );

    let (objects, members) = (spot.of(&["object"]), spot.value.members());
    add(
        !members.is_empty() && all(&objects, "properties"),
        &|| format!("{{\"{ODD}"),
        true,
    );
    let needs = |it: &&Json| {
        it.get("required")
            .is_some_and(|names| !names.elements().is_empty())
    };
    add(
        !members.is_empty() && objects.iter().all(needs),
        &|| "{ }".to_owned(),
        true,
    );
    if let [(name, _), _, ..] = members {
        add(
            true,
            &|| format!("{},{}", opened(spot.value, 1), Json::String(name.clone())),
            false,
        );
    }
    faults
}

/// An array or an object up to the end of its first `count` entries.
fn opened(value: &Json, count: usize) -> String {
    let mut text = match value {
        Json::Object(members) => Json::Object(members[..count].to_vec()),
        _ => Json::Array(value.elements()[..count].to_vec()),
    }
    .to_string();
    text.pop();
    text
}
