//! From a schema to its [`Graph`].

use std::{cmp::Ordering, collections::HashMap};

use serde_json::Value;

use super::{
    Error,
    graph::{
        ANY, Case, End, Graph, Id, List, Member, NEVER, Node, Numbers, Object, Opaque, Span,
        Strings, Values, floor, is_huge, lcm,
    },
    keyword::{self, OPAQUE, constraints, elements, entries, has_type, listed},
    oracle::{self, Oracle},
    path::child,
    pattern,
};

/// Keeps every recursive pass over the graph well inside a thread's stack.
pub const MAX_DEPTH: usize = 128;
/// Unions under `allOf` multiply.
const MAX_WORK: usize = 500_000;

pub fn lower(schema: &Value) -> Result<Graph, Error> {
    let mut lowering = Lowering {
        root: schema,
        nodes: vec![Node::default(), Node::default()],
        heights: vec![0, 0],
        ids: HashMap::from([(Vec::new(), ANY)]),
        open: Vec::new(),
        work: 0,
    };
    lowering.nodes[ANY].cases = lowering.cases(&[])?;
    let root = lowering.node([String::new()])?;
    let mut graph = Graph {
        nodes: lowering.nodes,
        root,
        oracle: Oracle::new(schema)?,
    };
    super::prune::prune(&mut graph);
    Ok(graph)
}

struct Lowering<'a> {
    root: &'a Value,
    nodes: Vec<Node>,
    heights: Vec<usize>,
    ids: HashMap<Vec<String>, Id>,
    /// The nodes being built, outermost first.
    open: Vec<Id>,
    work: usize,
}

/// The pointers of schemas whose own keywords all apply at once.
type Conjunction = Vec<String>;

