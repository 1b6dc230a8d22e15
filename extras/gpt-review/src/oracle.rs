//! Verdicts, all of them from the `jsonschema` crate: the analysis proposes values, and this
//! independent validator decides.
//!
//! That crate explains a failed union by the errors of all its branches, whose number multiplies with
//! each level. So here a union is a keyword of our own, which remembers its verdicts and says only that
//! it failed. [`Oracle::check`] then follows the one branch that was meant.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::sync::{Arc, LazyLock, OnceLock, Weak};

use gpt_schema::dialect::rewrite;
use gpt_schema::judge::options;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, Keyword, Registry, ValidationError, ValidationOptions, Validator};
use serde_json::{Map, Value, json};

use super::Error;
use super::digits::Written;
use super::keyword::{elements, listed, reference};
use super::meant::{Meant, if_short, meant};
use super::path::child;
use gpt_form::decimal::Decimal;

const BASE: &str = "urn:gpt:form";
/// Our own keywords: a schema's pointer, and the mark of one that judges a number by its digits.
const PLACE: &str = "gpt:place";
const DIGITS: &str = "gpt:digits";

thread_local! {
    /// A keyword is given a value and nothing else, so what is known of the body has to wait here.
    static BODY: RefCell<Body> = RefCell::default();
}

/// What is known of the values in the body that is being judged, by their addresses.
#[derive(Default)]
struct Body {
    verdicts: HashMap<(*const Branches, *const Value), bool>,
    digits: HashMap<*const Value, Decimal>,
}

/// Runs `judge`, during which the body stays where it is.
fn judging<T>(digits: HashMap<*const Value, Decimal>, judge: impl FnOnce() -> T) -> T {
    BODY.set(Body {
        digits,
        ..Body::default()
    });
    let verdict = judge();
    BODY.take();
    verdict
}

pub struct Oracle {
    /// In the words of draft 2020-12.
    pub meaning: Value,
    whole: PartValidator,
    shared: Arc<Shared>,
}

/// The validator of a part of a form.
pub struct PartValidator(Validator);

impl PartValidator {
    pub fn accepts(&self, value: &Value) -> bool {
        judging(HashMap::new(), || self.0.is_valid(value))
    }
}

struct Shared {
    options: ValidationOptions<'static>,
    registry: Registry<'static>,
    /// By the pointer of their keyword.
    unions: HashMap<String, Arc<Branches>>,
}

/// Each branch's pointer, and its validator once that has been asked for.
type Branches = Vec<(String, OnceLock<Option<Validator>>)>;

