//! A file from the conversation.

use gpt_runtime::Form;
use serde::Serialize;

/// The most files that a host sends in one call.
pub(crate) const MAX_FILES: u64 = 10;

// The doc comments on this type and the next are part of users' forms, so they speak to a model.
/// A file from the conversation, filled in by the host.
#[derive(Clone, Debug, PartialEq, Eq, Form, Serialize)]
#[form(root, from = "Sent")]
#[non_exhaustive]
pub struct File {
    /// A short-lived link to the content.
    pub download_url: String,
    /// The host's name for the file. It is always there when the file was decoded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_id: Option<String>,
    /// The name that the user gave the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_name: Option<String>,
    /// The media type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
}

// ChatGPT's checks demand that `file_id` be a required string, and programs hold it as an `Option`.
#[derive(Form)]
#[form(rename = "File")]
struct Sent {
    /// A short-lived link to the content.
    #[form(len = 1..=4096)]
    download_url: String,
    /// The host's name for the file.
    #[form(len = ..=255)]
    file_id: String,
    /// The name that the user gave the file.
    #[form(optional, len = ..=1024)]
    file_name: Option<String>,
    /// The media type.
    #[form(optional, len = ..=255)]
    mime_type: Option<String>,
}

impl From<Sent> for File {
    fn from(sent: Sent) -> Self {
        Self {
            download_url: sent.download_url,
            file_id: Some(sent.file_id),
            file_name: sent.file_name,
            mime_type: sent.mime_type,
        }
    }
}

impl File {
    /// [`File::file_name`] as one harmless path component on Unix and Windows: no folder, no
    /// leading dot or dash, no device name, and at most 255 bytes. Letters of any script stay.
    /// Two files may get the same name.
    pub fn safe_name(&self) -> String {
        const MAX_BYTES: usize = 255;
        let given = self.file_name.as_deref().unwrap_or_default();
        let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
        let harmless = |c: char| c.is_alphanumeric() || " .-_+,()".contains(c);
        let mut name = last
            .trim_start_matches(['.', '-', ' '])
            .replace(|c| !harmless(c), "_");
        name.truncate(name.floor_char_boundary(MAX_BYTES - 1));
        name.truncate(name.trim_end_matches(['.', ' ']).len());
        if name.is_empty() {
            name.push_str("file");
        } else if is_windows_device(&name) {
            name.insert(0, '_');
        }
        name
    }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|n| n.chars().count() == 1 && n.starts_with(char::is_numeric))
}
