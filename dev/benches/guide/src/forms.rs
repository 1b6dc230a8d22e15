//! The forms, and valid bodies for them.

use fastrand::Rng;
use kit::Workload;
use kit::bodies::{self, Body, Layout};
use serde_json::json;

pub struct Form {
    pub name: &'static str,
    pub schema: String,
    pub bodies: Vec<Body>,
}

pub fn all() -> Vec<Form> {
    let workloads = Workload::ALL.into_iter().filter(|it| !it.is_hold_out());
    let mut forms = Vec::from_iter(workloads.map(|workload| {
        let bodies = bodies::valid(workload, Layout::Compact, bodies::count(workload) / 100);
        Form {
            name: workload.name(),
            schema: workload.form().to_string(),
            bodies: bodies.iter().map(|it| spaced(it)).collect(),
        }
    }));
    let mut rng = Rng::with_seed(1);
    forms.push(Form {
        name: "invoice",
        schema: include_str!("../invoice.json").to_owned(),
        bodies: (0..100).map(|_| spaced(&invoice(&mut rng))).collect(),
    });
    forms
}

fn invoice(rng: &mut Rng) -> Body {
    const NAMES: [&str; 5] = ["Ada", "Moreau", "Okafor", "Lindqvist", "Tanaka"];
    const GOODS: [&str; 4] = [
        "Consulting, by the hour",
        "Oak desk with two drawers",
        "Shipping and handling",
        "Annual licence for the design suite",
    ];
    let date = |rng: &mut Rng| format!("2025-{:02}-{:02}", rng.u8(1..=12), rng.u8(1..=28));
    let [first, last, firm] = [(); 3].map(|()| NAMES[rng.usize(..NAMES.len())]);
    let lines = Vec::from_iter((0..rng.u8(1..=5)).map(|_| {
        json!({
            "description": rng.choice(GOODS),
            "quantity": rng.u8(1..=40),
            "price": f64::from(rng.u32(100..200_000)) / 100.0,
        })
    }));
    let invoice = json!({
        "number": format!("INV-{:06}", rng.u32(..1_000_000)),
        "issued": date(rng),
        "due": date(rng),
        "customer": format!("{first} {last}"),
        "email": format!("{first}.{last}@{firm}.com").to_lowercase(),
        "currency": rng.choice(["EUR", "GBP", "USD"]),
        "lines": lines,
        "paid": rng.bool(),
    });
    invoice.to_string().into()
}

/// Puts a space after each comma and colon, which is the only layout that glrmask takes.
/// [`Layout::Spaced`] will not do, since it also escapes all that is not ASCII.
fn spaced(compact: &[u8]) -> Body {
    let (mut body, mut is_in_string, mut is_escaped) = (Vec::new(), false, false);
    for &byte in compact {
        body.push(byte);
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        body.extend((!is_in_string && matches!(byte, b',' | b':')).then_some(b' '));
    }
    body
}
