//! Changes are posted over loopback, and judged by the HTML that a browser then gets.

use std::collections::BTreeSet;

use dom_edit::Change;
use gpt_runtime::Root;
use gpt_runtime::http::Server;
use serde_json::{Value, json};

struct Site {
    url: String,
    http: reqwest::Client,
}

impl Site {
    /// Starts a server, and clears its page.
    async fn blank() -> Self {
        let server = Server::bind("127.0.0.1:0").await.unwrap();
        let site = Self {
            url: format!("http://{}/", server.local_addr()),
            http: reqwest::Client::builder().no_proxy().build().unwrap(),
        };
        let address = dom_edit::address().explain(true);
        tokio::spawn(server.serve_until(address, std::future::pending()));
        site.edit(&["title", "lead", "steps"].map(remove))
            .await
            .unwrap();
        site
    }

    async fn edit(&self, edits: &[Value]) -> Result<(), String> {
        let body = json!({"edits": edits}).to_string();
        let reply = self.http.post(&self.url).body(body).send().await.unwrap();
        if reply.status() == 200 {
            return Ok(());
        }
        let problem: Value = serde_json::from_slice(&reply.bytes().await.unwrap()).unwrap();
        Err(problem["detail"].as_str().unwrap().to_owned())
    }

    async fn get(&self, accept: &str) -> String {
        let reply = self
            .http
            .get(&self.url)
            .header("accept", accept)
            .send()
            .await;
        reply.unwrap().text().await.unwrap()
    }

    async fn main(&self) -> String {
        let page = self.get("text/html").await;
        let (_, rest) = page.split_once("<main>").unwrap();
        rest.rsplit_once("</main>").unwrap().0.to_owned()
    }
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn element(tag: &str, id: &str, children: &[Value]) -> Value {
    json!({"type": "element", "tag": tag, "id": id, "classes": [], "children": children})
}

fn append(parent: Option<&str>, node: Value) -> Value {
    json!({"op": "append", "parent": parent, "node": node})
}

fn remove(target: &str) -> Value {
    json!({"op": "remove", "target": target})
}

#[tokio::test]
async fn each_edit_shows_in_the_page() {
    let site = Site::blank().await;
    let list = |items: &str| format!(r#"<ul data-id="list">{items}</ul>"#);
    for (edit, html) in [
        (append(None, element("ul", "list", &[])), list("")),
        (
            append(Some("list"), element("li", "a", &[text("one")])),
            list(r#"<li data-id="a">one</li>"#),
        ),
        (
            json!({"op": "set_text", "target": "a", "text": "two"}),
            list(r#"<li data-id="a">two</li>"#),
        ),
        (
            json!({"op": "set_classes", "target": "a", "classes": ["card", "muted"]}),
            list(r#"<li data-id="a" class="card muted">two</li>"#),
        ),
        (
            json!({"op": "replace", "target": "a", "node": element("em", "b", &[])}),
            list(r#"<em data-id="b"></em>"#),
        ),
        (
            json!({"op": "insert_before", "target": "b", "node": text("x")}),
            list(r#"x<em data-id="b"></em>"#),
        ),
        (remove("b"), list("x")),
    ] {
        site.edit(&[edit]).await.unwrap();
        assert_eq!(site.main().await, html);
    }
}

#[tokio::test]
async fn m_shows_the_page_in_the_shape_it_was_written_in() {
    let site = Site::blank().await;
    let node = element("p", "a", &[text("hi")]);
    site.edit(&[append(None, node.clone())]).await.unwrap();
    let arrival: Value = serde_json::from_str(&site.get("*/*").await).unwrap();
    let (_, nodes) = arrival["m"][0]["content"]
        .as_str()
        .unwrap()
        .split_once(": ")
        .unwrap();
    assert_eq!(serde_json::from_str::<Value>(nodes).unwrap(), json!([node]));
}

#[tokio::test]
async fn a_change_with_a_conflict_changes_nothing() {
    let site = Site::blank().await;
    let add = append(None, element("p", "a", &[]));
    for (edits, reason) in [
        ([add.clone(), remove("b")], r#"no element has the id "b""#),
        ([add.clone(), add], r#"two elements would have the id "a""#),
    ] {
        assert_eq!(site.edit(&edits).await.unwrap_err(), reason);
        assert_eq!(site.main().await, "");
    }
}

#[tokio::test]
async fn the_page_cannot_grow_without_end() {
    let site = Site::blank().await;
    let level = |n: u32| {
        let parent = (n > 1).then(|| (n - 1).to_string());
        append(parent.as_deref(), element("section", &n.to_string(), &[]))
    };
    site.edit(&(1..=12).map(level).collect::<Vec<_>>())
        .await
        .unwrap();
    assert!(
        site.edit(&[level(13)])
            .await
            .unwrap_err()
            .contains("12 levels")
    );

    for _ in 0..(500 - 12) / 8 {
        site.edit(&vec![append(None, text("x")); 8]).await.unwrap();
    }
    assert!(
        site.edit(&[append(None, text("x"))])
            .await
            .unwrap_err()
            .contains("500 nodes")
    );
}

/// Each string in a schema: the member that holds it, and its values if they are a closed list.
fn strings<'a>(member: &'a str, schema: &'a Value) -> Vec<(&'a str, &'a Value)> {
    if schema["type"] == "string" {
        return vec![(member, &schema["enum"])];
    }
    let named = ["properties", "$defs"].map(|keyword| schema[keyword].as_object());
    let named = named.into_iter().flatten().flatten();
    let unnamed = schema["anyOf"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(schema.get("items"));
    let named = named.flat_map(|(name, inner)| strings(name, inner));
    named
        .chain(unnamed.flat_map(|inner| strings(member, inner)))
        .collect()
}

#[tokio::test]
async fn no_value_of_the_form_can_run_script() {
    let form = serde_json::from_str(Change::SCHEMA).unwrap();
    let strings = strings("", &form);
    let free = strings.iter().filter(|(_, values)| values.is_null());
    let free: BTreeSet<_> = free.map(|(member, _)| *member).collect();
    let (_, tags) = strings.iter().find(|(member, _)| *member == "tag").unwrap();
    // A new free string, or a new tag, needs a look at the page before it joins these lists.
    assert_eq!(free, ["id", "parent", "target", "text"].into());
    let inert: Vec<_> = "section h1 h2 p ul li blockquote strong em code"
        .split(' ')
        .collect();
    assert_eq!(**tags, json!(inert));

    let site = Site::blank().await;
    let (id, script) = (r#""><img onerror=x>"#, "<script>x</script>");
    for tag in inert {
        site.edit(&[append(None, element(tag, id, &[text(script)]))])
            .await
            .unwrap();
        let escaped = r#"data-id="&quot;&gt;&lt;img onerror=x&gt;">&lt;script&gt;x&lt;/script&gt;"#;
        assert_eq!(site.main().await, format!("<{tag} {escaped}</{tag}>"));
        site.edit(&[remove(id)]).await.unwrap();
    }

    let mut handler = element("p", "a", &[]);
    handler["onclick"] = "x".into();
    for node in [element("script", "a", &[]), element("a", "a", &[]), handler] {
        assert!(site.edit(&[append(None, node)]).await.is_err());
    }
}