impl<'a> Lowering<'a> {
    fn at(&self, pointer: &str) -> &'a Value {
        keyword::resolve(self.root, pointer)
    }

    /// The node of the values that all of `places` accept.
    fn node(&mut self, places: impl IntoIterator<Item = String>) -> Result<Id, Error> {
        let mut places: Vec<_> = places.into_iter().map(|at| self.behind(at)).collect();
        if places.iter().any(|at| self.at(at) == false) {
            return Ok(NEVER);
        }
        places.retain(|at| constraints(self.at(at)).next().is_some());
        places.sort();
        places.dedup();
        let id = match self.ids.get(&places) {
            Some(&id) => id,
            None => self.build(places)?,
        };
        if let Some(&parent) = self.open.last() {
            self.heights[parent] = self.heights[parent].max(self.heights[id] + 1);
        }
        Ok(id)
    }

    fn build(&mut self, places: Vec<String>) -> Result<Id, Error> {
        let too_deep = Error::at(&places[0], format!("the form nests over {MAX_DEPTH} deep"));
        if self.open.len() > MAX_DEPTH {
            return Err(too_deep);
        }
        let id = self.nodes.len();
        self.ids.insert(places.clone(), id);
        self.nodes.push(Node::default());
        self.heights.push(0);
        self.open.push(id);
        let mut all = vec![Vec::new()];
        for place in &places {
            let alternatives = self.alternatives(place, &mut Vec::new())?;
            all = self.product(&all, &alternatives)?;
        }
        for conjunction in all {
            let cases = self.cases(&conjunction)?;
            self.nodes[id].cases.extend(cases);
        }
        self.open.pop();
        self.nodes[id].places = places;
        match self.heights[id] {
            ..=MAX_DEPTH => Ok(id),
            _ => Err(too_deep),
        }
    }

    /// Looks through a bare `$ref`, so that all uses of a definition share one node.
    fn behind(&self, place: String) -> String {
        let schema = self.at(&place);
        let is_bare = constraints(schema).count() == 1;
        keyword::target(schema).filter(|_| is_bare).unwrap_or(place)
    }

    /// Multiplies out the references and combinators at `place`.
    fn alternatives(
        &mut self,
        place: &str,
        trail: &mut Vec<String>,
    ) -> Result<Vec<Conjunction>, Error> {
        if trail.len() > MAX_DEPTH || trail.iter().any(|earlier| earlier == place) {
            return Err(Error::at(place, "references here never come to a value"));
        }
        let schema = self.at(place);
        if schema == false {
            return Ok(Vec::new());
        }
        let mut unions: Vec<_> = keyword::target(schema)
            .map(|to| vec![to])
            .into_iter()
            .collect();
        unions.extend(self.branches(place, "allOf").into_iter().map(|it| vec![it]));
        unions.extend(["anyOf", "oneOf"].map(|keyword| self.branches(place, keyword)));

        trail.push(place.to_owned());
        let mut all = vec![vec![place.to_owned()]];
        for union in unions.iter().filter(|union| !union.is_empty()) {
            let mut alternatives = Vec::new();
            for branch in union {
                alternatives.extend(self.alternatives(branch, trail)?);
            }
            all = self.product(&all, &alternatives)?;
        }
        trail.pop();
        Ok(all)
    }

    fn branches(&self, place: &str, keyword: &str) -> Vec<String> {
        let count = elements(&self.at(place)[keyword]).len();
        (0..count)
            .map(|index| format!("{place}/{keyword}/{index}"))
            .collect()
    }

    fn product(&mut self, a: &[Conjunction], b: &[Conjunction]) -> Result<Vec<Conjunction>, Error> {
        let mut all = Vec::new();
        for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
            self.work += a.len() + b.len();
            if self.work > MAX_WORK {
                return Err(Error::at("", "the form has too many cases to analyse"));
            }
            all.push([a.as_slice(), b].concat());
        }
        Ok(all)
    }

    fn cases(&mut self, places: &[String]) -> Result<Vec<Case>, Error> {
        let schemas: Vec<_> = places.iter().map(|at| self.at(at)).collect();
        let case = |shape, opaque| Case {
            shape,
            opaque,
            rank: 0,
        };
        let constant = |value: &Value| case(Values::Const(value.clone()), Vec::new());
        // Pruning asks the validator about each constant, which covers every other keyword.
        if let Some(values) = schemas.iter().find_map(|schema| listed(schema)) {
            return Ok(values.iter().map(constant).collect());
        }
        let allow = |names: &[&str]| schemas.iter().all(|schema| has_type(schema, names));
        let mut shapes = Vec::new();
        if allow(&["string"]) {
            shapes.push(Values::Strings(text(&schemas)));
        }
        let mut opaque = self.opaque(places)?;
        if allow(&["integer", "number"]) {
            shapes.push(Values::Numbers(numbers(
                &schemas,
                !allow(&["number"]),
                &mut opaque,
            )));
        }
        if allow(&["array"]) {
            shapes.push(Values::List(self.list(places, &schemas)?));
        }
        if allow(&["object"]) {
            shapes.push(Values::Object(self.object(places, &schemas)?));
        }
        let mut cases: Vec<_> = shapes
            .into_iter()
            .map(|it| case(it, opaque.clone()))
            .collect();
        if allow(&["boolean"]) {
            cases.extend([false.into(), true.into()].iter().map(constant));
        }
        if allow(&["null"]) {
            cases.push(constant(&Value::Null));
        }
        Ok(cases)
    }

    fn list(&mut self, places: &[String], schemas: &[&Value]) -> Result<List, Error> {
        let prefix_len = |schema: &&Value| elements(&schema["prefixItems"]).len();
        let longest = schemas.iter().map(prefix_len).max().unwrap_or(0);
        let mut item = |index| {
            self.node(places.iter().zip(schemas).map(|(place, schema)| {
                match index < prefix_len(schema) {
                    true => format!("{place}/prefixItems/{index}"),
                    false => child(place, "items"),
                }
            }))
        };
        Ok(List {
            prefix: (0..longest).map(&mut item).collect::<Result<_, _>>()?,
            items: item(longest)?,
            count: span(schemas, "minItems", "maxItems"),
            unique: schemas.iter().any(|schema| schema["uniqueItems"] == true),
        })
    }

    fn object(&mut self, places: &[String], schemas: &[&Value]) -> Result<Object, Error> {
        let required = schemas.iter().flat_map(|it| elements(&it["required"]));
        let required: Vec<_> = required.filter_map(Value::as_str).collect();
        let declared = schemas.iter().flat_map(|it| entries(&it["properties"]));
        let mut value = |name: Option<&str>| {
            self.node(places.iter().zip(schemas).filter_map(|(place, schema)| {
                match name.filter(|name| schema["properties"].get(name).is_some()) {
                    Some(name) => Some(child(&child(place, "properties"), name)),
                    // Which members are additional depends on the patterns, which are opaque.
                    None if schema.get("patternProperties").is_some() => None,
                    None => Some(child(place, "additionalProperties")),
                }
            }))
        };
        let is_required = std::collections::HashSet::<_>::from_iter(required.iter().copied());
        let mut object = Object {
            members: Vec::new(),
            positions: Default::default(),
            others: ANY,
            names: ANY,
            count: Span::default(),
        };
        for name in declared.map(|(name, _)| name).chain(required) {
            object.add(Member {
                name: name.to_owned(),
                node: value(Some(name))?,
                required: is_required.contains(name),
            });
        }
        Ok(Object {
            others: value(None)?,
            names: self.node(places.iter().map(|at| child(at, "propertyNames")))?,
            count: span(schemas, "minProperties", "maxProperties"),
            ..object
        })
    }

    fn opaque(&mut self, places: &[String]) -> Result<Vec<Opaque>, Error> {
        let mut found = Vec::new();
        for place in places {
            if let Some(keyword) = constraints(self.at(place)).find(|it| OPAQUE.contains(it)) {
                found.push(self.spell(place, keyword, Vec::new()));
            }
            let branches = self.branches(place, "oneOf").into_iter();
            let branches: Vec<_> = branches
                .map(|at| self.node([at]))
                .collect::<Result<_, _>>()?;
            if !branches.is_empty() {
                found.push(self.spell(place, "oneOf", branches));
            }
        }
        Ok(found)
    }

    /// Writes out all that the meaning of a schema's opaque keywords can depend on.
    fn spell(&mut self, place: &str, keyword: &str, branches: Vec<Id>) -> Opaque {
        let schema = self.at(place);
        let has = |prefix| constraints(schema).any(|it| it.starts_with(prefix));
        let matters = |name: &str| match name {
            _ if keyword == "oneOf" => name == "oneOf",
            _ if has("unevaluated") || OPAQUE.contains(&name) => keyword::is_constraint(name),
            "additionalProperties" | "properties" => has("patternProperties"),
            _ => false,
        };
        let own = entries(schema).filter(|(name, _)| matters(name));
        let mut parts = vec![Value::from_iter(
            own.map(|(name, value)| (name, value.clone())),
        )];
        let mut targets = Vec::new();
        let mut spelling = String::new();
        while let Some(part) = parts.pop() {
            spelling += &part.to_string();
            for (_, inner) in keyword::descendants(&part, "") {
                self.work += 1;
                if let Some(to) = keyword::target(inner).filter(|to| !targets.contains(to)) {
                    parts.push(self.at(&to).clone());
                    targets.push(to);
                }
            }
        }
        Opaque {
            keyword: keyword.to_owned(),
            spelling,
            branches,
        }
    }
}

