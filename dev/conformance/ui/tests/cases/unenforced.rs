// What would let a value past its bounds, or bound something other than was meant.
use gpt_runtime::Form;

#[derive(serde::Deserialize, Form)]
#[form(root, schemars)]
struct OwnDeserialize {
    #[form(range = 1..=14)]
    nights: u8,
}

#[derive(serde::Deserialize, Form)]
#[form(root, schemars(unenforced))]
struct Meant {}

#[derive(Form)]
#[form(root, schemars(loose))]
struct Misspelt {}

#[derive(Form)]
#[form(auto)]
struct Defaults {
    #[serde(default)]
    #[form(range = 1..=30)]
    nights: u8,
    #[serde(default)]
    #[form(range = 0.0..=1.0, exclusive_min)]
    share: f64,
    #[serde(default)]
    #[form(pattern = "^[a-z]+$")]
    name: String,
    #[serde(default)]
    #[form(items = 1..)]
    guests: Vec<String>,
    #[serde(default)]
    #[form(range = 1..=9)]
    pair: [u8; 2],
    #[serde(default)]
    #[form(range = 1..=30)]
    fine: Option<u8>,
}

#[derive(Form)]
struct Line {}

#[derive(Form)]
#[form(auto)]
struct Sizes {
    #[form(len = 1..=3)]
    tags: Vec<String>,
    #[form(len = 1..=3)]
    lines: Vec<Line>,
}

struct Underived;

#[derive(Form)]
#[form(auto)]
struct Holds {
    lines: Vec<Underived>,
    #[serde(with = "ids")]
    id: Option<u32>,
}

#[derive(Form)]
#[form(auto)]
struct Parts {
    lines: Vec<Underived>,
}

#[derive(garde::Validate, Form)]
#[form(auto)]
#[garde(context(u8 as limit))]
struct NeedsContext {
    #[garde(length(max = usize::from(*limit)))]
    name: String,
}

#[derive(garde::Validate, Form)]
#[form(auto)]
struct TooShort {
    #[garde(length(min = 3))]
    pair: [Vec<u8>; 2],
}

#[derive(garde::Validate, Form)]
#[form(root, schemars)]
struct WithoutAuto {
    #[garde(range(max = 14))]
    nights: u8,
}

fn main() {
    let _ = gpt_extract::Extractor::<Line>::new();
}
