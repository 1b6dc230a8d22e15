//! The rules about GET and the form.

use anyhow::Result;
use gpt_review::{ExposureKind, PublishedForm};
use reqwest::{
    StatusCode,
    header::{ACCEPT, COOKIE, SET_COOKIE},
};
use serde_json::Value;

use super::{
    Level::{Must, Should},
    Observed, Probe, Rule, is_json,
};
use crate::http::Reply;

const G1: Rule = (1, Must, "a bare GET returns the form");
const G2: Rule = (2, Must, "the reply is JSON with p, m and s");
const G6: Rule = (6, Must, "a returning client gets the same form");
const G8: Rule = (8, Must, "an Accept without text/html gets JSON");
const G11: Rule = (11, Must, "s is a valid JSON Schema");
const G12: Rule = (
    12,
    Should,
    "the form has no keyword that a validator might skip",
);
const G14: Rule = (14, Should, "unions are anyOf, not oneOf");
const G15: Rule = (15, Should, "the form itself caps recursion");
const G16: Rule = (16, Should, "everything is bounded and closed");

impl Probe {
    /// Returns the form, if there is one to go on with.
    pub(super) async fn arrival(&mut self) -> Result<Option<PublishedForm>> {
        let first = self.send(self.peer.get()).await?;
        let is_ok = first.status == StatusCode::OK;
        let fault = (!is_ok).then(|| format!("it answered {}", first.summary()));
        self.record(G1, Observed::broken_by(fault));
        if !is_ok {
            return Ok(None);
        }
        let arrival = parse(&first);
        self.record(G2, Observed::broken_by(shape_faults(&first, &arrival)));
        let Some(schema) = arrival.get("s") else {
            return Ok(None);
        };

        let cookies = first.headers.get_all(SET_COOKIE).into_iter();
        let cookies: Vec<_> = cookies
            .filter_map(|it| it.to_str().ok()?.split(';').next())
            .collect();
        let mut again = self.peer.get();
        if !cookies.is_empty() {
            again = again.header(COOKIE, cookies.join("; "));
        }
        // `p` and `m` may have moved on through someone's act.
        let differs = parse(&self.send(again).await?).get("s") != Some(schema);
        self.record(
            G6,
            Observed::broken_by(differs.then(|| "a second GET got another `s`".to_owned())),
        );

        let mut faults = Vec::new();
        for accept in ["application/json", "*/*", "text/*", "application/xml"] {
            let reply = self.send(self.peer.get().header(ACCEPT, accept)).await?;
            if reply.status != StatusCode::OK
                || !is_json(&reply)
                || parse(&reply).get("s").is_none()
            {
                faults.push(format!(
                    "`Accept: {accept}` got {}, and not the form as JSON",
                    reply.status
                ));
            }
        }
        self.record(G8, Observed::broken_by(faults));

        let form = PublishedForm::try_from(schema.clone());
        self.record(
            G11,
            Observed::broken_by(form.as_ref().err().map(ToString::to_string)),
        );
        Ok(form.ok().inspect(|form| self.form(form)))
    }

    fn form(&mut self, form: &PublishedForm) {
        let exposures = form.review().exposures;
        for (rule, kind) in [
            (G12, ExposureKind::Unknown),
            (G15, ExposureKind::Recursion),
            (G16, ExposureKind::Unbounded),
        ] {
            let found = exposures.iter().filter(|it| it.kind == kind);
            self.record(
                rule,
                Observed::broken_by(found.map(|it| format!("{}: {}", it.path, it.what))),
            );
        }
        // A member of that name has an object after it, and text has its quotes escaped.
        let has_one_of = form.schema().to_string().contains(r#""oneOf":["#);
        self.record(
            G14,
            Observed::broken_by(has_one_of.then(|| "the form uses `oneOf`".to_owned())),
        );
    }
}

fn parse(reply: &Reply) -> Value {
    serde_json::from_slice(&reply.body).unwrap_or_default()
}

fn shape_faults(reply: &Reply, arrival: &Value) -> Vec<String> {
    let is_message = |it: &Value| it["role"].is_string() && it.get("content").is_some();
    let has_messages = arrival["m"]
        .as_array()
        .is_some_and(|all| all.iter().all(is_message));
    let checks = [
        (is_json(reply), "its Content-Type is not application/json"),
        (arrival.is_object(), "its body is not a JSON object"),
        (arrival["p"].is_string(), "`p` is not a string"),
        (
            has_messages,
            "`m` is not a list of objects with `role` and `content`",
        ),
        (arrival["s"].is_object(), "`s` is not an object"),
    ];
    checks
        .iter()
        .filter(|it| !it.0)
        .map(|it| it.1.to_owned())
        .collect()
}
