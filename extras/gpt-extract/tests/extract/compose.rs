//! `optional`, `list` and `validate`.

use futures_executor::block_on;
use gpt_extract::ask::Request;
use gpt_extract::{Consumer, Extractor, FaultKind};

use crate::types::{ORDER, Order, brief};

fn not_by(name: &'static str) -> Extractor<Order> {
    Extractor::new().validate(move |order: &Order| match order.customer == name {
        true => Err(format!("{name} is the seller")),
        false => Ok(()),
    })
}

#[test]
fn none_can_be_said_under_every_consumer() {
    for &consumer in Consumer::ALL {
        let orders = Extractor::<Order>::new().consumer(consumer).optional();
        let value = |body| orders.repair(&orders.example(body).unwrap()).unwrap().value;
        assert!(orders.fits().is_ok() && orders.schema().contains("holds no such value"));
        assert_eq!(
            (value("null"), value(ORDER).is_some()),
            (None, true),
            "{consumer}"
        );
    }
}

#[test]
fn only_null_is_none() {
    let orders = Extractor::<Order>::new().optional();
    assert_eq!(orders.repair("```json\nnull\n```").unwrap().value, None);
    for reply in [
        "",
        "{}",
        "[]",
        "There is no order.",
        "The note is null",
        r#"{"note": null}"#,
    ] {
        assert!(orders.repair(reply).is_err(), "{reply}");
    }
}

#[test]
fn a_list_is_bounded_and_its_rules_have_their_places() {
    let orders = not_by("Bo").list(2);
    let by_bo = ORDER.replace("Ada", "Bo");
    assert_eq!(orders.decode(" [ ] ").unwrap(), []);
    assert_eq!(
        brief(&orders.faults(&format!("[{ORDER},{ORDER},{ORDER}]"))),
        ["max_items"]
    );
    let fault = &orders.faults(&format!("[{ORDER}, {by_bo}]"))[0];
    assert_eq!((fault.pointer(), fault.offset()), ("/1", ORDER.len() + 3));
}

#[test]
fn a_list_streams_its_elements_through_their_rules() {
    for &consumer in Consumer::ALL {
        let orders = not_by("Bo").list(3).consumer(consumer);
        let reply = orders
            .example(&format!("[{ORDER},{}]", ORDER.replace("Ada", "Bo")))
            .unwrap();
        let (mut stream, mut seen) = (orders.stream(), Vec::new());
        for chunk in reply.as_bytes().chunks(7) {
            stream.push(chunk).unwrap();
            seen.extend(
                stream
                    .elements::<Order>("")
                    .map(|it| it.map(|it| it.customer).map_err(|it| it.kind())),
            );
        }
        assert_eq!(
            seen,
            [Ok("Ada".to_owned()), Err(FaultKind::Custom)],
            "{consumer}"
        );
        assert!(stream.finish().is_err());
    }
}

#[test]
fn a_rule_is_told_to_the_model() {
    let model = async |request: Request| match request
        .messages
        .last()
        .unwrap()
        .content
        .contains("Ada is the seller")
    {
        true => Ok(ORDER.replace("Ada", "Cy")),
        false => Ok(ORDER.to_owned()),
    };
    let orders = not_by("Ada")
        .quotes("/customer", "Ada to Cy")
        .unwrap()
        .optional();
    let answer = block_on(orders.ask(model, "Ada to Cy")).unwrap();
    assert_eq!(
        (answer.attempts.len(), answer.quotes[0].range.clone()),
        (2, 7..9)
    );
}

#[test]
fn a_retry_may_not_drop_what_did_not_fit() {
    fn gives_up<T>(extractor: Extractor<T>, replies: [String; 2]) -> bool {
        let model =
            async |request: Request| Ok(replies[usize::from(request.messages.len() > 2)].clone());
        block_on(extractor.ask(model, "Orders")).is_err_and(|it| it.does_not_fit)
    }
    let (orders, by) = (Extractor::<Order>::new(), |name| ORDER.replace("Ada", name));
    let long = by("Adalbertina");
    assert!(gives_up(
        orders.clone().optional(),
        [long.clone(), "null".into()]
    ));
    assert!(gives_up(
        orders.clone().list(2),
        [format!("[{long},{ORDER}]"), format!("[{ORDER}]")]
    ));
    assert!(gives_up(
        orders.list(2),
        [
            format!("[{ORDER},{},{}]", by("Bo"), by("Cy")),
            format!("[{ORDER}]")
        ]
    ));
}

#[test]
fn a_value_that_broke_a_rule_may_not_become_none() {
    for consumer in [Consumer::Ollama, Consumer::OpenAi] {
        let orders = not_by("Ada").optional().consumer(consumer);
        let replies = [ORDER, "null"].map(|it| orders.example(it).unwrap());
        let model =
            async |request: Request| Ok(replies[usize::from(request.messages.len() > 2)].clone());
        let error = block_on(orders.ask(model, "An order")).unwrap_err();
        assert!(
            error.does_not_fit && error.to_string().contains("Ada is the seller"),
            "{error}"
        );
    }
}
