//! A verdict does not depend on the cuts, an undo leaves no trace, and neither it nor a step allocates.

use gpt_form::Form;
use gpt_form::decimal::Decimal;
use gpt_form::machine::{Checkpoint, Machine};
use gpt_form::plan::Plan;

const FORM: &str = r#"{"type":"array","maxItems":9,"items":{"anyOf":[
    {"type":"object","propertyNames":{"type":"string","pattern":"^[aé\n]+$"},"additionalProperties":{"enum":[true,1.5,"x"]}},
    {"type":"object","properties":{"a":{"type":"string","maxLength":3},"b":{"type":"null"}},"required":["b"],"additionalProperties":false},
    {"type":"array","uniqueItems":true,"items":{"anyOf":[{"type":"number","multipleOf":0.25,"maximum":9},{"type":"string"}]}}
]}}"#;
const BODY: &str = r#"[{"a":"x","\u00e9\n":1.50, "éa":true},{"a":"é\t","b":null},[1,2.5e0,"1","\u0032",-0.25],{"a":true}]"#;
const DETOURS: [&str; 12] = [
    "\"",
    "a\"",
    "\":true,\"a\"",
    "]",
    "}]",
    ",1.0]",
    "}},[",
    "\\n",
    "9",
    "b",
    "\",\"",
    "},{\"a\":",
];

#[test]
fn an_undo_leaves_no_trace_and_nothing_is_allocated() {
    let plan = Plan::new(Form::read(FORM).unwrap()).unwrap();
    let fresh = |text: &[u8]| Machine::at(plan.root).advance(&plan, text);
    let prefix = |end: usize, detour: &str| [&BODY.as_bytes()[..end], detour.as_bytes()].concat();
    let ends = 0..=BODY.len();
    let cases = Vec::from_iter(
        ends.map(|end| DETOURS.map(|it| prefix(end, it)).map(|it| (fresh(&it), it))),
    );
    assert!(cases.iter().flatten().filter(|it| it.0.is_ok()).count() > 50);

    let (mut machine, [mut start, mut point]) = (
        Machine::at(plan.root),
        [(); 2].map(|()| Checkpoint::default()),
    );
    machine.save(&mut start);
    let mut walk = || {
        machine.undo(&plan, b"", &start);
        for (end, detours) in cases.iter().enumerate() {
            machine.advance(&plan, &BODY.as_bytes()[..end]).unwrap();
            machine.save(&mut point);
            for (verdict, text) in detours {
                assert_eq!(
                    machine.advance(&plan, text),
                    *verdict,
                    "{}",
                    text.escape_ascii()
                );
                machine.undo(&plan, text, &point);
            }
        }
        assert!(machine.is_complete());
    };
    // The buffers grow in the first walk.
    walk();
    assert_eq!(allocation_counter::measure(walk).count_total, 0);
}

#[test]
fn a_tag_that_has_arrived_whole_gives_the_verdict_of_one_that_trickles_in() {
    let object = |tag: &str, field: &str| {
        format!(
            r#"{{"type":"object","properties":{{"t":{{"const":"{tag}"}},"{field}":{{"type":"string","minLength":1,"maxLength":2}}}},
            "required":["{field}"],"additionalProperties":false}}"#
        )
    };
    let distinct = [object("a", "x"), object("ab", "y")].join(",");
    let shared = [object("a", "x"), object("a", "y")].join(",");
    for (body, verdicts) in [
        (r#"{"t":"a","x":"1"}"#, [true, true]),
        (r#"{"t":"a","y":"1"}"#, [false, true]),
        (r#"{ "t" : "ab" , "y" : "12" }"#, [true, false]),
        (r#"{"t":"a\u0062","y":"1"}"#, [true, false]),
        (r#"{"y":"1"}"#, [true, true]),
        (r#"{"t":"b","y":"1"}"#, [false, false]),
        (r#"{"t":"a","t":"a","x":"1"}"#, [false, false]),
        (r#"{"t":"a","x":""}"#, [false, false]),
        (r#"{"t":"a","x":"123"}"#, [false, false]),
    ] {
        for (branches, is_valid) in [&distinct, &shared].into_iter().zip(verdicts) {
            let form = Form::read(&format!(r#"{{"anyOf":[{branches}]}}"#)).unwrap();
            let (plan, body) = (Plan::new(form).unwrap(), body.as_bytes());
            let [mut whole, mut slow] = [(); 2].map(|()| Machine::at(plan.root));
            let verdict = whole.advance(&plan, body);
            let trickled = (0..=body.len()).try_for_each(|end| slow.advance(&plan, &body[..end]));
            assert_eq!(verdict.is_ok(), is_valid, "{}", body.escape_ascii());
            assert_eq!((verdict, whole.offset()), (trickled, slow.offset()));
        }
    }
}

#[test]
fn a_decimal_rounds_as_its_digits_say_however_many_they_are() {
    let zeros = "0".repeat(2000);
    for (text, float) in [
        (format!("9007199254740993.{zeros}"), 9007199254740992.0),
        (format!("9007199254740993.{zeros}1"), 9007199254740994.0),
        (format!("-0.{zeros}15e2001"), -1.5),
        (format!("1{zeros}"), f64::INFINITY),
        (format!("1{zeros}e-2003"), 0.001),
        ("-0.0".to_owned(), 0.0),
    ] {
        assert_eq!(
            Decimal::new(&text).to_f64().to_bits(),
            f64::to_bits(float),
            "{text}"
        );
    }
}
