//! The one renderer, and how it gets from type to type.
//!
//! It goes over the form three times: to count each instance's uses, to measure it, and to write it.
//! Where an instance stands inside another, the writer leaves a gap of its length and fills it later.

use super::outline::{Outline, ending, fact};
use super::{MAX_INSTANCES, MAX_SIZE, Unrolled};
use crate::int::Int;
use crate::limits::Limits;
use crate::shape::{Layout, Shape, Style};

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Count,
    Measure,
    Write,
}

/// The doc comments that make up one `description`, outermost first.
#[derive(Clone, Copy)]
pub(super) struct Docs {
    parts: [&'static str; 6],
    len: usize,
    /// Past a type's first level, nothing is added.
    muted: bool,
}

impl Docs {
    pub const fn and(mut self, doc: &'static str) -> Self {
        if !self.muted && !matches!(doc.as_bytes(), []) {
            self.len += (self.len < self.parts.len()) as usize;
            self.parts[self.len - 1] = doc;
        }
        self
    }

    /// For a schema within this one.
    pub const fn inner(self) -> Self {
        Self { len: 0, ..self }
    }
}

pub(super) struct Writer<'a> {
    pub plan: &'a Unrolled,
    pub outline: Outline,
    stage: Stage,
    out: &'a mut [u8],
    pub at: usize,
    /// Where each instance's gap begins.
    gaps: [usize; MAX_INSTANCES],
}

impl<'a> Writer<'a> {
    pub const fn new(
        plan: &'a Unrolled,
        outline: Outline,
        stage: Stage,
        out: &'a mut [u8],
    ) -> Self {
        Self {
            plan,
            outline,
            stage,
            out,
            at: 0,
            gaps: [0; _],
        }
    }

    /// Finds what is used and what is shared. The size that it gives is a lower bound.
    pub const fn count_uses(mut self) -> Outline {
        self.outline.facts[0] |= fact::USED;
        let mut index = self.plan.instances.len;
        while index > 0 && !self.overflowed() {
            index -= 1;
            let instance = self.plan.bottom_up[index] as usize;
            if self.has_gap(instance) {
                self.keywords(instance);
            } else if self.outline.is(instance, fact::USED) {
                self.whole(instance, self.docs(instance));
            }
        }
        Outline {
            size: self.at,
            ..self.outline
        }
    }

    pub const fn measure(mut self) -> Outline {
        let mut index = 0;
        while index < self.plan.instances.len && !self.overflowed() {
            let instance = self.plan.bottom_up[index] as usize;
            if self.has_gap(instance) {
                self.at = 0;
                self.keywords(instance);
                self.outline.length[instance] = self.at as u32;
            }
            index += 1;
        }
        if !self.overflowed() {
            self.document();
        }
        Outline {
            size: self.at,
            ..self.outline
        }
    }

    pub const fn write(mut self) {
        self.document();
        let mut index = self.plan.instances.len;
        while index > 0 {
            index -= 1;
            let instance = self.plan.bottom_up[index] as usize;
            if self.has_gap(instance) {
                self.at = self.gaps[instance];
                self.keywords(instance);
            }
        }
    }

    /// Whether the form is already too large, so that there is no need to go on.
    pub const fn overflowed(&self) -> bool {
        self.at > MAX_SIZE
    }

    const fn has_gap(&self, instance: usize) -> bool {
        self.outline.facts[instance] & (fact::USED | fact::SCALAR) == fact::USED
            && self
                .plan
                .instances
                .at(instance)
                .definition
                .wrapped()
                .is_none()
    }

