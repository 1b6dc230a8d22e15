//! CPU time to compile many types, with their reader and their schema; and that of a newcomer's first build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::cargo;
use crate::report::{Ratio, Report, Table, duration};
use crate::timing::median;

const ROUNDS: usize = 3;
const VARIANTS: usize = 500;
const STRUCTS: usize = 100;
const FIELDS: usize = 8;
/// How many of a struct's fields are further structs, while there are any left.
const CHILDREN: usize = 3;

/// One way to write the crate that is compiled.
struct Dialect {
    package: &'static str,
    dependencies: &'static str,
    entry_points: &'static str,
    on_struct: &'static str,
    on_root: &'static str,
    on_child: &'static str,
    /// Its attribute, out of the two in an entry of [`SCALARS`].
    choose: fn([&'static str; 2]) -> &'static str,
}

const OURS: Dialect = Dialect {
    package: "with-form",
    dependencies: r#"gpt-runtime = { path = "../../../../../../gpt-runtime" }"#,
    entry_points: "
        use gpt_runtime::{Form, Root};
        #[inline(never)] pub fn schema() -> &'static str { Struct0::SCHEMA }
        #[inline(never)] pub fn read(body: &[u8]) -> Option<Struct0> { Struct0::decode(body).ok() }
    ",
    on_struct: "#[derive(Form)]",
    on_root: "#[form(root)]",
    on_child: "",
    choose: |[form, _]| form,
};

const THEIRS: Dialect = Dialect {
    package: "with-serde",
    dependencies: r#"
        garde = { version = "0.23", features = ["derive"] }
        schemars = "1"
        serde = { version = "1", features = ["derive"] }
        serde_json = "1"
    "#,
    entry_points: "
        use garde::Validate;
        #[inline(never)] pub fn schema() -> schemars::Schema { schemars::schema_for!(Struct0) }
        #[inline(never)] pub fn read(body: &[u8]) -> Option<Struct0> {
            serde_json::from_slice(body).ok().filter(|value: &Struct0| value.validate().is_ok())
        }
    ",
    on_struct: "#[derive(serde::Deserialize, schemars::JsonSchema, Validate)] #[serde(deny_unknown_fields)]",
    on_root: "",
    on_child: "#[garde(dive)]",
    choose: |[_, garde]| garde,
};

/// A field's type, and its bounds for `Form` and for garde. `LIMIT` differs from struct to struct.
#[rustfmt::skip]
const SCALARS: [(&str, [&str; 2]); FIELDS] = [
    ("String", ["#[form(len = 1..=LIMIT)]", "#[garde(length(chars, min = 1, max = LIMIT))]"]),
    ("u32", ["#[form(range = 1..=LIMIT)]", "#[garde(range(min = 1, max = LIMIT))]"]),
    ("bool", ["", "#[garde(skip)]"]),
    ("f64", ["#[form(range = 0.0..=LIMIT.0)]", "#[garde(range(min = 0.0, max = LIMIT.0))]"]),
    ("Option<String>", ["#[form(len = ..=LIMIT)]", "#[garde(length(chars, max = LIMIT))]"]),
    ("Vec<String>", [
        "#[form(items = ..=8, len = ..=LIMIT)]",
        "#[garde(length(max = 8), inner(length(chars, max = LIMIT)))]",
    ]),
    ("i64", ["#[form(range = -5..=LIMIT)]", "#[garde(range(min = -5, max = LIMIT))]"]),
    ("String", ["#[form(len = ..=LIMIT)]", "#[garde(length(chars, max = LIMIT))]"]),
];

impl Dialect {
    fn structs(&self) -> String {
        let mut lines = vec![self.entry_points.to_owned()];
        for index in 0..STRUCTS {
            let on_root = if index == 0 { self.on_root } else { "" };
            lines.push(format!(
                "{} {on_root} pub struct Struct{index} {{",
                self.on_struct
            ));
            lines.extend((0..FIELDS).map(|field| self.field(index, field)));
            lines.push("}".to_owned());
        }
        lines.join("\n")
    }

    /// Names and bounds vary, so that the compiler cannot merge two structs' code.
    fn field(&self, parent: usize, field: usize) -> String {
        let name = format!("field_{field}_of_{parent}");
        let child = parent * CHILDREN + field + 1;
        if field < CHILDREN && child < STRUCTS {
            return format!("{} pub {name}: Struct{child},", self.on_child);
        }
        let (kind, attributes) = SCALARS[(parent + field) % FIELDS];
        let attribute = (self.choose)(attributes).replace("LIMIT", &(20 + parent).to_string());
        format!("{attribute} pub {name}: {kind},")
    }

