//! Replies that a small model wrote with no grammar.

use std::path::PathBuf;
use std::{env, fs};

use gpt_extract::{Body, Extractor};
use serde_json::Value;

fn replies() -> Vec<(Extractor<Body>, String)> {
    let folder =
        PathBuf::from(env::var_os("GPT_TEST_DATA").expect("GPT_TEST_DATA")).join("free-output");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let reply = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        let text = |name: &str| line[name].as_str().unwrap();
        (
            crate::types::form(&read(&format!("{}.json", text("form")))),
            text("output").to_owned(),
        )
    };
    read("outputs.jsonl").lines().map(reply).collect()
}

#[test]
#[ignore = "needs the public test sets"]
fn just_the_replies_with_listed_slips_are_repaired() {
    // Model-labelled by reading each reply, and counted from 0: trailing commas, a fence, and quoted numbers.
    let mendable = [9, 27, 60, 85, 88, 109, 112];
    // These have unknown members too, and two of them lack a member that may be null.
    let with_unknown = [49, 73, 82];
    let (mut valid, mut repaired, mut dropped) = (0, Vec::new(), Vec::new());
    for (index, (extractor, reply)) in replies().into_iter().enumerate() {
        match extractor.repair(&reply) {
            Ok(it) if it.changes.is_empty() => valid += 1,
            Ok(_) => repaired.push(index),
            Err(_) => dropped.extend(extractor.drop_unknown().repair(&reply).map(|_| index)),
        }
    }
    assert_eq!(
        (valid, repaired, dropped),
        (71, mendable.into(), with_unknown.into())
    );
}

#[test]
#[ignore = "needs the public test sets"]
fn early_refusal_saves_bytes() {
    for skips in [false, true] {
        let (mut refused, mut total, mut read) = (0, 0, 0);
        for (extractor, reply) in replies() {
            let mut stream = if skips {
                extractor.stream().skip_preamble()
            } else {
                extractor.stream()
            };
            let passed = reply
                .bytes()
                .take_while(|&byte| stream.push([byte]).is_ok())
                .count();
            if stream.finish().is_err() {
                (refused, total, read) = (
                    refused + 1,
                    total + reply.len(),
                    read + reply.len().min(passed + 1),
                );
            }
        }
        let saved = 100.0 * (total - read) as f64 / total as f64;
        println!(
            "skip_preamble {skips}: {refused} refused, after {read} of {total} bytes: {saved:.1}% saved"
        );
        assert_eq!(refused, if skips { 48 } else { 49 });
        assert!(read < total);
    }
}
