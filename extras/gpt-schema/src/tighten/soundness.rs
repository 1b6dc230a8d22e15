//! Tests the promise of tightening on random schemas: the model accepts nothing that the schema
//! rejects, and with no narrowing reported it accepts just the same. `jsonschema` judges both.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::Tighten;
use super::bounded::{Bounded, BranchKind, Leaf, Slot, UnionId};
use super::report::{Leave, Notes};
use super::scalar::{Number, Scalar};
use super::solve::Solver;

const NAMES: [&str; 4] = ["a", "b", "c", "ab"];
const PATTERNS: [&str; 4] = ["^a", "b$", "^[ab]*$", "c"];
const TYPES: [&str; 7] = [
    "null", "boolean", "integer", "number", "string", "array", "object",
];

#[test]
fn random_schemas_are_only_narrowed() {
    let count = std::env::var("GPT_SCHEMAS").map_or(600, |it| it.parse().unwrap());
    let (mut accepted, mut exact) = (0, 0);
    for seed in 0..count {
        let mut random = Random(Rng::with_seed(seed));
        let mut schema = json!({"allOf": [random.schema(3, false)]});
        schema["$defs"] = json!({"shared": random.schema(2, true)});
        let Some((form, is_exact)) = tighten(&schema) else {
            continue;
        };
        let [source, model] = [&schema, &form].map(|it| jsonschema::validator_for(it).unwrap());
        for _ in 0..150 {
            let body = random.value(2);
            let (valid, taken) = (source.is_valid(&body), model.is_valid(&body));
            assert!(
                valid || !taken,
                "seed {seed}: {body} is wrongly accepted for {schema}"
            );
            assert!(
                taken || !valid || !is_exact,
                "seed {seed}: {body} is lost in silence for {schema}"
            );
            accepted += u64::from(taken);
        }
        exact += u64::from(is_exact);
    }
    assert!(
        accepted > 5 * count && exact > count / 30,
        "{accepted} bodies, {exact} exact schemas"
    );
}

/// The model as a schema, and whether no narrowing was reported.
fn tighten(schema: &Value) -> Option<(Value, bool)> {
    let mut notes = Notes::new(Leave {
        tighten: true,
        ignore_unknown: false,
    });
    let source = super::source::parse(schema, &[String::new()], &mut notes)?;
    let mut solver = Solver::new(&source, &mut notes);
    let model = Bounded::new(&mut solver, Tighten::default());
    (!solver.is_exhausted()).then_some(())?;
    // The bodies lie within every bound that is supplied, so those lose nothing.
    let is_idle = |message: &str| message.starts_with("no \"m") || message.contains("any value");
    let is_exact = notes
        .finish()
        .ok()?
        .iter()
        .all(|note| is_idle(note.message()));

    let mut writer = Writer {
        model: &model,
        seen: Vec::new(),
    };
    let mut form = writer.slot(model.roots[0]);
    let mut definitions = Map::new();
    while let Some(&union) = writer.seen.get(definitions.len()) {
        let branches = model[union]
            .branches
            .iter()
            .map(|&id| writer.shape(&model[id].shape));
        let branches: Vec<_> = branches.chain([json!(false)]).collect();
        definitions.insert(definitions.len().to_string(), json!({"anyOf": branches}));
    }
    form["$defs"] = definitions.into();
    Some((form, is_exact))
}

struct Writer<'a> {
    model: &'a Bounded,
    seen: Vec<UnionId>,
}

impl Writer<'_> {
    fn slot(&mut self, slot: Slot) -> Value {
        let index = self
            .seen
            .iter()
            .position(|&it| it == slot.union)
            .unwrap_or_else(|| {
                self.seen.push(slot.union);
                self.seen.len() - 1
            });
        let or_null = if slot.nullable {
            json!({"type": "null"})
        } else {
            json!(false)
        };
        let inner = match self.model[slot.union].branches.is_empty() {
            true => json!(false),
            false => json!({"$ref": format!("#/$defs/{index}")}),
        };
        json!({"anyOf": [inner, or_null]})
    }

    fn shape(&mut self, shape: &BranchKind) -> Value {
        match shape {
            BranchKind::FreeForm => json!(true),
            BranchKind::Value(Scalar::Null) => json!({"const": null}),
            BranchKind::Value(Scalar::Bool(value)) => json!({"const": value}),
            BranchKind::Value(Scalar::Text(value)) => json!({"const": value}),
            BranchKind::Value(Scalar::Number(Number::Integer(value))) => json!({"const": value}),
            BranchKind::Value(Scalar::Number(Number::Float(value))) => json!({"const": value}),
            BranchKind::Leaf(Leaf::Integer { min, max, step }) => {
                json!({"type": "integer", "minimum": min, "maximum": max, "multipleOf": step})
            }
            BranchKind::Leaf(Leaf::Float { min, max, divisor }) => json!({
                "allOf": [divisor.map_or(json!(true), |it| json!({"multipleOf": it.to_f64()}))],
                "type": "number",
                if min.exclusive { "exclusiveMinimum" } else { "minimum" }: min.value(),
                if max.exclusive { "exclusiveMaximum" } else { "maximum" }: max.value(),
            }),
            BranchKind::Leaf(Leaf::Text { len, pattern, .. }) => json!({
                "type": "string", "minLength": len.min, "maxLength": len.max,
                "pattern": pattern.as_deref().unwrap_or(""),
            }),
            BranchKind::List { item, size, unique } => json!({
                "type": "array", "items": self.slot(*item), "uniqueItems": unique,
                "minItems": size.min, "maxItems": size.max,
            }),
            BranchKind::Tuple(slots) => json!({
                "type": "array", "minItems": slots.len(), "maxItems": slots.len(),
                "prefixItems": slots.iter().map(|&it| self.slot(it)).collect::<Value>(),
            }),
            BranchKind::Struct(members) => json!({
                "type": "object", "additionalProperties": false,
                "properties": members.iter().map(|it| (&*it.name, self.slot(it.slot))).collect::<Value>(),
                "required": members.iter().filter(|it| it.required).map(|it| &*it.name).collect::<Value>(),
            }),
            BranchKind::Map { key, value, size } => json!({
                "type": "object", "propertyNames": self.slot(*key), "additionalProperties": self.slot(*value),
                "minProperties": size.min, "maxProperties": size.max,
            }),
        }
    }
}

