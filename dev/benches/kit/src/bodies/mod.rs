//! Seeded bodies. A workload has the same values in every layout and in every run.

mod author;
mod layout;

use crate::Workload;
use fastrand::Rng;
use serde_json::Value;

use author::Author;
pub use layout::Layout;

pub type Body = Vec<u8>;

const SEED: u64 = 1;

/// How many distinct bodies are timed: too many for a branch predictor to learn.
pub fn count(workload: Workload) -> usize {
    match workload {
        Workload::ToolCall | Workload::Strings => 10_000,
        Workload::Message | Workload::DomEdit | Workload::Trace => 2_000,
        Workload::Records => 200,
    }
}

pub fn mean_size(bodies: &[Body]) -> f64 {
    bodies.iter().map(Vec::len).sum::<usize>() as f64 / bodies.len() as f64
}

/// Bodies that the workload's form admits.
pub fn valid(workload: Workload, layout: Layout, count: usize) -> Vec<Body> {
    let form = workload.form();
    let mut author = Author::new(&form, SEED);
    let mut order = Rng::with_seed(SEED);
    (0..count)
        .map(|_| layout.write(author.document(), &mut order))
        .collect()
}

/// Bodies in which one string or number is just out of bounds.
pub fn out_of_bounds(workload: Workload, count: usize) -> Vec<Body> {
    let form = workload.form();
    let mut rng = Rng::with_seed(SEED);
    (0..count)
        .map(|_| compact(&Author::new(&form, rng.u64(..)).document_with_fault()))
        .collect()
}

/// Bodies that are one string of about `size` bytes, in the words of the other bodies.
pub fn long_strings(size: usize, count: usize) -> Vec<Body> {
    let mut author = Author::new(&Value::Null, SEED);
    let body = |_| {
        let mut text = String::new();
        while text.len() < size {
            text.extend([author.word(), " "]);
        }
        compact(&text.into())
    };
    (0..count).map(body).collect()
}

/// The same bodies, each closed by the wrong bracket.
pub fn wrong_at_last_byte(bodies: &[Body]) -> Vec<Body> {
    let spoil = |body: &Body| [&body[..body.len() - 1], b"]"].concat();
    bodies.iter().map(spoil).collect()
}

/// The same bodies in a code fence, each with a comma after its last member.
pub fn fenced(bodies: &[Body]) -> Vec<Body> {
    let spoil = |body: &Body| {
        let (members, end) = body.split_at(body[..body.len() - 1].trim_ascii_end().len());
        [b"```json\n", members, b",", end, b"\n```"].concat()
    };
    bodies.iter().map(spoil).collect()
}

/// Small bodies, and large ones that each hold the main lists of ten small ones.
///
/// `None` if the form has no list to grow.
pub fn small_and_large(workload: Workload, layout: Layout) -> Option<[Vec<Body>; 2]> {
    let (list, items, large_bodies) = match workload {
        Workload::ToolCall | Workload::Strings => return None,
        Workload::Message => ("content", 3, 400),
        Workload::DomEdit => ("edits", 12, 300),
        Workload::Records => ("records", 100, 20),
        Workload::Trace => ("spans", 6, 300),
    };
    let form = workload.form();
    let mut author = Author::new(&form, SEED).with_root_list_of(items);
    let mut order = Rng::with_seed(SEED);
    let mut write = |value| layout.write(value, &mut order);
    let (mut small, mut large) = (Vec::new(), Vec::new());
    for _ in 0..large_bodies {
        let parts: [Value; 10] = std::array::from_fn(|_| author.document());
        small.extend(parts.iter().cloned().map(&mut write));
        let lists = parts.iter().filter_map(|part| part[list].as_array());
        let mut whole = parts[0].clone();
        whole[list] = lists.flatten().cloned().collect();
        large.push(write(whole));
    }
    Some([small, large])
}

fn compact(value: &Value) -> Body {
    serde_json::to_vec(value).expect("a value serializes")
}