pub fn span(schemas: &[&Value], min: &str, max: &str) -> Span {
    schemas.iter().fold(Span::default(), |span, schema| {
        span.meet(Span {
            min: keyword::count(&schema[min]).unwrap_or(0),
            max: keyword::count(&schema[max]).unwrap_or(u64::MAX),
        })
    })
}

fn text(schemas: &[&Value]) -> Strings {
    let all = |keyword| {
        schemas
            .iter()
            .filter_map(move |it| it.get(keyword)?.as_str())
    };
    let formats = all("format").filter(|name| oracle::has_format(name));
    let implied = all("pattern").map(pattern::lengths);
    let implied = implied.chain(formats.clone().map(pattern::format_lengths));
    Strings {
        len: implied.fold(span(schemas, "minLength", "maxLength"), Span::meet),
        patterns: all("pattern").map(str::to_owned).collect(),
        formats: formats.map(str::to_owned).collect(),
    }
}

/// A `multipleOf` that is not a whole number goes to `opaque`.
pub fn numbers(schemas: &[&Value], whole: bool, opaque: &mut Vec<Opaque>) -> Numbers {
    let all = |keyword| {
        schemas
            .iter()
            .filter_map(move |it| it.get(keyword)?.as_number())
    };
    let tightest = |inclusive, exclusive, outwards| {
        let ends = all(inclusive).map(|value| (value, false));
        let ends = ends.chain(all(exclusive).map(|value| (value, true)));
        ends.map(|(value, exclusive)| End {
            value: value.clone(),
            exclusive,
        })
        .reduce(|a, b| if a.passes(&b, outwards) { b } else { a })
    };
    let mut step = whole.then_some(1);
    for factor in all("multipleOf") {
        let merged = match floor(factor) {
            (whole @ 1.., true) if !is_huge(factor) => u64::try_from(whole).ok(),
            _ => None,
        };
        match merged.and_then(|factor| lcm(step.unwrap_or(1), factor)) {
            Some(merged) => step = Some(merged),
            None => opaque.push(Opaque {
                keyword: "multipleOf".to_owned(),
                spelling: factor.to_string(),
                branches: Vec::new(),
            }),
        }
    }
    Numbers {
        low: tightest("minimum", "exclusiveMinimum", Ordering::Less),
        high: tightest("maximum", "exclusiveMaximum", Ordering::Greater),
        step,
    }
}