    const fn document(&mut self) {
        self.at = 0;
        self.whole(0, self.docs(0));
        let (mut instance, mut any) = (0, false);
        while instance < self.plan.instances.len {
            if self.outline.is(instance, fact::SHARED) {
                // The first takes the place of the root's closing brace.
                self.at -= !any as usize;
                self.put(if any { r#",""# } else { r#","$defs":{""# });
                self.name(instance);
                self.put(r#"":"#);
                self.whole(instance, self.docs(instance));
                any = true;
            }
            instance += 1;
        }
        if any {
            self.put("}}");
        }
    }

    /// The schema of `shape`, which admits a value, within the instance `outer`.
    pub const fn schema(&mut self, outer: usize, shape: &Shape, limits: &Limits, docs: Docs) {
        if let Shape::Named(_) | Shape::Free = shape {
            return self.mention(
                self.plan
                    .resolve(outer, shape, limits)
                    .expect("it admits a value"),
                docs,
            );
        }
        // Nothing in a shape without parts is an instance.
        if let (Stage::Count, None) = (self.stage, shape.child(limits, 0)) {
            return self.put("{}");
        }
        self.open(docs.and(if let Shape::Url = shape {
            "An absolute URL."
        } else {
            ""
        }));
        self.shape_keywords(outer, shape, limits, docs.inner());
        self.put("}");
    }

    const fn mention(&mut self, instance: usize, docs: Docs) {
        if self.outline.is(instance, fact::SCALAR) {
            self.whole(instance, docs);
        } else if let Stage::Count = self.stage {
            let shared =
                self.outline.is(instance, fact::USED) || self.plan.node(instance).depth.is_some();
            self.outline.facts[instance] |= if shared {
                fact::USED | fact::SHARED
            } else {
                fact::USED
            };
        } else if !self.outline.is(instance, fact::SHARED) {
            self.whole(instance, self.docs_of(instance, docs));
        } else if docs.len == 0 {
            self.reference(instance);
        } else {
            self.open(docs);
            self.put(r#""anyOf":["#);
            self.reference(instance);
            self.put("]}");
        }
    }

    /// An instance, written out.
    const fn whole(&mut self, instance: usize, mut docs: Docs) {
        let definition = self.plan.instances.at(instance).definition;
        docs = docs.and(definition.doc);
        if let Some(field) = definition.wrapped() {
            return self.schema(instance, field.shape, field.limits, docs.and(field.doc));
        }
        if let Layout::Choice(_) = definition.layout {
            docs = docs.and(definition.variants[0].doc);
        }
        self.open(docs);
        if self.outline.is(instance, fact::SCALAR) {
            self.keywords(instance);
        } else {
            self.gaps[instance] = self.at;
            self.at += self.outline.length[instance] as usize;
        }
        self.put("}");
    }

    /// What stands between the braces of an instance that is no wrapper, after its description.
    const fn keywords(&mut self, instance: usize) {
        let definition = self.plan.instances.at(instance).definition;
        match &definition.layout {
            Layout::Free => self.free_form(instance),
            Layout::Choice(values) => self.choice(values, definition.variants),
            Layout::Struct | Layout::Converted
                if !matches!(definition.variants[0].style, Style::Object) =>
            {
                self.payload_keywords(instance, 0);
            }
            layout if layout.is_struct() => self.struct_keywords(instance),
            _ => self.union_keywords(instance),
        }
    }

    const fn reference(&mut self, instance: usize) {
        self.put(r##"{"$ref":"#/$defs/"##);
        self.name(instance);
        self.put(r#""}"#);
    }

    const fn name(&mut self, instance: usize) {
        let this = self.plan.instances.at(instance);
        self.put(this.definition.name);
        self.put(ending(this.level, self.outline.suffix[instance] as usize).text());
    }

    /// No docs yet, for a schema in `instance`.
    pub const fn docs(&self, instance: usize) -> Docs {
        Docs {
            parts: [""; _],
            len: 0,
            muted: self.outline.facts[instance] & fact::DESCRIBED == 0,
        }
    }

    /// `docs`, ready for those of `instance` to be added.
    pub const fn docs_of(&self, instance: usize, docs: Docs) -> Docs {
        Docs {
            muted: self.docs(instance).muted,
            ..docs
        }
    }

    /// A schema's opening brace and description.
    pub const fn open(&mut self, docs: Docs) {
        if docs.len == 0 {
            return self.put("{");
        }
        let mut index = 0;
        while index < docs.len {
            self.put(if index == 0 {
                r#"{"description":""#
            } else {
                r"\n\n"
            });
            self.put(docs.parts[index]);
            index += 1;
        }
        self.put(r#"","#);
    }

    /// The comma before entry `index` of a list.
    pub const fn comma(&mut self, index: usize) {
        if index > 0 {
            self.put(",");
        }
    }

    /// Each call costs rustc's interpreter as much as many statements, so this and `put` make hardly any.
    pub const fn number(&mut self, keyword: &str, number: Int) {
        self.put(keyword);
        if number.negative {
            self.put("-");
        }
        let mut unit = 1;
        while unit <= number.magnitude / 10 {
            unit *= 10;
        }
        while unit > 0 {
            if let Stage::Write = self.stage {
                self.out[self.at] = b'0' + (number.magnitude / unit % 10) as u8;
            }
            self.at += 1;
            unit /= 10;
        }
    }

    pub const fn put(&mut self, text: &str) {
        let mut bytes = text.as_bytes();
        let Stage::Write = self.stage else {
            self.at += bytes.len();
            return;
        };
        let (out, mut at) = (&mut *self.out, self.at);
        while let [byte, rest @ ..] = bytes {
            out[at] = *byte;
            bytes = rest;
            at += 1;
        }
        self.at = at;
    }
}
