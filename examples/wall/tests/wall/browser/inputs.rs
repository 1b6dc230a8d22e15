//! A form with the kinds of input that the wall does not use.

use std::collections::{BTreeMap, BTreeSet};

use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address, Failure};
use serde_json::json;

use super::{drive, serve};

#[derive(Form, Debug, PartialEq)]
#[form(root)]
struct Order {
    /// A name that is special in JavaScript.
    #[form(rename = "__proto__", len = 1..=2)]
    code: String,
    #[form(range = 0..=u64::MAX)]
    id: u64,
    #[form(range = -1.0..=1.0)]
    weight: f64,
    #[form(len = ..=20)]
    note: Option<String>,
    #[form(optional)]
    count: Option<u8>,
    #[form(optional)]
    gift_wrap: Option<Option<bool>>,
    #[form(optional)]
    floor: Option<i8>,
    at: (u8, bool),
    ship: Ship,
    #[form(items = ..=3, keys(len = ..=4))]
    extras: BTreeMap<String, bool>,
    #[form(items = ..=3)]
    sizes: BTreeSet<i8>,
    urgent: bool,
}

#[derive(Form, Debug, PartialEq)]
enum Ship {
    Collect,
    Drone,
    Courier {
        #[form(len = 5..=5)]
        zip: String,
    },
    Post {
        #[form(len = 5..=5)]
        zip: String,
    },
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn an_address_with_no_page_gets_inputs_of_every_kind() {
    let (sender, orders) = std::sync::mpsc::channel();
    let address = Address::new(
        "<img src=x onerror=alert(1)>",
        async move |act: Act<Order>| {
            if act.value.urgent {
                return Err(Failure::refuse("no rush"));
            }
            let reply = json!({"order_number": act.value.id});
            sender.send(act.value)?;
            Ok(reply)
        },
    );
    drive("order", &serve(address).await).await;

    let expected = Order {
        code: "🦀🦀".into(),
        id: u64::MAX,
        weight: -0.5,
        note: Some(r#"a "b""#.into()),
        count: Some(7),
        gift_wrap: Some(None),
        floor: None,
        at: (3, true),
        ship: Ship::Post {
            zip: "12345".into(),
        },
        extras: [("a".into(), false), ("b".into(), true)].into(),
        sizes: [-1, 0].into(),
        urgent: false,
    };
    assert_eq!(orders.try_iter().collect::<Vec<_>>(), [expected]);
}