impl Oracle {
    pub fn new(meaning: &Value) -> Result<Self, Error> {
        let invalid = |error: ValidationError<'_>| {
            let message = format!("not valid JSON Schema 2020-12: {}", brief(&error));
            Error::at(error.instance_path().as_str(), message)
        };
        let mut schema = meaning.clone();
        schema
            .as_object_mut()
            .map(|root| root.shift_remove("$schema"));
        let unions = mark(&mut schema);
        // Branches are built when they are first needed, which is too late to refuse one.
        let options = options();
        options.build(&schema).map_err(invalid)?;
        let registry = Registry::new()
            .draft(Draft::Draft202012)
            .retriever(Offline)
            .add(BASE, schema)
            .and_then(|registry| registry.prepare())
            .map_err(|error| Error::at("", error))?;
        let shared = Arc::new_cyclic(|shared| Shared {
            options: with_own_keywords(options, shared),
            registry,
            unions,
        });
        let whole = PartValidator(shared.build(&[String::new()]).map_err(invalid)?);
        Ok(Self {
            meaning: meaning.clone(),
            whole,
            shared,
        })
    }

    pub fn accepts(&self, body: &Value) -> bool {
        self.whole.accepts(body)
    }

    /// `given` is the form as it was written, with the hints that have no meaning.
    pub fn check_written(&self, body: &Written, given: &Value) -> Result<(), Error> {
        judging(body.digits(), || self.explain(&body.value, given))
    }

    pub fn check(&self, body: &Value, given: &Value) -> Result<(), Error> {
        judging(HashMap::new(), || self.explain(body, given))
    }

    /// A validator for the values that all the schemas at `pointers` accept.
    pub fn part(&self, pointers: &[String]) -> Option<PartValidator> {
        self.shared.build(pointers).ok().map(PartValidator)
    }

    /// Follows each failed union into the branch that was meant, since "no branch fits" helps nobody.
    fn explain(&self, mut value: &Value, given: &Value) -> Result<(), Error> {
        let (mut validator, mut pointer) = (&self.whole.0, String::new());
        let mut entered = HashSet::new();
        loop {
            let Err(error) = validator.validate(value) else {
                return Ok(());
            };
            let path = error.instance_path().as_str();
            pointer += path;
            value = value.pointer(path).unwrap_or(value);
            let as_it_is = || Error::at(&pointer, brief(&error));
            // A union can be a branch of itself.
            let union = self
                .union_of(&error)
                .filter(|(union, _)| entered.insert((*union, std::ptr::from_ref(value))));
            let (union, branches) = union.ok_or_else(as_it_is)?;
            let fits = |branch| {
                self.shared
                    .branch(branch)
                    .is_some_and(|it| it.is_valid(value))
            };
            let mut fitting = (0..branches.len()).filter(|&index| fits(&branches[index]));
            match (fitting.next(), fitting.next()) {
                (None, _) => {}
                (Some(one), Some(other)) if union.ends_with("oneOf") => {
                    let why = format!(
                        "the value fits branches {one} and {other} of a 'oneOf', and may fit only one"
                    );
                    return Err(Error::at(&pointer, why));
                }
                _ => return Err(as_it_is()),
            }
            let likely = match meant(&self.meaning, given, union, value) {
                Meant::Among(likely) => likely,
                Meant::Unlisted(None, why) => return Err(Error::at(&pointer, why)),
                Meant::Unlisted(Some(tag), why) => {
                    return Err(Error::at(&child(&pointer, tag), why));
                }
            };
            let likely = likely
                .iter()
                .filter_map(|&it| self.shared.branch(&branches[it]));
            let nearest = likely.min_by_key(|it| it.iter_errors(value).count());
            validator = nearest.ok_or_else(as_it_is)?;
        }
    }

    /// The union that `error` is about, by its pointer.
    fn union_of(&self, error: &ValidationError<'_>) -> Option<(&str, &Branches)> {
        let Kind::Custom { message, .. } = error.kind() else {
            return None;
        };
        let (pointer, branches) = self.shared.unions.get_key_value(message)?;
        Some((pointer, branches))
    }
}

impl Shared {
    fn build(&self, pointers: &[String]) -> Result<Validator, ValidationError<'static>> {
        let references = pointers
            .iter()
            .map(|pointer| json!({ "$ref": format!("{BASE}{}", reference(pointer)) }));
        let schema = json!({ "allOf": references.collect::<Vec<_>>() });
        self.options
            .clone()
            .with_registry(&self.registry)
            .build(&schema)
    }

    fn branch<'a>(
        &self,
        (pointer, built): &'a (String, OnceLock<Option<Validator>>),
    ) -> Option<&'a Validator> {
        built
            .get_or_init(|| self.build(std::slice::from_ref(pointer)).ok())
            .as_ref()
    }
}

/// Adds our own keywords to a schema, and lists its unions.
fn mark(schema: &mut Value) -> HashMap<String, Arc<Branches>> {
    let mut unions = HashMap::new();
    let Ok(()) = rewrite::<Infallible>(schema, "", &mut |schema, pointer| {
        for keyword in ["anyOf", "oneOf"] {
            if let Some(branches) = schema[keyword].as_array() {
                let at = format!("{pointer}/{keyword}");
                let branches =
                    (0..branches.len()).map(|it| (format!("{at}/{it}"), OnceLock::new()));
                unions.insert(at.clone(), Arc::new(branches.collect()));
                schema[PLACE] = pointer.into();
            }
        }
        let has_type =
            |name: &str| schema["type"] == name || elements(&schema["type"]).contains(&name.into());
        let listed = listed(schema).unwrap_or_default();
        let lists_integers =
            !listed.iter().any(Value::is_f64) && listed.iter().any(Value::is_number);
        let whole =
            (has_type("integer") && !has_type("number") || lists_integers).then_some(json!(1));
        let factors = Vec::from_iter(whole.into_iter().chain(schema.get("multipleOf").cloned()));
        if !factors.is_empty() {
            schema[DIGITS] = factors.into();
        }
        Ok(())
    });
    unions
}

