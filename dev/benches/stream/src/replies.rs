//! Repair against other crates followed by serde_json, and the loop against repair.

use std::hint::black_box;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use anyhow::Result;
use gpt_extract::ask::{ClientError, Model, Reply, Request};
use gpt_extract::{Consumer, Extractor};
use kit::bodies::{self, Body};
use kit::report::{Ratio, Report};
use kit::timing::{Entry, race};
use kit::{Contender, Workload};
use peers::Peers;

use crate::{Field, TIME};

/// It answers at once, and names its provider.
struct Prompt<'a>(&'a str);

impl Model for Prompt<'_> {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        black_box(request);
        Ok(self.0.into())
    }

    fn consumer(&self) -> Option<Consumer> {
        Some(Consumer::Ollama)
    }
}

fn text(body: &[u8]) -> &str {
    simdutf8::basic::from_utf8(body).expect("a body is UTF-8")
}

/// `repair` and `ask`, on a kept extractor.
pub fn ours<T: 'static>(extractor: &Extractor<T>) -> [Contender; 2] {
    let (repairing, asking) = (extractor.clone(), extractor.clone());
    [
        Contender::new("repair", move |body| {
            black_box(&repairing.repair(text(body))).is_ok()
        }),
        Contender::new("ask", move |body| {
            let answer = pin!(asking.ask(Prompt(text(body)), "Write one."));
            matches!(
                black_box(&answer.poll(&mut Context::from_waker(Waker::noop()))),
                Poll::Ready(Ok(_))
            )
        }),
    ]
}

/// Each repairs into a string, which a serde derive then reads. They check no bound.
fn peers(workload: Workload) -> [Contender; 2] {
    let derive = Rc::new(Peers::new(workload).deserializing.text);
    let (again, options) = (Rc::clone(&derive), jsonrepair::Options::default());
    [
        Contender::new("jsonrepair", move |body| {
            jsonrepair::repair_to_string(text(body), &options)
                .is_ok_and(|it| (derive.read)(it.as_bytes()))
        }),
        Contender::new("llm_json", move |body| {
            llm_json::repair_json(text(body), &Default::default())
                .is_ok_and(|it| (again.read)(it.as_bytes()))
        }),
    ]
}

pub fn measure(fields: &[Field]) -> Result<Report> {
    let [mut repair, mut ask, mut ask_valid]: [Vec<_>; 3] = Default::default();
    for field in fields {
        let (Some(workload), [repairing, asking]) = (field.workload, &field.ours.replies) else {
            continue;
        };
        let (fenced, peers) = (bodies::fenced(&field.bodies), peers(workload));
        let mut entries = Vec::new();
        for bodies in [&field.bodies, &fenced] {
            entries.extend([repairing, asking].map(|it| Entry::accepting(it, bodies)));
        }
        // A peer that cannot repair these replies has no time.
        let repairs = |peer: &&Contender| fenced.iter().all(|it: &Body| (peer.read)(it));
        entries.extend(
            peers
                .iter()
                .filter(repairs)
                .map(|it| Entry::accepting(it, &fenced)),
        );
        let seconds = race(&entries, 3 * TIME)?;
        ask_valid.push((workload, seconds[1] / seconds[0]));
        ask.push((workload, seconds[3] / seconds[2]));
        repair.extend(
            seconds[4..]
                .iter()
                .copied()
                .reduce(f64::min)
                .map(|it| (workload, it / seconds[2])),
        );
    }
    Ok(Report {
        ratios: vec![
            Ratio::by_workload(
                "`repair` speed, fenced",
                "fastest repair + serde_json",
                repair,
            ),
            Ratio::by_workload("`ask` time, fenced", "`repair`", ask),
            Ratio::by_workload("`ask` time, valid", "`repair`", ask_valid),
        ],
        ..Report::default()
    })
}
