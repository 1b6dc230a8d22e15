//! Makes values from a published form alone: ones it admits, and ones that break a single rule.

use fastrand::Rng;

use crate::{Json, mutate, text};

/// A value that `form` is likely to admit.
pub(crate) fn valid(form: &Json, rng: &mut Rng) -> Json {
    Sampler::new(form, rng.u64(..), None).value(form)
}

/// A value that follows `form` everywhere but at one decision, chosen evenly among them all.
pub(crate) fn slipped(form: &Json, rng: &mut Rng) -> Json {
    let seed = rng.u64(..);
    let mut rehearsal = Sampler::new(form, seed, None);
    rehearsal.value(form);
    Sampler::new(form, seed, Some(rng.usize(..rehearsal.decisions))).value(form)
}

struct Sampler<'a> {
    form: &'a Json,
    rng: Rng,
    decisions: usize,
    slip_at: Option<usize>,
    /// Values left before collections shrink to their minimum.
    fuel: usize,
}

impl<'a> Sampler<'a> {
    fn new(form: &'a Json, seed: u64, slip_at: Option<usize>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let fuel = rng.choice([6, 12, 24, 60]).unwrap();
        Self {
            form,
            rng,
            decisions: 0,
            slip_at,
            fuel,
        }
    }

    /// Whether this is the decision to get wrong.
    fn slips(&mut self) -> bool {
        self.decisions += 1;
        self.slip_at == Some(self.decisions - 1)
    }

    fn value(&mut self, schema: &Json) -> Json {
        if self.slips() {
            return self.stranger();
        }
        if let Some(target) = schema.text("$ref") {
            let target = crate::rules::resolve(self.form, target).unwrap();
            return self.value(target);
        }
        if let Some(branches) = schema.get("anyOf") {
            return self.branch(branches.elements());
        }
        self.fuel = self.fuel.saturating_sub(1);
        if let Some(values) = schema.get("enum") {
            let mut value = self.rng.choice(values.elements()).unwrap().clone();
            if self.slips() {
                mutate::nudge(&mut value, &mut self.rng);
            }
            return value;
        }
        match schema.text("type").expect("a schema has a type") {
            "null" => Json::Null,
            "boolean" => Json::Bool(self.rng.bool()),
            "integer" => Json::Number(self.integer(schema)),
            "number" => Json::Number(self.float(schema)),
            "string" => Json::String(self.string(schema)),
            "array" => Json::Array(self.array(schema)),
            _ if schema.get("propertyNames").is_some() => Json::Object(self.map(schema)),
            _ => Json::Object(self.record(schema)),
        }
    }

    /// A value from elsewhere in the form, such as a shallower level of a recursion, or any value.
    fn stranger(&mut self) -> Json {
        let definitions = self.form.get("$defs").map_or(&[][..], Json::members);
        self.fuel += 8;
        match (self.rng.u8(..4), self.rng.choice(definitions)) {
            (0 | 1, Some((_, definition))) => self.value(definition),
            (2, _) => self.value(self.form),
            _ => mutate::arbitrary(&mut self.rng),
        }
    }

    fn branch(&mut self, branches: &[Json]) -> Json {
        let [first, second] = [(); 2].map(|()| self.rng.choice(branches).unwrap());
        let mut value = self.value(first);
        // One branch's tag, or first member, on another's members.
        if self.slips()
            && let (Json::Object(members), Json::Object(others)) = (&mut value, self.value(second))
        {
            members.truncate(1);
            members.extend(others.into_iter().skip(self.rng.usize(..2)));
        }
        value
    }

    fn size(&mut self, schema: &Json, noun: &str, usual: usize) -> usize {
        let min = schema.number(&format!("min{noun}")).unwrap_or(0);
        let max: usize = schema
            .number(&format!("max{noun}"))
            .expect("a size is bounded");
        // A fallback's end is too far to go to for each body.
        let max = if max > 10_000 { min + usual } else { max };
        if self.slips() {
            return if min > 0 && self.rng.bool() {
                min - 1
            } else {
                max + 1
            };
        }
        match self.rng.u8(..8) {
            _ if usual == 0 => min,
            0 => min,
            1 => max,
            _ => self.rng.usize(min..=max.min(min + usual)),
        }
    }

    fn integer(&mut self, schema: &Json) -> String {
        let [low, high] = ["minimum", "maximum"].map(|end| schema.spelling(end).unwrap());
        if self.slips() {
            let end = self.rng.choice([low, high]).unwrap();
            return mutate::near_number(end, &mut self.rng);
        }
        let step = schema.number("multipleOf").unwrap_or(1);
        let [min, max] = [low, high].map(|end| end.parse().unwrap_or(i128::MAX));
        let small = self.rng.i128(..) >> self.rng.u32(..128);
        let value = match self.rng.u8(..6) {
            0 if step == 1 => return low.to_owned(),
            1 if step == 1 => return high.to_owned(),
            2 | 3 if (min..=max).contains(&small) => small,
            _ => self.rng.i128(min..=max),
        };
        let off_step = step > 1 && self.slips();
        (if off_step {
            value
        } else {
            value - value % step
        })
        .to_string()
    }