fn with_own_keywords(
    options: ValidationOptions<'static>,
    shared: &Weak<Shared>,
) -> ValidationOptions<'static> {
    let options = options.with_keyword(DIGITS, |_, factors, _| {
        Ok(Box::new(Factors(factors.clone())))
    });
    ["anyOf", "oneOf"]
        .into_iter()
        .fold(options, |options, keyword| {
            let shared = shared.clone();
            options.with_keyword(keyword, move |schema: &Map<String, Value>, _, _| {
                let place = schema
                    .get(PLACE)
                    .and_then(Value::as_str)
                    .unwrap_or_default();
                let (shared, pointer) = (shared.clone(), format!("{place}/{keyword}"));
                Ok(Box::new(Union { shared, pointer }))
            })
        })
}

struct Union {
    shared: Weak<Shared>,
    pointer: String,
}

impl<'i> Keyword<'i> for Union {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        let error = || ValidationError::custom(&self.pointer);
        self.is_valid(value).then_some(()).ok_or_else(error)
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        let Some(shared) = self.shared.upgrade() else {
            return false;
        };
        let Some(branches) = shared.unions.get(&self.pointer) else {
            return false;
        };
        let key = (Arc::as_ptr(branches), std::ptr::from_ref(value));
        // A union that comes back to itself, on the same value, finds that it has failed.
        let known = BODY.with_borrow_mut(|body| {
            let known = body.verdicts.get(&key).copied();
            body.verdicts.entry(key).or_insert(false);
            known
        });
        if let Some(verdict) = known {
            return verdict;
        }
        let mut passing = branches
            .iter()
            .filter(|it| shared.branch(it).is_some_and(|it| it.is_valid(value)));
        let verdict = passing.next().is_some()
            && (self.pointer.ends_with("anyOf") || passing.next().is_none());
        // The name of a member is judged as a string that has no lasting address.
        BODY.with_borrow_mut(|body| match value.is_string() {
            true => body.verdicts.remove(&key),
            false => body.verdicts.insert(key, verdict),
        });
        verdict
    }
}

/// What a number must be a multiple of, where an `f64` has rounded its digits.
struct Factors(Value);

impl Factors {
    fn missed(&self, value: &Value) -> Option<&Value> {
        BODY.with_borrow(|body| {
            let digits = body.digits.get(&std::ptr::from_ref(value))?;
            elements(&self.0).iter().find(|it| {
                !Some(Decimal::new(&it.to_string()))
                    .is_some_and(|it| it.is_factor() && digits.is_multiple_of(&it))
            })
        })
    }
}

impl<'i> Keyword<'i> for Factors {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        match self.missed(value) {
            None => Ok(()),
            Some(factor) if factor == 1 => Err(ValidationError::custom("is not whole")),
            Some(factor) => Err(ValidationError::custom(format!(
                "is not a multiple of {factor}"
            ))),
        }
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        self.missed(value).is_none()
    }
}

pub fn has_format(name: &str) -> bool {
    static OPTIONS: LazyLock<ValidationOptions> = LazyLock::new(options);
    OPTIONS.is_known_format(Draft::Draft202012, name)
}

/// Another crate in the build may have turned on the features with which `jsonschema` fetches.
struct Offline;

impl jsonschema::Retrieve for Offline {
    fn retrieve(
        &self,
        uri: &jsonschema::Uri<String>,
    ) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        Err(format!("{uri} is outside the form, and nothing is fetched").into())
    }
}

/// The message, with the value left out unless it is short.
fn brief(error: &ValidationError<'_>) -> String {
    let value = if_short(error.instance());
    let shown = value.as_deref().unwrap_or("the value");
    match error.kind() {
        Kind::Custom { keyword, message } => match keyword.as_str() {
            "anyOf" | "oneOf" => format!(
                "{shown} is not valid under any of the schemas listed in the '{keyword}' keyword"
            ),
            "pattern" => format!("{shown} {message}"),
            DIGITS => format!("the number {message}"),
            _ => message.clone(),
        },
        _ if value.is_some() => error.to_string(),
        _ => error.masked_with(shown).to_string(),
    }
}
