//! The review of a form, and its text.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use gpt_schema::consumer::{self, Outcome, Survey};

use gpt_schema::keyword::descendants;

use super::{
    BodySize, Consumer, Evidence, Exposure, ExposureKind, Path, PublishedForm, measure,
    outline::outline, path::without_level,
};

/// The greatest default of `gpt_runtime::http::Address::max_body`.
const DEFAULT_BODY_LIMIT: u128 = 64 << 20;
/// What OpenAI takes, except for its fine-tuned models.
const BOUNDS: &str =
    "minLength maxLength pattern format minimum maximum multipleOf minItems maxItems";
/// A finding that holds in many places shows this many.
const SHOWN_PATHS: usize = 4;

/// What a form allows and where it will break.
///
/// Its `Display` is a short, stable text, made for `insta::assert_snapshot!`. Descriptions are
/// left out of the outline, since they change no verdict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The form's fields and bounds, one to a line.
    pub outline: String,
    /// The size of the form as compact JSON.
    pub form_bytes: usize,
    /// How deep a body's objects and lists can nest, or `None` if there is no limit.
    pub depth: Option<usize>,
    /// The largest compact body, or `None` if there is no limit. It is 0 if no body is valid.
    pub largest_body: Option<BodySize>,
    /// Everything that is unbounded or open.
    pub exposures: Vec<Exposure>,
    /// What each provider will do with the form, failures first.
    pub findings: Vec<Finding>,
    shown: Vec<Consumer>,
    has_bounds: bool,
}

/// One thing that one provider will do with one place in a form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Who does it.
    pub consumer: Consumer,
    /// [`Verdict::Fails`] or [`Verdict::Warns`].
    pub verdict: Verdict,
    /// The field that is wrong. A definition is reported at its first use.
    pub path: Path,
    /// What will happen.
    pub effect: &'static str,
    /// The keyword or format that is wrong, if JSON Schema does not define it. `effect` names any other.
    pub unknown: Option<String>,
    /// What to do about it.
    pub fix: &'static str,
    /// How this is known.
    pub evidence: Evidence,
}

/// How a form fares with a provider, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// It is known to take and enforce all that the form uses.
    Ok,
    /// It may write bodies that the form rejects, or miss some that it accepts. Or else the form
    /// uses something that it is not known to take.
    Warns,
    /// It refuses, crashes on or drops the form.
    Fails,
}

impl Review {
    /// When the rules about providers were last checked.
    pub const RULES_DATE: &str = consumer::DATE;

    pub(super) fn of(form: &PublishedForm) -> Self {
        let depth = measure::depth(&form.graph);
        let admits_nothing = form.graph.is_empty(form.graph.root);
        let survey = Survey::of(&form.schema).measured(depth.unwrap_or(0), admits_nothing);

        let mut exposures = measure::exposures(&form.graph);
        for site in survey.sites() {
            let is_here = |it: &&super::Unknown| {
                it.pointer
                    .rsplit_once('/')
                    .is_some_and(|it| it.0 == site.pointer)
            };
            let unknown = form.unknown.iter().filter(is_here);
            let unknown = unknown.map(|it| {
                (
                    ExposureKind::Unknown,
                    format!("{it}, which a validator may skip"),
                )
            });
            let cycle = site
                .closes_cycle
                .then(|| (ExposureKind::Recursion, "recursion to any depth".to_owned()));
            exposures.extend(unknown.chain(cycle).map(|(kind, what)| Exposure {
                kind,
                path: Path::of(site),
                what,
            }));
        }

        // The branches of a union share their paths.
        let mut said = HashSet::new();
        exposures.retain(|it| said.insert((it.path.clone(), it.what.clone())));

        let mut findings = Vec::new();
        for &consumer in Consumer::ALL {
            let mut hits = survey.hits(consumer);
            let mut said = HashSet::new();
            let mut first_depths = HashMap::new();
            hits.retain(|hit| {
                let (effect, site) = ((hit.effect, hit.unknown), hit.site);
                let depth = Path::of(site).depth();
                let level = (effect, without_level(&site.pointer));
                let first = *first_depths.entry(level).or_insert(depth);
                first == depth && said.insert((effect, &site.path))
            });
            findings.extend(hits.iter().map(|hit| Finding {
                consumer,
                verdict: if hit.outcome == Outcome::Fails {
                    Verdict::Fails
                } else {
                    Verdict::Warns
                },
                path: Path::of(hit.site),
                effect: hit.effect,
                unknown: hit.unknown.map(str::to_owned),
                fix: hit.fix,
                evidence: hit.evidence,
            }));
        }

        Self {
            outline: outline(&form.graph.oracle.meaning),
            form_bytes: form.schema.to_string().len(),
            depth,
            largest_body: measure::largest_body(&form.graph),
            exposures,
            findings,
            shown: Consumer::ALL.to_vec(),
            has_bounds: descendants(&form.schema, "")
                .iter()
                .any(|it| BOUNDS.split(' ').any(|bound| it.1.get(bound).is_some())),
        }
    }

