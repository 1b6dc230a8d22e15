//! Requests a second on loopback: one thread of wrk against a server of one thread.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use peers::Workload;

use crate::bodies::{self, Layout};
use crate::cargo;
use crate::report::{Ratio, Report, Table};
use crate::timing::median;

const ROUNDS: usize = 9;

/// Name, method and path. The paths are those of `src/bin/server.rs`.
const ROUTES: [(&str, &str, &str); 5] = [
    ("`Address`, acts", "POST", "/address"),
    ("axum, reading the body and no more", "POST", "/nothing"),
    ("axum with the `Value` stack", "POST", "/value"),
    ("`Address`, arrivals", "GET", "/address"),
    ("axum, serving the same bytes", "GET", "/static"),
];

pub fn run() -> Result<Report> {
    let folder = cargo::scratch("http")?;
    let workload = Workload::Message;
    let bodies = bodies::valid(workload, Layout::Compact, bodies::count(workload));
    fs::write(folder.join("bodies"), bodies.join(&b'\n'))?;
    fs::write(folder.join("load.lua"), include_str!("load.lua"))?;

    let server = Server::start()?;
    let mut samples = ROUTES.map(|_| Vec::new());
    for round in 0..ROUNDS {
        for turn in 0..ROUTES.len() {
            let route = (round + turn) % ROUTES.len();
            let (_, method, path) = ROUTES[route];
            samples[route].push(load(&folder, method, &format!("{}{path}", server.url))?);
        }
    }

    let mut table = Table::new(["Route", "Requests a second"]);
    for ((name, ..), rates) in ROUTES.iter().zip(&samples) {
        table.row(name, [format!("{:.1}k", median(rates.clone()) / 1e3)]);
    }
    // Taken within each round, a ratio is spared most of the machine's drift.
    let ratio = |measure, against, [ours, theirs]: [&Vec<f64>; 2]| {
        let by_round = ours.iter().zip(theirs).map(|(ours, theirs)| ours / theirs);
        Ratio::single(measure, against, median(by_round.collect()))
    };
    let [acts, nothing, value, arrivals, fixed] = &samples;
    Ok(Report {
        ratios: vec![
            ratio(
                "acts a second",
                "a handler that does nothing",
                [acts, nothing],
            ),
            ratio("acts a second", "the `Value` stack", [acts, value]),
            ratio("arrivals a second", "static bytes", [arrivals, fixed]),
        ],
        details: vec![table.to_string()],
        chart: None,
    })
}

/// Requests a second, all of which were answered with 200.
fn load(folder: &Path, method: &str, url: &str) -> Result<f64> {
    let mut wrk = Command::new("wrk");
    wrk.current_dir(folder)
        .args(["--threads=1", "--connections=32", "--duration=1s"])
        .args(["--script=load.lua", url, "--", method]);
    let output = cargo::output(&mut wrk).context("the http section needs wrk")?;
    let fact = |label: &str| {
        let value = output.lines().find_map(|line| line.strip_prefix(label));
        value.with_context(|| format!("wrk did not print `{label}`:\n{output}"))
    };
    ensure!(
        fact("Failures:")?.trim() == "0",
        "{method} {url} failed:\n{output}"
    );
    Ok(fact("Requests/sec:")?.trim().parse()?)
}

struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start() -> Result<Self> {
        cargo::output(cargo::build(cargo::workspace()).args(["--release", "--bin", "server"]))?;
        let program = env::current_exe()?.with_file_name("server");
        let process = Command::new(&program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        let mut server = Self {
            process,
            url: String::new(),
        };
        let printed = server.process.stdout.take().expect("stdout is piped");
        let url = BufReader::new(printed).lines().next();
        server.url = url.context("the server did not start")??;
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes the server's input, which is its sign to stop.
        let _ = self.process.wait();
    }
}
