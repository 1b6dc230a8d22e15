use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use gpt_extract::{Event, Extractor, FaultKind, PullError, Stream};
use gpt_runtime::Root;

use crate::types::*;

/// `text` is refused at the byte after its `|`.
#[track_caller]
fn refused<T>(mut stream: Stream<T>, text: &str, fault: &str) {
    let (before, after) = text.split_once('|').unwrap();
    before.bytes().for_each(|byte| stream.push([byte]).unwrap());
    let refusal = stream.push(&after.as_bytes()[..1]).unwrap_err();
    assert_eq!(brief(&refusal.clone().into()), [fault], "{text}");
    assert_eq!(stream.push("}"), Err(refusal.clone()));
    assert_eq!(stream.finish().err(), Some(refusal));
}

#[test]
fn each_fault_is_refused_at_its_first_wrong_byte() {
    let item = r#"{"product":"a","count":1}"#;
    for (text, fault) in [
        ("|Sure", "not_json"),
        (r#"{"customer" |x"#, "/customer syntax"),
        (r#"{"customer":|1"#, "/customer wrong_type"),
        (r#"{"cust|a"#, "unknown_member"),
        (r#"{"cust|""#, "/cust unknown_member"),
        (r#"{"speed":"n\u0065|w"#, "/speed unknown_value"),
        (r#"{"note":null,"|n"#, "repeated_name"),
        (
            r#"{"customer":"éééé\n\ud83d\ude00éé|é"#,
            "/customer max_length",
        ),
        (r#"{"customer":"|""#, "/customer min_length"),
        (r#"{"customer":"\ud83d|x"#, "/customer lone_surrogate"),
        (
            &format!(r#"{{"items":[{item},{item},{item} |,"#),
            "/items max_items",
        ),
        (r#"{"items":[|]"#, "/items min_items"),
        (r#"{"items":[{"count":1|}"#, "/items/0 missing_member"),
        (
            r#"{"items":[{"count":600e-2,"product":"a"},{"count":600|,"#,
            "/items/1/count maximum",
        ),
        (&format!("{ORDER} |x"), "trailing_bytes"),
    ] {
        refused(Extractor::<Order>::new().stream(), text, fault);
    }
    for (text, fault) in [
        (r#"{"tags":["ab|C"#, "/tags/0 pattern"),
        (r#"{"tags":["a","\u0061|""#, "/tags/1 unique_items"),
        (r#"{"day":"2026-02-|3"#, "/day format"),
        (r#"{"scores":{"a":1,"a|""#, "/scores/a repeated_name"),
    ] {
        refused(Extractor::<Sheet>::new().stream(), text, fault);
    }
    refused(
        Extractor::<Edit>::new().stream(),
        r#"{"len":1,"op":"|i"#,
        "/op unknown_value",
    );
}

#[test]
fn the_partial_value_shows_only_what_is_sure() {
    let mut stream = Extractor::<Order>::new().stream();
    assert!(stream.partial().is_empty());
    for (chunk, partial) in [
        (&b" "[..], "null"),
        (br#"{"custom"#, "{}"),
        (b"er\":\"Z\xc3", r#"{"customer":"Z"}"#),
        (b"\xab\\ud83d", r#"{"customer":"Zë"}"#),
        (
            br#"\ude00","speed":"nor"#,
            r#"{"customer":"Zë\ud83d\ude00"}"#,
        ),
        (
            br#"mal","items":[{"count":1"#,
            r#"{"customer":"Zë\ud83d\ude00","speed":"normal","items":[{}]}"#,
        ),
        (
            b"2,",
            r#"{"customer":"Zë\ud83d\ude00","speed":"normal","items":[{"count":12}]}"#,
        ),
    ] {
        stream.push(chunk).unwrap();
        assert_eq!(stream.partial().to_string(), partial);
    }
    assert_eq!(stream.finish().unwrap_err().kind(), FaultKind::CutOff);
}

#[test]
fn events_tell_what_changed_and_where() {
    let mut stream = Extractor::<Order>::new().stream();
    let mut told = |chunk: &str| {
        stream.push(chunk).unwrap();
        Vec::from_iter(stream.events().map(|event| match event {
            Event::Text { place, text } => {
                format!("{place} += {text} {}", place.is("/items/*/product"))
            }
            Event::Value { place, json } => format!("{place} = {json} {:?}", place.index()),
            _ => unreachable!(),
        }))
    };
    assert_eq!(
        told(r#"{"note":"a\u00e9"#),
        ["/note += a false", "/note += é false"]
    );
    assert_eq!(
        told(r#"","items":[{"product":"p"#),
        [r#"/note = "a\u00e9" None"#, "/items/0/product += p true"]
    );
    assert_eq!(
        told(r#"","count":1"#),
        [r#"/items/0/product = "p" Some(0)"#]
    );
    assert!(told("").is_empty());
}

#[test]
fn elements_come_typed_while_the_list_is_open() {
    let mut stream = Extractor::<Order>::new().stream();
    let mut taken = |chunk: &str| {
        stream.push(chunk).unwrap();
        Vec::from_iter(
            stream
                .elements::<Item>("/items")
                .map(|item| item.unwrap().count),
        )
    };
    assert_eq!(taken(r#"{"items":[{"product":"a","count":1"#), [0; 0]);
    assert_eq!(taken(r#"},{"product":"b","count":2},{"#), [1, 2]);
    assert_eq!(taken(r#""product":"c","count":3}]"#), [3]);

    let mut stream = Extractor::<Sheet>::new().stream();
    stream
        .push(r#"{"grid":[[1,2],[3]],"tags":["ab","c"#)
        .unwrap();
    assert_eq!(
        Result::from_iter(stream.elements::<String>("/tags")),
        Ok(vec!["ab".to_owned()])
    );
    assert_eq!(
        Result::from_iter(stream.elements::<u8>("/grid/*")),
        Ok(vec![1, 2, 3])
    );
    let fault = stream
        .elements::<Vec<bool>>("/grid")
        .next()
        .unwrap()
        .unwrap_err();
    assert_eq!((fault.pointer(), fault.offset()), ("/grid/0/0", 10));
}

#[test]
fn a_preamble_is_skipped_on_request() {
    let finish = |reply: &str| {
        let mut stream = Extractor::<Order>::new().stream().skip_preamble();
        reply.bytes().try_for_each(|byte| stream.push([byte]))?;
        stream.finish()
    };
    let reply =
        format!("<think>{{\"x\": 1}}</think>See [1] and {{this}}:\n```json\n{ORDER}\n```\nMore?");
    assert_eq!(finish(&reply).unwrap(), Order::decode(ORDER).unwrap());
    assert_eq!(
        finish(&format!("Two: [{ORDER},{ORDER}]"))
            .unwrap_err()
            .kind(),
        FaultKind::WrongType
    );
    assert_eq!(finish("<think>Hm").unwrap_err().kind(), FaultKind::CutOff);
    assert_eq!(finish("No.").unwrap_err().kind(), FaultKind::NotJson);
}

#[test]
fn where_a_value_begins_does_not_depend_on_the_cuts() {
    let pieces = [
        "", "[", "{", " ", "// ", "/*", "# ", "“", "\\\"", "\"", "'", "a", ":", "1", ",", "\n",
    ];
    let extractor = Extractor::<Order>::new();
    for (a, b) in pieces.iter().flat_map(|a| pieces.map(|b| (a, b))) {
        for c in pieces {
            let reply = format!("See {a}{b}{c}{ORDER}");
            let outcome = |size| {
                let mut stream = extractor.stream().skip_preamble();
                let pushed = (reply.as_bytes().chunks(size)).try_for_each(|it| stream.push(it));
                (pushed, stream.partial().to_string(), stream.finish())
            };
            assert_eq!(outcome(1), outcome(reply.len()), "{reply}");
        }
    }
}

#[test]
fn any_async_source_feeds_a_stream() {
    struct Source(std::vec::IntoIter<Result<&'static str, &'static str>>);

    impl futures_core::Stream for Source {
        type Item = Result<&'static str, &'static str>;

        fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<Self::Item>> {
            Poll::Ready(self.0.next())
        }
    }

    fn run<T>(future: impl Future<Output = T> + Send) -> Poll<T> {
        pin!(future).poll(&mut Context::from_waker(Waker::noop()))
    }

    let read = |chunks: Vec<_>| {
        run(async move {
            let (mut source, mut stream) = (
                Source(chunks.into_iter()),
                Extractor::<Edit>::new().stream(),
            );
            while stream.pull(&mut source).await? {}
            stream.finish().map_err(PullError::Refused)
        })
    };
    assert_eq!(
        read(vec![Ok(r#"{"op":"un"#), Ok(r#"do"}"#)]),
        Poll::Ready(Ok(Edit::Undo))
    );
    assert_eq!(
        read(vec![Ok("{"), Err("reset")]),
        Poll::Ready(Err(PullError::Source("reset")))
    );
    assert!(matches!(
        read(vec![Ok("["), Err("unread")]),
        Poll::Ready(Err(PullError::Refused(_)))
    ));
}

#[test]
fn a_string_that_outgrows_one_branch_is_shown_for_any_cuts() {
    let either = form(r#"{"anyOf":[{"type":"string","maxLength":2},{"enum":["longest"]}]}"#);
    for size in [1, 9] {
        let mut stream = either.stream();
        for chunk in br#""long"#.chunks(size) {
            stream.push(chunk).unwrap();
        }
        assert_eq!(stream.partial().to_string(), r#""long""#);
    }
}

#[test]
fn an_element_keeps_the_range_of_its_list() {
    #[derive(gpt_runtime::Form)]
    #[form(root)]
    struct Ids(
        #[expect(dead_code)]
        #[form(items = ..=2, range = ..=u64::MAX)]
        Vec<u64>,
    );

    let mut stream = Extractor::<Ids>::new().stream();
    stream.push("[18446744073709551615,").unwrap();
    assert_eq!(
        Result::from_iter(stream.elements::<u64>("")),
        Ok(vec![u64::MAX])
    );
}

#[test]
fn a_path_to_no_list_is_an_error() {
    let mut stream = Extractor::<Order>::new().stream();
    for path in ["/item", "items", "/items/*", "/items/*/count", ""] {
        let fault = stream.elements::<Item>(path).next().unwrap().err().unwrap();
        assert!(fault.reason().contains("no list here"), "{path}");
    }
    assert!(stream.elements::<Item>("/items").next().is_none());
    let fault = stream
        .elements::<Item>("/item")
        .next()
        .unwrap()
        .unwrap_err();
    assert!(fault.reason().ends_with(r#"did you mean "/items"?"#));
}