    /// The worst of a provider's findings.
    pub fn verdict(&self, consumer: Consumer) -> Verdict {
        let verdicts = self.findings_for(consumer).map(|finding| finding.verdict);
        verdicts.max().unwrap_or(Verdict::Ok)
    }

    /// Whether `consumer` takes the form, if perhaps with warnings.
    pub fn suits(&self, consumer: Consumer) -> bool {
        self.verdict(consumer) != Verdict::Fails
    }

    /// One provider's findings.
    pub fn findings_for(&self, consumer: Consumer) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |it| it.consumer == consumer)
    }

    /// Makes the text speak of these providers alone. The findings stay whole.
    #[must_use]
    pub fn only(mut self, consumers: impl IntoIterator<Item = Consumer>) -> Self {
        let chosen: Vec<_> = consumers.into_iter().collect();
        self.shown.retain(|it| chosen.contains(it));
        self
    }

    /// The part of the text about providers.
    pub(super) fn verdicts(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            for &consumer in &self.shown {
                writeln!(f, "{consumer}: {}", self.verdict(consumer))?;
                if consumer == Consumer::OpenAi && self.has_bounds && self.suits(consumer) {
                    writeln!(
                        f,
                        "  note: a fine-tuned model refuses bounds, patterns and formats (doc)"
                    )?;
                }
                let findings: Vec<_> = self.findings_for(consumer).collect();
                for group in findings.chunk_by(|a, b| (a.effect, a.fix) == (b.effect, b.fix)) {
                    let Finding {
                        verdict,
                        effect,
                        fix,
                        evidence,
                        ..
                    } = group[0];
                    writeln!(f, "  {verdict}: {effect} ({evidence})")?;
                    let paths = group.iter().take(SHOWN_PATHS).map(|it| match &it.unknown {
                        Some(name) => format!("{} ({name:?})", it.path),
                        None => it.path.to_string(),
                    });
                    write!(f, "    at: {}", paths.collect::<Vec<_>>().join(", "))?;
                    if let more @ 1.. = group.len().saturating_sub(SHOWN_PATHS) {
                        write!(f, " and {more} more")?;
                    }
                    writeln!(f, "\n    fix: {fix}")?;
                }
            }
            Ok(())
        })
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.outline)?;
        writeln!(f, "form size: {}", bytes(self.form_bytes as u128))?;
        match self.depth {
            Some(depth) => writeln!(f, "depth: {depth}")?,
            None => writeln!(f, "depth: unbounded")?,
        }
        match self.largest_body {
            None => writeln!(f, "largest body: unbounded")?,
            Some(BodySize { plain: 0, .. }) => {
                writeln!(f, "largest body: none, as no body is valid")?
            }
            Some(BodySize { plain, escaped }) => {
                write!(f, "largest body: {}", bytes(plain))?;
                if escaped > plain {
                    write!(f, ", or {} with escapes", bytes(escaped))?;
                }
                if escaped > DEFAULT_BODY_LIMIT {
                    write!(f, ", which passes the default body limit of 64 MiB")?;
                }
                writeln!(f)?;
            }
        }
        writeln!(
            f,
            "unbounded or open:{}",
            if self.exposures.is_empty() {
                " nothing"
            } else {
                ""
            }
        )?;
        for Exposure { path, what, .. } in &self.exposures {
            writeln!(f, "  {path}: {what}")?;
        }
        write!(f, "\n{}", self.verdicts())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Warns => "warns",
            Self::Fails => "fails",
        })
    }
}

fn bytes(count: u128) -> String {
    if count < 1000 {
        return format!("{count} bytes");
    }
    let mut scaled = count as f64;
    for unit in ["kB", "MB", "GB", "TB"] {
        scaled /= 1000.0;
        if scaled < 999.95 {
            return format!("{scaled:.1} {unit}");
        }
    }
    format!("over 10^{} bytes", count.ilog10())
}
