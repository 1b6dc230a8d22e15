//! The rules about POST.

use anyhow::{Context, Result};
use gpt_review::PublishedForm;
use reqwest::{StatusCode, header::CONTENT_TYPE};
use serde_json::Value;

use super::{
    Level::{Must, Should},
    Observed, Probe, Rule, is_json,
    misses::{self, Miss},
};
use crate::http::{self, Reply};

const G20: Rule = (20, Must, "an oversized body is refused");
const G21: Rule = (21, Must, "bytes after the value are refused");
const G22: Rule = (22, Must, "a repeated field name is refused");
const G23: Rule = (23, Must, "what the published form rejects is refused");
const G25: Rule = (25, Must, "what is not JSON is refused");
const G26: Rule = (26, Must, "success is 200 with a JSON body");
const G27: Rule = (27, Should, "every refusal is the same empty 204");
const G30: Rule = (30, Must, "GPT-Actor changes no verdict");

/// Twice the default limit of this library's addresses.
const OVERSIZE: usize = 2 << 20;
/// Headers that differ between any two replies.
const VOLATILE: &[&str] = &["date", "connection", "keep-alive", "set-cookie"];

impl Probe {
    pub(super) async fn acts(
        &mut self,
        form: &PublishedForm,
        valid: Option<Vec<u8>>,
        may_act: bool,
    ) -> Result<()> {
        let parsed: Option<Value> = valid
            .as_ref()
            .and_then(|it| serde_json::from_slice(it).ok());
        let from_valid =
            |make: &dyn Fn(&Value) -> Vec<Miss>| parsed.as_ref().map(make).unwrap_or_default();
        let oversized = (
            "2 MiB of an unfinished string".to_owned(),
            [b"\"".to_vec(), vec![b'x'; OVERSIZE]].concat(),
        );
        let mut refusals = Vec::new();
        for (rule, bodies) in [
            (G21, from_valid(&misses::trailing)),
            (G22, from_valid(&misses::repeated)),
            (G23, from_valid(&|valid| misses::rejected(form, valid))),
            (G25, misses::malformed()),
        ] {
            let observed = self.expect_refusals(bodies, &mut refusals).await?;
            self.record(rule, observed);
        }
        // A server may hang up on an upload that it has already refused.
        if let Ok(reply) = self.post(oversized.1, None).await {
            refusals.push((oversized.0, reply));
        }
        let why = "only a valid act past an unpublished limit would show it";
        self.record(G20, Observed::Skipped(why.to_owned()));
        self.record(G27, alike(&refusals));

        let miss = from_valid(&|valid| misses::rejected(form, valid))
            .into_iter()
            .next();
        let miss = miss.map_or(b"{".to_vec(), |it| it.1);
        let plain = self.post(miss.clone(), None).await?.status;
        let claimed = self.post(miss, Some("admin")).await?.status;
        let fault =
            (plain != claimed).then(|| format!("{plain} became {claimed} with `GPT-Actor: admin`"));
        self.record(G30, Observed::broken_by(fault));

        let observed = match valid {
            Some(valid) if may_act => self.act(valid).await?,
            Some(_) => Observed::Skipped("no valid act is sent without --act".to_owned()),
            None => Observed::Skipped("no valid body was found: give one with --body".to_owned()),
        };
        self.record(G26, observed);
        Ok(())
    }

    async fn post(&self, body: Vec<u8>, actor: Option<&str>) -> Result<Reply> {
        let mut request = self
            .peer
            .post(body)
            .header(CONTENT_TYPE, "application/json");
        if let Some(actor) = actor {
            request = request.header("gpt-actor", actor);
        }
        self.send(request).await
    }

    async fn expect_refusals(
        &self,
        bodies: Vec<Miss>,
        refusals: &mut Vec<(String, Reply)>,
    ) -> Result<Observed> {
        if bodies.is_empty() {
            return Ok(Observed::Skipped(
                "no such body could be made for this form".to_owned(),
            ));
        }
        let mut faults = Vec::new();
        for (what, body) in bodies {
            let reply = self
                .post(body, None)
                .await
                .with_context(|| format!("posting {what}"))?;
            if matches!(reply.status.as_u16(), 401 | 403 | 404 | 405 | 430) {
                return Ok(Observed::Skipped(format!(
                    "a post gets {} whatever it holds",
                    reply.status
                )));
            }
            match reply.status.is_success() && reply.status != StatusCode::NO_CONTENT {
                true => faults.push(format!("it accepted {what}")),
                false => refusals.push((what, reply)),
            }
        }
        Ok(Observed::broken_by(faults))
    }

    /// Posts a valid body, and never twice.
    async fn act(&self, body: Vec<u8>) -> Result<Observed> {
        // Lets a rate limit recover from the posts before.
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        let reply = http::send(
            self.peer
                .post(body)
                .header(CONTENT_TYPE, "application/json"),
        )
        .await?;
        let has_json = is_json(&reply) && serde_json::from_slice::<Value>(&reply.body).is_ok();
        Ok(match reply.status.as_u16() {
            200 if has_json => Observed::Holds,
            200 => Observed::Broken("its reply is not application/json".to_owned()),
            204 | 400..=499 => Observed::Skipped(format!(
                "the valid act got {}, as it may for reasons of the address's own: try --body",
                reply.status
            )),
            _ => Observed::Broken(format!("the valid act got {}", reply.summary())),
        })
    }
}

fn alike(refusals: &[(String, Reply)]) -> Observed {
    let Some((first_what, first)) = refusals.first() else {
        return Observed::Skipped("nothing was refused".to_owned());
    };
    // Names alone, since values such as request ids and quotas differ anyway.
    let names = |reply: &Reply| {
        let mut names: Vec<_> = reply.headers.keys().map(|it| it.to_string()).collect();
        names.retain(|it| !VOLATILE.contains(&it.as_str()));
        names.sort();
        names
    };
    Observed::broken_by(refusals.iter().filter_map(|(what, reply)| {
        if reply.status != StatusCode::NO_CONTENT {
            return Some(format!("{what} got {}", reply.status));
        }
        let differs = first.status == reply.status && names(reply) != names(first);
        differs.then(|| format!("{what} and {first_what} got different headers"))
    }))
}
