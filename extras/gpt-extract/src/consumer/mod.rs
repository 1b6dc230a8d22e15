//! The form as one provider takes it, and the way back from what the model then writes.
//!
//! The providers' table says which shapes will not do. `reshape` replaces those, which gives the
//! exact form of what the model writes. Only the text that is sent is then loosened.

mod back;
mod members;
mod paths;
mod reshape;
mod there;
mod unions;

pub use gpt_schema::consumer::Consumer;
use gpt_schema::consumer::{self as table, Outcome, Survey};
use serde_json::Value;

use self::reshape::{Reshaped, Reshaping, Undo};
use self::there::{Branch, There};
use crate::explain;
use crate::json::Json;
use crate::mend::{self, Mode};
use crate::{Error, Extractor, Faults};
use gpt_form::Route;
use gpt_form::{Form, Id};

impl<T> Extractor<T> {
    /// Makes [`schema`](Self::schema) one that `consumer` takes, and reads replies in that shape.
    ///
    /// What the provider lacks is reshaped: a field that may be absent becomes one that may be
    /// `null`, a map a list of pairs, a tuple an object, and a root that is no object is wrapped.
    /// Bounds go into descriptions, so that a value past one is an error and is not
    /// [cut to fit](Self::cut_to_fit). Errors are placed in the text as the model wrote it.
    ///
    /// A form can pass one of the provider's size limits, which [`fits`](Self::fits) tells.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// # use gpt_extract::{Consumer, Extractor};
    /// #[derive(gpt_runtime::Form)]
    /// #[form(root)]
    /// struct Stock(#[form(items = ..=9, keys(len = 1..=20))] BTreeMap<String, u8>);
    ///
    /// let stock = Extractor::<Stock>::new().consumer(Consumer::OpenAi);
    /// let reply = r#"{"value": [{"key": "pears", "value": 3}]}"#;
    /// assert_eq!(stock.repair(reply)?.value.0["pears"], 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    #[doc = include_str!("shapes.md")]
    #[must_use]
    pub fn consumer(self, consumer: Consumer) -> Self {
        Self {
            prepared: self.prepared.for_consumer(consumer),
            ..self
        }
    }

    /// Makes sure that the [`consumer`](Self::consumer), if there is one, takes the schema.
    ///
    /// # Errors
    ///
    /// With the size limit that the form passes, such as OpenAI's 1,000 enum values.
    pub fn fits(&self) -> Result<(), Error> {
        self.prepared.view().map_or(Ok(()), |it| it.fits.clone())
    }

    /// What the model would write for `body`, which is in the type's own shape. It suits an example
    /// in a prompt, or a recorded reply in a test.
    ///
    /// # Errors
    ///
    /// With the errors of `body`, if the form does not admit it.
    pub fn example(&self, body: &str) -> Result<String, Faults> {
        let form = &self.prepared.form;
        explain::judge(form, body.as_bytes())
            .map_err(|first| mend::faults(form, body.as_bytes(), first))?;
        let Some(view) = self.prepared.view() else {
            return Ok(body.to_owned());
        };
        let mut inspector = mend::Inspector::new(form, Mode::List);
        let json = self.prepared.tree(body)?;
        Ok(view
            .there(&form.form, &json, &mut |id, json| {
                inspector.branch(id, json)
            })
            .to_string())
    }
}

/// A form as one provider takes it, and the way back from its answers.
pub(crate) struct View {
    pub consumer: Consumer,
    reshaped: Reshaped,
    /// With every bound that the provider takes. It may admit more than [`Self::written`].
    pub schema: String,
    /// Whether the provider takes that schema.
    fits: Result<(), Error>,
}

impl View {
    pub fn new(form: &Form, consumer: Consumer) -> Self {
        let mut plan = Reshaping::new(consumer);
        // One change can call for another: a map at the root becomes a list, which needs wrapping.
        loop {
            let reshaped = plan.apply(form);
            let text = reshaped.written.to_string();
            let Ok(exact) = serde_json::from_str::<Value>(&text) else {
                let reason = format!("the form nests too deeply to be fitted to {consumer}");
                return Self {
                    consumer,
                    reshaped,
                    schema: text,
                    fits: Err(Error::at("", reason)),
                };
            };
            let survey = Survey::of(&exact);
            let wanted = survey
                .hits(consumer)
                .into_iter()
                .filter_map(|hit| hit.reshape);
            if !plan.extend(wanted, &reshaped) {
                let loose = table::view(&exact, consumer);
                return Self {
                    consumer,
                    reshaped,
                    fits: first_failure(&loose, consumer),
                    schema: if loose == exact {
                        text
                    } else {
                        loose.to_string()
                    },
                };
            }
        }
    }
}

pub(crate) fn first_failure(schema: &Value, consumer: Consumer) -> Result<(), Error> {
    let survey = Survey::of(schema);
    match survey
        .hits(consumer)
        .iter()
        .find(|hit| hit.outcome == Outcome::Fails)
    {
        None => Ok(()),
        Some(hit) => Err(Error::at(
            &hit.site.path,
            format!("{consumer} {}; {}", hit.effect, hit.fix),
        )),
    }
}

/// `schema` with room past its bounds, for `consumer` or else for any.
pub(crate) fn with_room(schema: &str, consumer: Option<Consumer>) -> Result<String, Error> {
    let mut schema: Value =
        serde_json::from_str(schema).map_err(|_| Error::at("", "the form nests too deeply"))?;
    table::let_overruns_show(&mut schema, consumer.as_slice());
    Ok(schema.to_string())
}

impl View {
    /// Just what the model may write. Errors, repair and streams judge by this.
    pub fn written(&self) -> &Form {
        &self.reshaped.written
    }

    /// What the model would write for `json`, which `form` admits.
    fn there(&self, form: &Form, json: &Json, branch: &mut Branch<'_>) -> Json {
        let reshaped = &self.reshaped;
        There {
            form,
            reshaped,
            branch,
        }
        .root(json)
    }

    /// The form's own JSON for `json`, which is a valid value of `node` in [`Self::written`], or the
    /// start of one. A start may be too short to tell. Each value keeps its place.
    pub fn back(&self, node: Id, json: &Json) -> Option<Json> {
        self.reshaped.back(node, json)
    }

    /// Whether [`Self::back`] ever changes a value.
    pub fn reshapes(&self) -> bool {
        !matches!(self.reshaped.undo[self.written().root.0], Undo::Nothing)
    }

    /// Where the form's lists at the end of `route` are written, as paths.
    pub fn lists(&self, route: &Route) -> Vec<String> {
        self.reshaped.lists(route)
    }
}