    /// One tagged enum, whose variants have three fields each.
    fn large_enum(&self) -> String {
        let variants = (0..VARIANTS).map(|index| {
            let fields =
                (0..3).map(|field| self.field(STRUCTS + index, field).replace(" pub ", " "));
            format!("Variant{index} {{ {} }},\n", String::from_iter(fields))
        });
        let Self {
            entry_points,
            on_struct,
            on_root,
            ..
        } = self;
        let variants = String::from_iter(variants);
        format!(
            "{entry_points} {on_struct} {on_root} #[serde(tag = \"kind\")] pub enum Struct0 {{ {variants} }}"
        )
    }

    /// Builds the dependencies first, under an empty crate, so that they are not counted.
    fn cpu_seconds(&self, source: fn(&Self) -> String, profile: &str) -> Result<f64> {
        let folder = package(self.package, self.dependencies)?;
        build(&folder, "", profile)?;
        build(&folder, &source(self), profile)
    }
}

/// The smallest use of each library: its name, its dependencies, and a crate that reads one struct.
const NEWCOMERS: [[&str; 3]; 4] = [
    ["`Form`", OURS.dependencies, "
        use gpt_runtime::{Form, Root};
        #[derive(Form)] #[form(root)] pub struct Note { #[form(len = ..=80)] pub text: String, pub stars: u8 }
        pub fn read(body: &str) -> Option<Note> { Note::decode(body).ok() }
    "],
    ["`Deserialize` + `JsonSchema` + garde", THEIRS.dependencies, "
        #[derive(serde::Deserialize, schemars::JsonSchema, garde::Validate)]
        pub struct Note { #[garde(length(chars, max = 80))] pub text: String, #[garde(skip)] pub stars: u8 }
        pub fn read(body: &str) -> Option<Note> { serde_json::from_str(body).ok() }
    "],
    ["`Deserialize` alone", "serde = { version = '1', features = ['derive'] }\nserde_json = '1'", "
        #[derive(serde::Deserialize)] pub struct Note { pub text: String, pub stars: u8 }
        pub fn read(body: &str) -> Option<Note> { serde_json::from_str(body).ok() }
    "],
    ["jsony", "jsony = '0.1'", "
        #[derive(jsony::Jsony)] pub struct Note { pub text: String, pub stars: u8 }
        pub fn read(body: &str) -> Option<Note> { jsony::from_json(body).ok() }
    "],
];

/// A debug build from nothing, dependencies included.
fn first_build(dependencies: &str, source: &str) -> Result<f64> {
    fs::remove_dir_all(package("newcomer", dependencies)?)?;
    build(&package("newcomer", dependencies)?, source, "dev")
}

/// Makes a crate with the benchmark's versions of `dependencies`, and gives its folder.
fn package(name: &str, dependencies: &str) -> Result<PathBuf> {
    let folder = cargo::scratch("compile")?.join(name);
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n\
         [dependencies]\n{dependencies}\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(
        cargo::workspace().join("Cargo.lock"),
        folder.join("Cargo.lock"),
    )?;
    Ok(folder)
}

fn build(folder: &Path, source: &str, profile: &str) -> Result<f64> {
    fs::write(folder.join("src/lib.rs"), source)?;
    let mut cargo = cargo::build(folder);
    cargo
        .args(["--profile", profile])
        .env("CARGO_INCREMENTAL", "0");
    let before = children_cpu_seconds()?;
    cargo::output(&mut cargo)?;
    Ok(children_cpu_seconds()? - before)
}

fn children_cpu_seconds() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

pub fn run() -> Result<Report> {
    const PEERS: &str = NEWCOMERS[1][0];
    let mut report = Report::default();
    let mut table = Table::new(["CPU time", "`Form`", PEERS]);
    let mut compare = |name, source: fn(&Dialect) -> String, profile| {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            ours.push(OURS.cpu_seconds(source, profile)?);
            theirs.push(THEIRS.cpu_seconds(source, profile)?);
        }
        let (ours, theirs) = (median(ours), median(theirs));
        report.ratios.push(Ratio::single(
            &format!("compile time, {name}"),
            PEERS,
            ours / theirs,
        ));
        table.row(name, [ours, theirs].map(duration));
        anyhow::Ok(())
    };
    compare("100 structs, debug", Dialect::structs, "dev")?;
    compare("100 structs, release", Dialect::structs, "release")?;
    compare("500 variants, debug", Dialect::large_enum, "dev")?;

    let mut first = Table::new(["First build of one struct", "CPU time"]);
    for [name, dependencies, source] in NEWCOMERS {
        let rounds = (0..ROUNDS).map(|_| first_build(dependencies, source));
        first.row(name, [duration(median(rounds.collect::<Result<_>>()?))]);
    }
    let schemars = cargo::versions(
        &cargo::scratch("compile")?.join(THEIRS.package),
        &["schemars"],
    )?;
    report.details = vec![
        table.to_string(),
        first.to_string(),
        format!("`JsonSchema` is from {schemars}."),
    ];
    Ok(report)
}
