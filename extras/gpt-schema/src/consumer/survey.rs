//! Holds a form to both tables.

use std::ops::Deref;

use serde_json::Value;

use super::{
    Consumer, Evidence, Outcome, Reshape,
    known::Feature,
    rules::{self, Mend, RULES},
    site::{self, Reach, Site, Totals},
};
use crate::keyword::{self, entries};

/// A form's schemas, and what consumers count over them all.
pub struct Survey<'a> {
    sites: Vec<Site<'a>>,
    totals: Totals,
}

/// Something that a consumer will do with one schema in a form.
pub struct Hit<'a> {
    /// The schema.
    pub site: &'a Site<'a>,
    /// How bad it is.
    pub outcome: Outcome,
    /// How it is known.
    pub evidence: Evidence,
    /// What will happen.
    pub effect: &'static str,
    /// What to do about it.
    pub fix: &'static str,
    /// The change to the body's shape that avoids it.
    pub reshape: Option<Reshape>,
    /// The keyword or format at fault, if it is one that `effect` cannot name.
    pub unknown: Option<&'a str>,
    /// The keyword at fault, unless it is the schema as a whole.
    pub(super) keyword: Option<&'a str>,
    pub(super) mend: Mend,
}

/// What a rule is asked about.
pub struct Case<'a> {
    site: &'a Site<'a>,
    pub all: &'a Totals,
    pub keyword: &'a str,
    /// The keyword's value.
    pub value: &'a Value,
}

impl<'a> Deref for Case<'a> {
    type Target = Site<'a>;

    fn deref(&self) -> &Site<'a> {
        self.site
    }
}

impl<'a> Survey<'a> {
    /// Surveys `form`.
    pub fn of(form: &'a Value) -> Self {
        let sites = site::sites(form);
        let totals = Totals::of(form, &sites);
        Self { sites, totals }
    }

    /// Adds what takes an analysis of the form: how deep its bodies nest, and that there are none.
    pub fn measured(mut self, depth: usize, admits_nothing: bool) -> Self {
        (self.totals.depth, self.totals.admits_nothing) = (depth, admits_nothing);
        self
    }

    /// Each schema in the form.
    pub fn sites(&self) -> &[Site<'a>] {
        &self.sites
    }

    /// All that `consumer` will do wrong, or is not known to do right. Like hits stand together.
    pub fn hits(&self, consumer: Consumer) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        for site in &self.sites {
            let first = hits.len();
            self.apply_rules(consumer, site, &mut hits);
            if site.reach <= Reach::of(consumer) {
                apply_lists(consumer, site, first, &mut hits);
            }
        }
        let mut effects: Vec<_> = RULES.iter().map(|rule| rule.effect).collect();
        hits.sort_by_cached_key(|hit| {
            let rank = effects.iter().position(|it| *it == hit.effect);
            let rank = rank.unwrap_or_else(|| {
                effects.push(hit.effect);
                effects.len() - 1
            });
            (hit.outcome != Outcome::Fails, rank, hit.fix)
        });
        hits
    }

    fn apply_rules<'s>(&'s self, consumer: Consumer, site: &'s Site<'s>, hits: &mut Vec<Hit<'s>>) {
        for rule in RULES {
            let Some(&(_, outcome, evidence)) = rule.who.iter().find(|it| it.0 == consumer) else {
                continue;
            };
            if site.reach > Reach::of(consumer) && !rule.even_unread {
                continue;
            }
            let named = entries(site.schema).filter(|it| rule.keywords.contains(&it.0));
            let whole = rule.keywords.is_empty().then_some(("", site.schema));
            for (keyword, value) in named.chain(whole) {
                let all = &self.totals;
                if (rule.when)(&Case {
                    site,
                    all,
                    keyword,
                    value,
                }) {
                    hits.push(Hit {
                        site,
                        outcome,
                        evidence,
                        effect: rule.effect,
                        fix: rule.fix,
                        reshape: rule.reshape,
                        unknown: None,
                        keyword: whole.is_none().then_some(keyword),
                        mend: rule.mend,
                    });
                }
            }
        }
    }
}

/// Adds what the lists say of the site's keywords, unless a hit from `first` on says as much.
fn apply_lists<'s>(consumer: Consumer, site: &'s Site<'s>, first: usize, hits: &mut Vec<Hit<'s>>) {
    let by_rules = first..hits.len();
    for (keyword, value) in entries(site.schema) {
        let mut features = vec![Feature::keyword(keyword)];
        if features[0].treatment(consumer).0.outcome().is_none() {
            match (keyword, value.as_str()) {
                ("format", Some(name)) if site.may_be("string") => {
                    features.push(Feature::format(name))
                }
                ("format", _) => features.push(Feature::TypeFormat),
                ("pattern", _) => {
                    features.extend(site.spelling.syntax.iter().copied().map(Feature::Pattern));
                }
                _ => {}
            }
        }
        for feature in features {
            let (treatment, evidence) = feature.treatment(consumer);
            let Some(outcome) = treatment.outcome() else {
                continue;
            };
            let is_said = |hit: &Hit<'_>| hit.keyword == Some(keyword) && hit.outcome >= outcome;
            let is_idle = outcome == Outcome::Warns && keyword::is_idle(keyword, value);
            if !is_idle && !hits[by_rules.clone()].iter().any(is_said) {
                hits.push(Hit {
                    site,
                    outcome,
                    evidence,
                    effect: feature.effect(treatment),
                    fix: rules::fix_for(feature, outcome),
                    reshape: None,
                    unknown: match feature {
                        Feature::Keyword(None) => Some(keyword),
                        Feature::Format(None) => value.as_str(),
                        _ => None,
                    },
                    keyword: Some(keyword),
                    mend: Mend::Describe,
                });
            }
        }
    }
}
