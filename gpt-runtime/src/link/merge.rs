//! Refuses an object that gets one member name from two of the types merged into it.

use super::collect::Graph;
use super::list::{List, same};
use super::message::refuse;
use crate::shape::{Definition, Field, Layout, Presence, Style, Variant};

/// How many times a merged type may itself merge another.
const MAX_NESTING: usize = 16;

/// A member that an object may have.
#[derive(Clone, Copy)]
struct Member {
    name: &'static str,
    /// Where it is declared, in pieces.
    origin: [&'static str; 4],
}

type Members = List<Member, 4096>;

impl Graph {
    #[track_caller]
    pub const fn check_merged_names(&self) {
        let mut members = Members::new();
        let mut node = 0;
        while node < self.nodes.len {
            let definition = self.nodes.at(node).definition;
            let mut variants = definition.variants;
            while let [variant, rest @ ..] = variants {
                if merges(variant.fields) {
                    members.len = 0;
                    self.check_variant(definition, variant, &mut members);
                }
                variants = rest;
            }
            node += 1;
        }
    }

    /// Compares each field's members with those before. One field's own were compared in its own type.
    #[track_caller]
    const fn check_variant(
        &self,
        definition: &Definition,
        variant: &Variant,
        members: &mut Members,
    ) {
        if definition.layout.spreads_fields() {
            add_tag(definition, members);
        }
        let mut part = 0;
        while part < variant.fields.len() {
            let earlier = members.len;
            self.add_field(variant, &variant.fields[part], 0, members);
            let mut pair = 0;
            while pair < earlier * (members.len - earlier) {
                let (a, b) = (
                    members.at(pair % earlier),
                    members.at(earlier + pair / earlier),
                );
                if same(a.name, b.name) {
                    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.origin, b.origin);
                    refuse(&[
                        "`",
                        variant.label,
                        "` has two fields named ",
                        a.name,
                        ": ",
                        a0,
                        a1,
                        a2,
                        a3,
                        "` and ",
                        b0,
                        b1,
                        b2,
                        b3,
                        "`; rename one of them",
                    ]);
                }
                pair += 1;
            }
            part += 1;
        }
    }

    #[track_caller]
    const fn add_field(
        &self,
        variant: &Variant,
        field: &Field,
        nesting: usize,
        members: &mut Members,
    ) {
        if !matches!(field.presence, Presence::Merged) && !matches!(variant.style, Style::Newtype) {
            members.push(Member {
                name: field.name,
                origin: ["`", variant.label, ".", field.label],
            });
            return;
        }
        // Whatever is not an object gets its error from the `Members` trait.
        let Some(definition) = self.definition(field.shape) else {
            return;
        };
        if nesting == MAX_NESTING {
            refuse(&[
                "`",
                definition.label,
                "` is merged into itself; make it a named field instead",
            ]);
        }
        add_tag(definition, members);
        if let Layout::Adjacent { content, .. } = definition.layout {
            members.push(Member {
                name: content,
                origin: ["the content of `", definition.label, "", ""],
            });
        }
        let mut variants = definition.variants;
        while let [variant, rest @ ..] = variants {
            if let Layout::External = definition.layout {
                members.push(Member {
                    name: variant.name,
                    origin: ["`", variant.label, "", ""],
                });
            }
            let mut fields = if definition.layout.spreads_fields() {
                variant.fields
            } else {
                &[]
            };
            while let [field, rest @ ..] = fields {
                self.add_field(variant, field, nesting + 1, members);
                fields = rest;
            }
            variants = rest;
        }
    }
}

const fn add_tag(definition: &Definition, members: &mut Members) {
    if let Some(name) = definition.layout.tag() {
        members.push(Member {
            name,
            origin: ["the tag of `", definition.label, "", ""],
        });
    }
}

const fn merges(mut fields: &[Field]) -> bool {
    while let [field, rest @ ..] = fields {
        if let Presence::Merged = field.presence {
            return true;
        }
        fields = rest;
    }
    false
}