/// Draws from few names and values, so that schemas and bodies meet often.
struct Random(Rng);

impl Random {
    fn pick(&mut self, from: &[&'static str]) -> &'static str {
        from[self.0.usize(..from.len())]
    }

    fn several<T>(&mut self, least: usize, mut one: impl FnMut(&mut Self) -> T) -> Value
    where
        Value: FromIterator<T>,
    {
        (0..self.0.usize(least..=3)).map(|_| one(self)).collect()
    }

    fn value(&mut self, depth: u32) -> Value {
        match self.0.u8(..if depth == 0 { 7 } else { 14 }) {
            0 => Value::Null,
            1 => self.0.bool().into(),
            2 | 3 => self.0.i8(-1..5).into(),
            4 => (f64::from(self.0.i8(-1..4)) + 0.5).into(),
            5 | 6 => self.pick(&["", "a", "b", "ab", "cab"]).into(),
            7 | 8 => self.several(0, |it| it.value(depth - 1)),
            _ => self.several(0, |it| (it.pick(&NAMES), it.value(depth - 1))),
        }
    }

    fn names(&mut self) -> Value {
        NAMES.into_iter().filter(|_| self.0.u8(..3) == 0).collect()
    }

    /// With `in_shared`, a reference in place would be a loop that never reaches a value.
    fn schema(&mut self, depth: u32, in_shared: bool) -> Value {
        if self.0.u8(..16) == 0 {
            return self.0.bool().into();
        }
        let mut schema = json!({});
        let subject = self.0.usize(2..TYPES.len() + 2).min(TYPES.len() - 1);
        match self.0.u8(..6) {
            0 => {
                schema["type"] = TYPES
                    .into_iter()
                    .filter(|&it| it == "null" || self.0.bool())
                    .collect()
            }
            1 | 2 => {}
            _ => schema["type"] = TYPES[subject].into(),
        }
        for _ in 0..self.0.u8(1..4) {
            let keyword = match TYPES[subject] {
                _ if self.0.u8(..3) == 0 => self.pick(&[
                    "enum", "const", "$ref", "allOf", "anyOf", "oneOf", "oneOf", "not", "if",
                ]),
                "string" => self.pick(&["minLength", "maxLength", "pattern"]),
                "array" => self.pick(&[
                    "items",
                    "items",
                    "prefixItems",
                    "minItems",
                    "maxItems",
                    "uniqueItems",
                    "contains",
                    "unevaluatedItems",
                ]),
                "object" => self.pick(&[
                    "properties",
                    "properties",
                    "properties",
                    "required",
                    "required",
                    "additionalProperties",
                    "patternProperties",
                    "propertyNames",
                    "minProperties",
                    "maxProperties",
                    "dependentRequired",
                    "dependentSchemas",
                    "unevaluatedProperties",
                ]),
                _ => self.pick(&[
                    "minimum",
                    "maximum",
                    "exclusiveMinimum",
                    "exclusiveMaximum",
                    "multipleOf",
                ]),
            };
            self.add(&mut schema, keyword, depth, in_shared);
        }
        schema
    }

    fn add(&mut self, schema: &mut Value, keyword: &str, depth: u32, in_shared: bool) {
        let within = |it: &mut Self| it.schema(depth - 1, false);
        schema[keyword] = match keyword {
            "enum" => self.several(1, |it| it.value(1)),
            "const" => self.value(1),
            "$ref" if in_shared => return,
            "$ref" => "#/$defs/shared".into(),
            "pattern" => self.pick(&PATTERNS).into(),
            "uniqueItems" => true.into(),
            "required" => self.names(),
            "dependentRequired" => self.several(1, |it| (it.pick(&NAMES), it.names())),
            "multipleOf" => [json!(2), json!(3), json!(0.5), json!(1.5)][self.0.usize(..4)].clone(),
            _ if keyword.ends_with("imum") => (f64::from(self.0.i8(-2..8)) / 2.0).into(),
            _ if keyword.starts_with('m') => self.0.u8(..4).into(),
            "additionalProperties" | "unevaluatedProperties" | "unevaluatedItems"
                if self.0.bool() =>
            {
                false.into()
            }
            _ if depth == 0 => return,
            "allOf" | "anyOf" | "oneOf" => self.several(1, |it| it.schema(depth - 1, in_shared)),
            "dependentSchemas" => json!({self.pick(&NAMES): self.schema(depth - 1, in_shared)}),
            "not" | "if" | "then" | "else" => self.schema(depth - 1, in_shared),
            "prefixItems" => self.several(1, within),
            "properties" => self.several(1, |it| (it.pick(&NAMES), within(it))),
            "patternProperties" => self.several(1, |it| (it.pick(&PATTERNS), within(it))),
            _ => within(self),
        };
        let companions: &[_] = match keyword {
            "if" => &["then", "else"],
            "contains" => &["minContains", "maxContains"],
            "properties" => &["required", "additionalProperties"],
            _ => &[],
        };
        for companion in companions {
            if self.0.bool() {
                self.add(schema, companion, depth, in_shared);
            }
        }
    }
}
