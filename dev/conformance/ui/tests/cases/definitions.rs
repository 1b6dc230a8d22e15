// Mistakes that show in one definition.
use gpt_runtime::Form;

#[derive(Form)]
union Union {
    a: u8,
}

#[derive(Form)]
enum Never {}

#[derive(Form)]
#[form(root)]
struct Generic<T>(T);

#[derive(Form)]
#[form(depth = 2)]
struct Growing<T>(T, Option<Box<Growing<(T, T)>>>);

#[derive(Form)]
struct Borrowed<'a>(#[form(len = ..=9)] &'a str);

#[derive(Form)]
struct Forever(#[form(len = ..=9)] std::borrow::Cow<'static, str>);

#[derive(Form)]
#[serde(untagged, content = "c", rename_all_fields = "camelCase")]
struct NoEnum {}

#[derive(Form)]
#[serde(transparent, default)]
enum NoStruct {
    A,
}

#[derive(Form)]
#[serde(tag = "t", default)]
struct Tuple(#[serde(default)] u8, #[serde(flatten)] u8);

#[derive(Form)]
#[serde(transparent)]
struct Two(u8, u8);

#[derive(Form)]
struct Fields {
    #[serde(skip)]
    #[form(len = ..=9)]
    skipped: String,
    #[serde(flatten, default)]
    flattened: NoEnum,
}

#[derive(Form)]
#[serde(tag = "t", untagged)]
enum Both {
    A,
}

#[derive(Form)]
#[serde(content = "c")]
enum NoTag {
    A,
}

#[derive(Form)]
#[serde(tag = "op")]
enum Tagged {
    Pair(u8, u8),
    #[form(value = 1)]
    One,
    Clash { op: u8 },
}

#[derive(Form)]
#[serde(tag = "t", content = "t", rename_all = "lowercase")]
enum Clashes {
    Ab,
    AB,
    Fields {
        a: u8,
        #[serde(rename = "a")]
        b: u8,
    },
}

#[derive(Form)]
enum SameValue {
    #[form(value = 1)]
    One,
    #[form(value = 1.0)]
    Unity,
}

fn main() {}
