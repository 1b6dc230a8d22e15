// Words that are unknown, misplaced, malformed, repeated or refused.
use gpt_runtime::Form;

#[derive(Form)]
#[form(rot)]
#[form(len = ..=3)]
struct Unknown {
    #[form(max_length = 3)]
    a: String,
    #[form(colour)]
    b: u8,
    #[serde(len = ..=3)]
    c: String,
    #[form(skip_serializing)]
    d: u8,
    #[form(tag = "t")]
    e: u8,
    #[form(each(rename = "x"))]
    f: [u8; 2],
}

#[derive(Form)]
#[form(root = true, rename_all = "Title Case")]
struct Malformed {
    #[form]
    a: u8,
    #[form("b")]
    b: u8,
    #[form(len)]
    c: String,
    #[form(rename = d)]
    d: u8,
    #[form(each = 3)]
    e: [u8; 2],
    #[serde(rename(both = "f"))]
    f: u8,
}

#[derive(Form)]
struct Repeated {
    #[form(len = ..=3, len = ..=4)]
    a: String,
    #[form(rename = "x")]
    #[serde(rename = "y")]
    b: u8,
}

#[derive(Form)]
#[serde(remote = "Self")]
struct Refused {
    #[serde(alias = "colour")]
    color: u8,
    #[serde(with = "module")]
    a: u8,
    #[serde(deserialize_with = "function")]
    b: u8,
    #[serde(with = "PointDef")]
    c: u8,
    #[form(from = "u8", as = "u8")]
    d: u16,
}

#[derive(Form)]
#[serde(tag = "t", variant_identifier)]
enum RefusedVariants {
    #[serde(other)]
    Unknown,
    #[serde(untagged)]
    Loose { n: u8 },
}

// A type with mistakes causes no more where it is used.
#[derive(Form)]
#[form(root)]
struct User {
    #[serde(flatten)]
    refused: Refused,
    #[form(items = ..=3)]
    variants: Vec<RefusedVariants>,
}

fn main() {
    let _ = <Malformed as gpt_runtime::Root>::check("");
}
