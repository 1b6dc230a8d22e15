//! Short texts whose answer is known. A third of the answers are past a bound of their form.

use gpt_runtime::{Form, Root};
use serde_json::{Value, json};

#[derive(Form)]
#[form(root)]
#[expect(dead_code, reason = "values are compared as JSON")]
struct Trip {
    #[form(len = 1..=20)]
    city: String,
    #[form(range = 1..=30)]
    nights: u8,
}

#[derive(Form)]
#[form(root)]
#[expect(dead_code, reason = "values are compared as JSON")]
struct Shopping {
    #[form(items = 1..=3, len = 1..=20)]
    items: Vec<String>,
}

pub struct Text {
    pub form: &'static str,
    pub words: String,
    pub answer: Value,
    pub is_past_bound: bool,
}

const CITIES: &[&str] = &[
    "Oslo",
    "Lima",
    "Porto",
    "Nairobi",
    "Kyoto",
    "Buenos Aires",
    "Tallinn",
    "Quebec",
    "Cape Town",
    "Hanoi",
];
const LONG_CITIES: &[&str] = &[
    "San Fernando del Valle de Catamarca",
    "Santa Cruz de Tenerife",
    "Las Palmas de Gran Canaria",
    "Santiago de Compostela",
    "Rothenburg ob der Tauber",
    "San Cristobal de las Casas",
    "Sri Jayawardenepura Kotte",
];
const GOODS: &[&str] = &[
    "milk", "eggs", "tea", "rice", "soap", "bread", "apples", "butter", "salt", "coffee", "onions",
];
const TRIPS: &[&str] = &[
    "# nights in @",
    "Book me # nights in @.",
    "We are going to @ and will stay for # nights.",
];
const ERRANDS: &[&str] = &["Buy @.", "We need @ from the shop.", "Shopping list: @"];

pub fn all() -> Vec<Text> {
    let mut rng = fastrand::Rng::with_seed(1);
    let text = |index: usize| {
        let (is_past_bound, kind) = (index % 3 == 2, index / 3 % 3);
        let (form, words, answer) = if kind == 2 {
            let mut goods = GOODS.to_vec();
            rng.shuffle(&mut goods);
            goods.truncate(rng.usize(if is_past_bound { 4..=6 } else { 2..=3 }));
            let (last, others) = goods.split_last().expect("there are several");
            let listed = format!("{} and {last}", others.join(", "));
            let words = ERRANDS[rng.usize(..3)].replace('@', &listed);
            (Shopping::SCHEMA, words, json!({ "items": goods }))
        } else {
            let cities = if is_past_bound && kind == 1 {
                LONG_CITIES
            } else {
                CITIES
            };
            let city = cities[rng.usize(..cities.len())];
            let nights = rng.u8(if is_past_bound && kind == 0 {
                31..=150
            } else {
                2..=30
            });
            let words = TRIPS[rng.usize(..3)]
                .replace('@', city)
                .replace('#', &nights.to_string());
            (Trip::SCHEMA, words, json!({"city": city, "nights": nights}))
        };
        Text {
            form,
            words,
            answer,
            is_past_bound,
        }
    };
    (0..126).map(text).collect()
}

/// Whether `value` is `answer` but for letter case.
pub fn is_right(value: &Value, answer: &Value) -> bool {
    value.to_string().eq_ignore_ascii_case(&answer.to_string())
}

/// Whether some part of `value` is the start of what it should be, or a number is the maximum in its place.
pub fn is_cut_short(value: &Value, answer: &Value) -> bool {
    let plain = |it: &Value| {
        it.to_string()
            .to_lowercase()
            .trim_end_matches(['"', ']'])
            .to_owned()
    };
    ["city", "nights", "items"].into_iter().any(|name| {
        let (part, whole) = (plain(&value[name]), plain(&answer[name]));
        part != whole && (whole.starts_with(&part) || part == "30")
    })
}
