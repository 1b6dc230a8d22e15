//! The drafts of JSON Schema, and the keywords that each defines.

use crate::keyword::{is_annotation, is_constraint};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
    /// No `$schema`: 2020-12, and the older spellings that it gives no other meaning.
    Unstated,
}

impl Draft {
    pub fn from_uri(uri: &Value) -> Option<Self> {
        let uri = uri.as_str()?.trim_end_matches('#');
        let place = uri
            .strip_prefix("https://")
            .or(uri.strip_prefix("http://"))?;
        match place.strip_prefix("json-schema.org/")? {
            "draft-04/schema" => Some(Self::V4),
            "draft-06/schema" => Some(Self::V6),
            "draft-07/schema" => Some(Self::V7),
            "draft/2019-09/schema" => Some(Self::V2019),
            "draft/2020-12/schema" => Some(Self::V2020),
            "schema" => Some(Self::Unstated),
            _ => None,
        }
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Self::V4 { "id" } else { "$id" }
    }

    pub fn ref_hides_siblings(self) -> bool {
        self <= Self::V7
    }

    /// Whether the keyword can change a verdict in this draft.
    pub fn asserts(self, keyword: &str) -> bool {
        match keyword {
            "dependencies" => true,
            "additionalItems" => self != Self::V2020,
            "const" | "contains" | "propertyNames" => self >= Self::V6,
            "contentEncoding" | "contentMediaType" => matches!(self, Self::V6 | Self::V7),
            "if" | "then" | "else" => self >= Self::V7,
            "dependentRequired"
            | "dependentSchemas"
            | "minContains"
            | "maxContains"
            | "unevaluatedItems"
            | "unevaluatedProperties" => self >= Self::V2019,
            "$recursiveRef" => matches!(self, Self::V2019 | Self::Unstated),
            // OpenAPI 3.0 and Gemini write it and name no draft. schemars can write it beside a recent one.
            "nullable" => self >= Self::V7,
            "prefixItems" | "$dynamicRef" => self >= Self::V2020,
            _ => is_constraint(keyword),
        }
    }

    /// Whether the keyword only names, holds or describes. Those of later drafts do no harm.
    pub fn annotates(self, keyword: &str) -> bool {
        is_annotation(keyword)
            || matches!(
                keyword,
                "$dynamicAnchor" | "$recursiveAnchor" | "$vocabulary"
            )
            || keyword == self.id_keyword()
            || crate::dialect::annotates(keyword)
    }
}
