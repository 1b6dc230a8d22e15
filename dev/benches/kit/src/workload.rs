//! The forms that are measured.

use serde_json::Value;

/// One form, and the bodies written for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// One flat object of short strings, enums and integers.
    ToolCall,
    /// Rich text: a recursive, tagged enum.
    Message,
    /// A list of edits: a tagged enum of twelve variants.
    DomEdit,
    /// A table of some 400 rows, many of whose cells are floats.
    Records,
    /// A map, optional members, external tags, lists of integers and long strings.
    Trace,
    /// What MCP servers mostly get: a few fields and a short list, nearly all strings.
    Strings,
}

impl Workload {
    /// Every workload, in the tables' order.
    pub const ALL: [Self; 6] = [
        Self::ToolCall,
        Self::Message,
        Self::DomEdit,
        Self::Records,
        Self::Trace,
        Self::Strings,
    ];

    /// Its name in the tables and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::ToolCall => "tool_call",
            Self::Message => "message",
            Self::DomEdit => "dom_edit",
            Self::Records => "records",
            Self::Trace => "trace",
            Self::Strings => "strings",
        }
    }

    /// A hold-out is shown, but counts towards no mean.
    pub fn is_hold_out(self) -> bool {
        matches!(self, Self::Trace | Self::Strings)
    }

    /// The JSON Schema that the bodies are made from, and that the validators are given.
    pub fn form(self) -> Value {
        let text = match self {
            Self::ToolCall => include_str!("../../peers/forms/tool_call.json"),
            Self::Message => include_str!("../../peers/forms/message.json"),
            Self::DomEdit => include_str!("../../peers/forms/dom_edit.json"),
            Self::Records => include_str!("../../peers/forms/records.json"),
            Self::Trace => include_str!("../../peers/forms/trace.json"),
            Self::Strings => include_str!("../../peers/forms/strings.json"),
        };
        serde_json::from_str(text).expect("a form is JSON")
    }
}
