//! Renders structs and enums. Nothing may stand beside `anyOf`, so tags and flattened members are
//! merged into each branch.

use super::outline::fact;
use super::render::{Docs, Writer};
use crate::shape::{Field, Layout, Presence, Shape, Style, Values, Variant};

/// One object: a variant, and one choice among the variants of the enums merged into it.
#[derive(Clone, Copy)]
struct Branch {
    instance: usize,
    variant: usize,
    way: usize,
    /// Whether it is just what the variant holds, without its tag.
    payload: bool,
}

/// What a walk over an object's members does.
#[derive(Clone, Copy)]
enum Pass {
    /// Gathers the docs of the variants that were chosen.
    Describe(Docs),
    /// Writes them, and counts those written.
    Properties(usize),
    Required(usize),
}

impl Writer<'_> {
    pub const fn struct_keywords(&mut self, instance: usize) {
        let ways = self.plan.instances.at(instance).ways;
        self.objects(
            Branch {
                instance,
                variant: 0,
                way: 0,
                payload: false,
            },
            ways,
        );
    }

    pub const fn union_keywords(&mut self, instance: usize) {
        let definition = self.plan.instances.at(instance).definition;
        let (mut variant, mut written, mut units) = (0, 0, false);
        self.put(r#""anyOf":["#);
        while variant < definition.variants.len() {
            let ways = self.plan.variant_ways(instance, variant);
            let docs = self.docs(instance).and(definition.variants[variant].doc);
            match (&definition.layout, &definition.variants[variant].style) {
                _ if ways == 0 => {}
                (Layout::External, Style::Unit) if units => {}
                (Layout::External, Style::Unit) => {
                    self.comma(written);
                    self.open(docs);
                    self.choice(&Values::Strings, definition.variants);
                    self.put("}");
                    units = true;
                }
                (Layout::Untagged, _) => {
                    self.comma(written);
                    self.payload(instance, variant, docs);
                }
                _ => {
                    self.comma(written);
                    self.branches(
                        Branch {
                            instance,
                            variant,
                            way: 0,
                            payload: false,
                        },
                        ways,
                    );
                }
            }
            written += (ways > 0) as usize;
            variant += 1;
        }
        self.put("]");
    }

    /// The schema of what a variant holds.
    const fn payload(&mut self, instance: usize, variant: usize, docs: Docs) {
        if let Variant {
            style: Style::Newtype,
            fields: [field],
            ..
        } = self.variant(instance, variant)
        {
            return self.schema(instance, field.shape, field.limits, docs.and(field.doc));
        }
        self.open(docs);
        self.payload_keywords(instance, variant);
        self.put("}");
    }

    pub const fn payload_keywords(&mut self, instance: usize, variant: usize) {
        let Variant { style, fields, .. } = self.variant(instance, variant);
        match style {
            Style::Unit | Style::Newtype => self.put(r#""type":"null""#),
            Style::Object => {
                let ways = self.plan.payload_ways(instance, variant);
                self.objects(
                    Branch {
                        instance,
                        variant,
                        way: 0,
                        payload: true,
                    },
                    ways,
                );
            }
            Style::Tuple => {
                let mut index = 0;
                while index < fields.len() {
                    self.tuple_element(index);
                    self.field(instance, &fields[index]);
                    index += 1;
                }
                self.tuple_end(index);
            }
        }
    }

    /// The keywords of one object, or of a union of its `ways`.
    const fn objects(&mut self, first: Branch, ways: usize) {
        if ways == 1 {
            return self.object(first);
        }
        self.put(r#""anyOf":["#);
        self.branches(first, ways);
        self.put("]");
    }

    const fn branches(&mut self, mut branch: Branch, ways: usize) {
        while branch.way < ways && !self.overflowed() {
            self.comma(branch.way);
            if let Pass::Describe(docs) =
                self.members(branch, Pass::Describe(self.docs(branch.instance)))
            {
                self.open(docs);
            }
            self.object(branch);
            self.put("}");
            branch.way += 1;
        }
    }

    const fn object(&mut self, branch: Branch) {
        self.put(r#""type":"object","properties":{"#);
        self.members(branch, Pass::Properties(0));
        self.put(r#"},"required":["#);
        self.members(branch, Pass::Required(0));
        self.put(r#"],"additionalProperties":false"#);
    }

    const fn members(&mut self, branch: Branch, mut pass: Pass) -> Pass {
        let Branch {
            instance, mut way, ..
        } = branch;
        let layout = &self.plan.instances.at(instance).definition.layout;
        let variant = self.variant(instance, branch.variant);
        if !branch.payload {
            pass = self.envelope(branch, pass);
            if !layout.spreads_fields() {
                return pass;
            }
        }
        let mut fields = variant.fields;
        while let [field, rest @ ..] = fields {
            if matches!(field.presence, Presence::Merged) || matches!(variant.style, Style::Newtype)
            {
                if let (Shape::Named(_), Some(part)) = (
                    field.shape,
                    self.plan.resolve(instance, field.shape, field.limits),
                ) {
                    let ways = self.plan.instances.at(part).ways;
                    // A newtype variant is all that it holds, and so is described by it.
                    if let (Pass::Describe(docs), Layout::Internal { .. }, [_]) =
                        (pass, layout, variant.fields)
                    {
                        pass =
                            Pass::Describe(docs.and(self.plan.instances.at(part).definition.doc));
                    }
                    pass = self.merged(part, way % ways, pass);
                    way /= ways;
                }
            } else if matches!(field.presence, Presence::Required)
                || matches!(pass, Pass::Properties(_))
                    && self.plan.admits(instance, field.shape, field.limits)
            {
                pass = self.member(field.name, pass);
                if let Pass::Properties(_) = pass {
                    self.field(instance, field);
                }
            }
            fields = rest;
        }
        pass
    }

    /// The members that say which variant a branch is, and hold its payload if that is not spread.
    const fn envelope(&mut self, branch: Branch, mut pass: Pass) -> Pass {
        let layout = &self.plan.instances.at(branch.instance).definition.layout;
        let variant = self.variant(branch.instance, branch.variant);
        if let Pass::Describe(docs) = pass {
            return Pass::Describe(self.docs_of(branch.instance, docs).and(variant.doc));
        }
        if let Some(tag) = layout.tag() {
            pass = self.member(tag, pass);
            if let Pass::Properties(_) = pass {
                self.put(r#"{"type":"string","enum":["#);
                self.put(variant.name);
                self.put("]}");
            }
        }
        pass = match (layout, &variant.style) {
            (Layout::External, _) => self.member(variant.name, pass),
            (Layout::Adjacent { content, .. }, Style::Newtype | Style::Tuple | Style::Object) => {
                self.member(content, pass)
            }
            _ => return pass,
        };
        if let Pass::Properties(_) = pass {
            self.payload(branch.instance, branch.variant, self.docs(branch.instance));
        }
        pass
    }

    /// The members of one of the ways of a merged instance.
    const fn merged(&mut self, instance: usize, mut way: usize, pass: Pass) -> Pass {
        self.outline.facts[instance] |= fact::MERGED;
        let mut variant = 0;
        while variant + 1 < self.plan.instances.at(instance).definition.variants.len() {
            let Some(later) = way.checked_sub(self.plan.variant_ways(instance, variant)) else {
                break;
            };
            (variant, way) = (variant + 1, later);
        }
        self.members(
            Branch {
                instance,
                variant,
                way,
                payload: false,
            },
            pass,
        )
    }

    /// A member's name, as the pass needs it.
    const fn member(&mut self, name: &str, pass: Pass) -> Pass {
        let (Pass::Properties(written) | Pass::Required(written)) = pass else {
            return pass;
        };
        self.comma(written);
        self.put(name);
        if let Pass::Required(_) = pass {
            return Pass::Required(written + 1);
        }
        self.put(":");
        Pass::Properties(written + 1)
    }

    const fn field(&mut self, instance: usize, field: &Field) {
        let docs = self.docs(instance).and(field.doc).and(self.default(field));
        self.schema(instance, field.shape, field.limits, docs);
    }

    /// What a model is told of the value that a field has when it is left out.
    const fn default(&self, field: &Field) -> &'static str {
        match field.shape {
            _ if !matches!(field.presence, Presence::Defaulted) || !field.limits.auto => "",
            Shape::Bool => "Default: false",
            Shape::Integer(_) | Shape::Float(_) | Shape::Decimal(_) => "Default: 0",
            Shape::String => r#"Default: \"\""#,
            Shape::List(_) | Shape::Set(_) => "Default: []",
            Shape::Map(..) => "Default: {}",
            shape => match self.plan.graph.definition(shape) {
                Some(definition) => definition.default,
                None => "",
            },
        }
    }

    const fn variant(&self, instance: usize, variant: usize) -> &'static Variant {
        &self.plan.instances.at(instance).definition.variants[variant]
    }
}
