//! Renders scalars and collections.

use super::render::{Docs, Writer};
use crate::int::Int;
use crate::limits::{Count, F32_MAX, Limits, Range, word};
use crate::shape::{Shape, Style, Values, Variant, Whole};

const NULL: &str = r#""type":"null""#;
const LENGTH: [&str; 2] = [r#","minLength":"#, r#","maxLength":"#];
const ITEMS: [&str; 2] = [r#","minItems":"#, r#","maxItems":"#];
const PROPERTIES: [&str; 2] = [r#","minProperties":"#, r#","maxProperties":"#];

impl Writer<'_> {
    /// The keywords of a shape that is no instance. `docs` is for the schemas within it.
    pub const fn shape_keywords(
        &mut self,
        outer: usize,
        shape: &Shape,
        limits: &Limits,
        docs: Docs,
    ) {
        match shape {
            Shape::Null | Shape::Broken | Shape::Named(_) | Shape::Free => self.put(NULL),
            Shape::Bool => self.put(r#""type":"boolean""#),
            Shape::Integer(whole) => self.integer(whole, limits),
            Shape::Float(max) => self.float(*max, limits),
            Shape::Decimal(_) if limits.has(word::RANGE | word::MULTIPLE_OF) => {
                self.float(f64::MAX, limits)
            }
            Shape::Decimal(text) => {
                self.either(outer, [&Shape::Float(f64::MAX), text], limits, docs)
            }
            Shape::Char => self.string(Count::exactly(1)),
            Shape::String | Shape::Url => {
                self.string(limits.len);
                if let Some((format, _)) = limits.format {
                    self.put(r#","format":""#);
                    self.put(format);
                    self.put("\"");
                }
                if let Some(pattern) = &limits.pattern
                    && !pattern.json.is_empty()
                {
                    self.put(r#","pattern":"#);
                    self.put(pattern.json);
                }
            }
            Shape::Format(format) => {
                self.string(format.len);
                self.put(",");
                self.put(format.keywords);
            }
            Shape::Option(inner) if !self.plan.admits(outer, inner, limits) => self.put(NULL),
            Shape::Option(inner) => self.either(outer, [inner, &Shape::Null], limits, docs),
            Shape::Either(a, b) => self.either(outer, [a, b], limits, docs),
            Shape::List(_) | Shape::Set(_) | Shape::Array(..)
                if !self.plan.admits_parts(outer, shape, limits) =>
            {
                self.empty_array()
            }
            Shape::List(element) | Shape::Set(element) => {
                self.array(outer, element, limits.of_elements(), limits.items, docs);
                if matches!(shape, Shape::Set(_)) || limits.has(word::UNIQUE) {
                    self.put(r#","uniqueItems":true"#);
                }
            }
            Shape::Array(element, len) => self.array(
                outer,
                element,
                limits.of_array_elements(),
                Count::exactly(*len),
                docs,
            ),
            Shape::Tuple(parts) => {
                let mut index = 0;
                while index < parts.len() {
                    self.tuple_element(index);
                    self.schema(outer, parts[index], limits, docs);
                    index += 1;
                }
                self.tuple_end(index);
            }
            Shape::Map(..) if !self.plan.admits_parts(outer, shape, limits) => {
                self.put(
                    r#""type":"object","properties":{},"required":[],"additionalProperties":false"#,
                );
            }
            Shape::Map(key, value) => {
                self.put(r#""type":"object","propertyNames":"#);
                self.schema(outer, key, limits.of_keys(), docs);
                self.map_values(outer, value, limits.of_elements(), limits.items, docs);
            }
        }
    }

    const fn either(&mut self, outer: usize, shapes: [&Shape; 2], limits: &Limits, docs: Docs) {
        self.put(r#""anyOf":["#);
        self.schema(outer, shapes[0], limits, docs);
        self.put(",");
        self.schema(outer, shapes[1], limits, docs);
        self.put("]");
    }

    const fn count(&mut self, keywords: [&str; 2], count: Count) {
        if count.min > 0 {
            self.number(
                keywords[0],
                Int {
                    negative: false,
                    magnitude: count.min as u128,
                },
            );
        }
        self.number(
            keywords[1],
            Int {
                negative: false,
                magnitude: count.max as u128,
            },
        );
    }

    const fn string(&mut self, len: Count) {
        self.put(r#""type":"string""#);
        self.count(LENGTH, len);
    }

    const fn integer(&mut self, whole: &Whole, limits: &Limits) {
        let (low, high) = limits.of_integer(whole);
        let (minus_one, one) = (
            Int {
                negative: true,
                magnitude: 1,
            },
            Int {
                negative: false,
                magnitude: 1,
            },
        );
        if whole.has_zero || Int::ZERO.less(low) || high.negative {
            self.integers(low, high, limits);
        } else if !low.negative {
            self.integers(one, high, limits);
        } else if high.magnitude == 0 {
            self.integers(low, minus_one, limits);
        } else {
            self.put(r#""anyOf":[{"#);
            self.integers(low, minus_one, limits);
            self.put("},{");
            self.integers(one, high, limits);
            self.put("}]");
        }
    }

    const fn integers(&mut self, low: Int, high: Int, limits: &Limits) {
        self.number(r#""type":"integer","minimum":"#, low);
        self.number(r#","maximum":"#, high);
        if limits.multiple_of > 1 {
            self.factor(limits);
        }
    }

    const fn factor(&mut self, limits: &Limits) {
        self.put(r#","multipleOf":"#);
        self.put(limits.factor);
    }

    /// A number that a type with values up to `most` holds.
    const fn float(&mut self, most: f64, limits: &Limits) {
        let min = if limits.has(word::EXCLUSIVE_MIN) {
            r#","exclusiveMinimum":"#
        } else {
            r#","minimum":"#
        };
        let max = if limits.has(word::EXCLUSIVE_MAX) {
            r#","exclusiveMaximum":"#
        } else {
            r#","maximum":"#
        };
        self.put(r#""type":"number""#);
        let (low, high) = match limits.range {
            Range::Integers(span) => (span.low, span.high),
            _ => (None, None),
        };
        self.end(
            min,
            low,
            if limits.floats.0 < -most {
                F32_MAX.1[0]
            } else {
                limits.ends.0
            },
        );
        self.end(
            max,
            high,
            if limits.floats.1 > most {
                F32_MAX.1[1]
            } else {
                limits.ends.1
            },
        );
        if limits.has(word::MULTIPLE_OF) {
            self.factor(limits);
        }
    }

    const fn end(&mut self, keyword: &str, whole: Option<Int>, otherwise: &str) {
        if let Some(whole) = whole {
            return self.number(keyword, whole);
        }
        self.put(keyword);
        self.put(otherwise);
    }

    const fn array(
        &mut self,
        outer: usize,
        element: &Shape,
        limits: &Limits,
        count: Count,
        docs: Docs,
    ) {
        self.put(r#""type":"array","items":"#);
        self.schema(outer, element, limits, docs);
        self.count(ITEMS, count);
    }

    const fn empty_array(&mut self) {
        self.put(r#""type":"array","items":{"type":"null"},"maxItems":0"#);
    }

    const fn map_values(
        &mut self,
        outer: usize,
        value: &Shape,
        limits: &Limits,
        count: Count,
        docs: Docs,
    ) {
        self.put(r#","additionalProperties":"#);
        self.schema(outer, value, limits, docs);
        self.count(PROPERTIES, count);
    }

    /// What comes before a tuple's element.
    pub const fn tuple_element(&mut self, index: usize) {
        self.put(if index == 0 {
            r#""type":"array","prefixItems":["#
        } else {
            ","
        });
    }

    pub const fn tuple_end(&mut self, len: usize) {
        if len == 0 {
            return self.empty_array();
        }
        self.put("]");
        self.count(ITEMS, Count::exactly(len));
    }

    /// One `enum` of the unit variants among `variants`.
    pub const fn choice(&mut self, values: &Values, mut variants: &[Variant]) {
        self.put(match values {
            Values::Strings => r#""type":"string","enum":["#,
            Values::Integers => r#""type":"integer","enum":["#,
            Values::Mixed | Values::Rounded => r#""enum":["#,
        });
        let mut written = 0;
        while let [variant, rest @ ..] = variants {
            if let Style::Unit = variant.style {
                self.comma(written);
                self.put(variant.name);
                written += 1;
            }
            variants = rest;
        }
        self.put("]");
    }

    /// One level of a free-form value.
    pub const fn free_form(&mut self, instance: usize) {
        let (limits, docs) = (self.plan.node(instance).limits, self.docs(instance));
        self.put(r#""anyOf":[{"#);
        self.string(limits.len);
        self.put("},{");
        self.float(f64::MAX, limits.of_free_numbers());
        self.put(r#"},{"type":"boolean"},{"type":"null""#);
        if !self.plan.instances.at(instance).last {
            self.put("},{");
            self.array(instance, &Shape::Free, limits, limits.items, docs);
            self.put(r#"},{"type":"object","propertyNames":{"#);
            self.string(limits.len);
            self.put("}");
            self.map_values(instance, &Shape::Free, limits, limits.items, docs);
        }
        self.put("}]");
    }
}
