//! Makes near misses of a trial's instances, since a data set has only a few for each schema.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::data::Trial;

pub fn mutants(trial: &Trial, count: usize) -> Vec<Value> {
    let mut rng = Rng::with_seed(1);
    let mut pool = vec![
        json!(null),
        json!(true),
        json!(0),
        json!(-1.5),
        json!(""),
        json!([]),
        json!({}),
    ];
    for instance in &trial.tests {
        parts(&instance.data, &mut pool);
    }
    let mutant = |_| {
        let valid = trial.tests.iter().filter(|it| it.valid).collect::<Vec<_>>();
        let mut value = rng.choice(valid)?.data.clone();
        mutate(&mut value, &pool, &mut rng);
        Some(value)
    };
    (0..count).filter_map(mutant).collect()
}

fn parts(value: &Value, pool: &mut Vec<Value>) {
    pool.push(value.clone());
    match value {
        Value::Array(items) => items.iter().for_each(|it| parts(it, pool)),
        Value::Object(members) => members.values().for_each(|it| parts(it, pool)),
        _ => {}
    }
}

fn mutate(value: &mut Value, pool: &[Value], rng: &mut Rng) {
    let other = &pool[rng.usize(..pool.len())];
    match (&mut *value, rng.u8(..8)) {
        (Value::Array(items), choice @ 1..) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match choice {
                1 => drop(items.remove(at)),
                2 => items.push(items[at].clone()),
                _ => mutate(&mut items[at], pool, rng),
            }
        }
        (Value::Object(members), choice @ 1..) if !members.is_empty() => {
            let name = members
                .keys()
                .nth(rng.usize(..members.len()))
                .cloned()
                .unwrap_or_default();
            match choice {
                1 => drop(members.remove(&name)),
                2 => members.extend(other.as_object().cloned().unwrap_or_default()),
                _ => mutate(&mut members[&name], pool, rng),
            }
        }
        (Value::String(text), 1 | 2) => drop(text.pop()),
        (Value::String(text), 3 | 4) => {
            text.extend(rng.choice("aZ0 é.-".chars().collect::<Vec<_>>()))
        }
        (Value::Number(number), 1..=4) => match number.as_i64() {
            Some(integer) => *value = json!(integer.saturating_add(rng.i64(-2..=2))),
            None => *value = json!(number.as_f64().map(|it| -it)),
        },
        _ => *value = other.clone(),
    }
}