    fn float(&mut self, schema: &Json) -> String {
        let end = |inclusive, exclusive| {
            schema
                .number::<f64>(inclusive)
                .or(schema.number(exclusive))
                .unwrap()
        };
        let (min, max) = (
            end("minimum", "exclusiveMinimum"),
            end("maximum", "exclusiveMaximum"),
        );
        if self.slips() {
            let (end, beyond) = self
                .rng
                .choice([(min, min.next_down()), (max, max.next_up())])
                .unwrap();
            return match self.rng.bool() && beyond.is_finite() {
                true => format!("{beyond:e}"),
                false => mutate::near_number(&format!("{end:e}"), &mut self.rng),
            };
        }
        let share = self.rng.f64();
        let between = (min * (1.0 - share) + max * share).clamp(min, max);
        if let Some(factor) = schema.spelling("multipleOf")
            && !self.slips()
        {
            let places = factor
                .split_once('.')
                .map_or(0, |(_, fraction)| fraction.len());
            let factor: f64 = factor.parse().unwrap();
            return format!("{:.places$}", (between / factor).round() * factor);
        }
        let any = f64::from_bits(self.rng.u64(..));
        match self.rng.u8(..10) {
            0 => format!("{:?}", self.rng.choice([min, max]).unwrap()),
            1 => format!(
                "{:?}",
                self.rng.choice([min.next_up(), max.next_down()]).unwrap()
            ),
            2 if (min..=max).contains(&any) => format!("{any:?}"),
            3..=5 if between.abs() < 1e20 => format!("{between:.*}", self.rng.usize(..24)),
            _ => format!("{between:?}"),
        }
    }

    fn string(&mut self, schema: &Json) -> String {
        let pattern = schema.text("pattern");
        let format = schema
            .text("format")
            .filter(|_| pattern.is_none() || self.rng.bool());
        let shaped = format.and_then(|format| text::of_format(format, &mut self.rng));
        match shaped.or_else(|| Some(text::matching(pattern?, &mut self.rng))) {
            Some(text) if self.slips() => text::near(&text, &mut self.rng),
            Some(text) => text,
            None => {
                let usual = self.rng.choice([4, 4, 20, 70]).unwrap();
                text::of_len(self.size(schema, "Length", usual), &mut self.rng)
            }
        }
    }

    fn array(&mut self, schema: &Json) -> Vec<Json> {
        let prefix = schema.get("prefixItems").map_or(&[][..], Json::elements);
        let count = self.size(schema, "Items", self.fuel.min(3));
        let unique = schema.get("uniqueItems").is_some();
        let mut elements = Vec::new();
        for _ in 0..count * 4 {
            if elements.len() == count {
                break;
            }
            let element = match prefix
                .get(elements.len())
                .or(schema.get("items"))
                .or(prefix.last())
            {
                Some(schema @ Json::Object(_)) => self.value(schema),
                _ => Json::Null,
            };
            if !(unique && elements.contains(&element)) {
                elements.push(element);
            }
        }
        if unique && count > 1 && elements.len() > 1 && self.slips() {
            let last = elements.len() - 1;
            elements[last] = elements[self.rng.usize(..last)].clone();
        }
        elements
    }

    fn map(&mut self, schema: &Json) -> Vec<(String, Json)> {
        let count = self.size(schema, "Properties", self.fuel.min(3));
        let mut members: Vec<(String, Json)> = Vec::new();
        for _ in 0..count * 4 {
            if let Json::String(key) = self.value(schema.get("propertyNames").unwrap())
                && members.len() < count
                && members.iter().all(|(taken, _)| *taken != key)
            {
                let value = match schema.get("additionalProperties") {
                    Some(schema @ Json::Object(_)) => self.value(schema),
                    _ => Json::Null,
                };
                members.push((key, value));
            }
            if members.len() == count {
                break;
            }
        }
        if members.len() > 1 && self.slips() {
            let last = members.len() - 1;
            members[last].0 = members[self.rng.usize(..last)].0.clone();
        }
        members
    }

    fn record(&mut self, schema: &Json) -> Vec<(String, Json)> {
        let required = schema.get("required").map_or(&[][..], Json::elements);
        let mut members = Vec::new();
        for (name, schema) in schema.get("properties").map_or(&[][..], Json::members) {
            let present = match required
                .iter()
                .any(|required| required.as_str() == Some(name))
            {
                true => !self.slips(),
                false => self.fuel > 0 && self.rng.u8(..3) > 0,
            };
            if present {
                members.push((name.clone(), self.value(schema)));
            }
        }
        members
    }
}
