//! Input that would take far too long, or too much stack, if anything were not linear and bounded.

use gpt_extract::{Extractor, FaultKind};

use crate::types::*;

#[test]
fn prose_full_of_brackets_and_quotes_is_read_in_linear_time() {
    let orders = Extractor::<Order>::new();
    for noise in [
        "{", "}", "{x} ", "{'", "[x", "{/*", "{//", "\n'", "</think>", "[1] ", "```", ": 1",
    ] {
        let text = format!("{}\n*/'x\n{ORDER}", noise.repeat(50_000));
        let repaired = orders.repair(&text);
        // Once too much has been read twice, an open comment or string keeps what it swallows.
        assert!(
            repaired.is_ok() || ["{'", "{/*", "{//", "\n'"].contains(&noise),
            "{noise}"
        );
    }
}

#[test]
fn overlapping_branches_are_not_tried_again_at_each_level() {
    let level = |n: usize| {
        let branch = |last| {
            format!(
                r##"{{"type":"object","properties":{{"in":{{"$ref":"#/$defs/L{}"}},"{last}":{{"type":"null"}}}},"required":["in"],"additionalProperties":false}}"##,
                n + 1
            )
        };
        format!(r#""L{n}":{{"anyOf":[{},{}]}},"#, branch("a"), branch("b"))
    };
    let levels = String::from_iter((0..100).map(level));
    let chain = form(&format!(
        r##"{{"$ref":"#/$defs/L0","$defs":{{{levels}"L100":{{"type":"integer"}}}}}}"##
    ));
    let body = |core| {
        format!(
            "{}{core}{}",
            r#"{"in":"#.repeat(100),
            r#","b":null}"#.repeat(100)
        )
    };
    assert!(chain.faults(&body("1")).is_empty());
    assert_eq!(chain.faults(&body("true")).len(), 1);
    assert_eq!(chain.repair(&body("\"1\"")).unwrap().json, body("1"));
}

#[test]
fn depth_and_size_meet_their_limits() {
    let sheets = Extractor::<Sheet>::new();
    let deep = format!(r#"{{"grid":{}"#, "[".repeat(1_000_000));
    assert_eq!(brief(&sheets.faults(&deep))[0], "/grid/0/0 wrong_type");
    assert_eq!(
        sheets.repair(&deep).unwrap_err().last().unwrap().kind(),
        FaultKind::Depth
    );

    let numbers = form(r#"{"type":"array","items":{"type":"integer"}}"#);
    let many = |first, last| format!("[{first},{}{last}]", "0,".repeat(200_000));
    assert_eq!(
        brief(&numbers.faults(&many("true", "true"))),
        ["/0 wrong_type", "/199999 limit"]
    );
    assert_eq!(
        brief(&numbers.faults(&many("0", "true"))),
        ["/200001 wrong_type"]
    );

    let (small, padded) = (sheets.max_size(100), format!("{}{{}}", " ".repeat(200)));
    assert!(small.repair(&padded).is_ok(), "a valid body has no limit");
    let fenced = format!("```{padded}```");
    assert_eq!(
        brief(&small.repair(&fenced).unwrap_err()),
        ["not_json", "limit"]
    );
    assert_eq!(brief(&small.faults(&fenced)), ["not_json", "limit"]);
    assert_eq!(
        small
            .stream()
            .skip_preamble()
            .push(&fenced)
            .unwrap_err()
            .kind(),
        FaultKind::Limit
    );
}

#[test]
fn endless_whitespace_and_digits_end_a_stream() {
    let sheets = Extractor::<Sheet>::new().max_run(10);
    for (start, filler) in [("", " "), ("{", "\n"), ("{}", " "), (r#"{"grid":[["#, "1")] {
        let mut stream = sheets.stream();
        stream
            .push(format!("{start}{}", filler.repeat(10)))
            .unwrap();
        assert_eq!(stream.push(filler).unwrap_err().kind(), FaultKind::Limit);
    }
}
