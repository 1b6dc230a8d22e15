//! A form with its choices, and perhaps a consumer's view of it. Clones of an extractor share one.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use gpt_runtime::Rule;

use crate::consumer::{View, with_room};
use crate::json::{Json, MAX_DEPTH};
use crate::problem::Problem;
use crate::{Consumer, Error, Fault};
use gpt_form::machine::Machine;
use gpt_form::plan::Plan;
use gpt_form::{Form, Id};

pub(crate) struct Prepared {
    pub form: Arc<Plan>,
    schema: Cow<'static, str>,
    view: Option<View>,
    /// What the model writes: the view, or else the form.
    pub written: Arc<Plan>,
    roomy: OnceLock<Result<String, Error>>,
    wide: OnceLock<Plan>,
    outline: OnceLock<String>,
    admits_its_schema: OnceLock<bool>,
    shape: OnceLock<Arc<Plan>>,
    /// The same form for each consumer that has been asked for.
    others: [OnceLock<Arc<Prepared>>; Consumer::ALL.len()],
}

impl Prepared {
    /// `schema` is the text of `form`.
    pub fn of(form: Form, schema: Cow<'static, str>) -> Result<Arc<Self>, Error> {
        Ok(Self::new(Arc::new(Plan::new(form)?), schema, None))
    }

    fn new(form: Arc<Plan>, schema: Cow<'static, str>, consumer: Option<Consumer>) -> Arc<Self> {
        let view = consumer.map(|it| View::new(&form.form, it));
        let written = match &view {
            Some(view) => Arc::new(
                Plan::new(view.written().clone()).expect("it has only the form's patterns"),
            ),
            None => Arc::clone(&form),
        };
        Arc::new(Self {
            form,
            schema,
            view,
            written,
            roomy: OnceLock::new(),
            wide: OnceLock::new(),
            outline: OnceLock::new(),
            admits_its_schema: OnceLock::new(),
            shape: OnceLock::new(),
            others: Default::default(),
        })
    }

    /// Another form, for the same consumer.
    pub fn with_form(&self, form: Form) -> Result<Arc<Self>, Error> {
        let schema = form.to_string().into();
        Ok(Self::new(
            Arc::new(Plan::new(form)?),
            schema,
            self.consumer(),
        ))
    }

    /// What the model is told of the value that is due.
    pub fn outline(&self) -> &str {
        (self.outline).get_or_init(|| crate::outline::outline(&self.written.form))
    }

    /// What the model could write if there were no bounds.
    pub fn shape(&self) -> Arc<Plan> {
        Arc::clone(
            self.shape
                .get_or_init(|| crate::guide::shape(&self.written).into()),
        )
    }

    pub fn for_consumer(&self, consumer: Consumer) -> Arc<Self> {
        let index = Consumer::ALL.iter().position(|it| *it == consumer);
        let other = &self.others[index.expect("it is one of all")];
        let make = || Self::new(Arc::clone(&self.form), self.schema.clone(), Some(consumer));
        Arc::clone(other.get_or_init(make))
    }

    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    pub fn reshapes(&self) -> bool {
        self.view().is_some_and(View::reshapes)
    }

    /// Whether a copy of a schema that the model may have seen could pass for a value.
    pub fn admits_its_schema(&self) -> bool {
        let admits = |it: &&str| Machine::admits(&self.written, self.written.root, it.as_bytes());
        *self
            .admits_its_schema
            .get_or_init(|| self.schemas().iter().any(admits))
    }

    pub fn consumer(&self) -> Option<Consumer> {
        self.view().map(|it| it.consumer)
    }

    /// The schema of what the model writes, with its bounds as keywords.
    pub fn tight_schema(&self) -> &str {
        self.view().map_or(&self.schema, |it| &it.schema)
    }

    /// The same, with room past its bounds.
    pub fn roomy_schema(&self) -> Result<&str, &Error> {
        let make = || with_room(self.tight_schema(), self.consumer());
        self.roomy.get_or_init(make).as_deref()
    }

    /// The schemas that a model may have seen.
    pub fn schemas(&self) -> Vec<&str> {
        [self.tight_schema()]
            .into_iter()
            .chain(self.roomy_schema())
            .collect()
    }

    /// What the model may write without running away.
    pub fn wide(&self) -> &Plan {
        let make =
            || Plan::new(crate::widen::widened(&self.written.form)).expect("it has no pattern");
        self.wide.get_or_init(make)
    }

    /// Valid text as a tree, unless it nests too deeply for a view.
    pub fn tree(&self, text: &str) -> Result<Json, Fault> {
        let too_deep = Problem::Rule(Rule::Depth { limit: MAX_DEPTH });
        Json::strict(text, MAX_DEPTH).ok_or_else(|| too_deep.fault(&self.written, 0, String::new()))
    }

    /// Builds the value of `body`, which the written form's `node` admits.
    pub fn value<V>(
        &self,
        node: Id,
        body: &[u8],
        build: impl FnOnce(&[u8]) -> Result<V, Fault>,
    ) -> Result<V, Fault> {
        if !self.reshapes() {
            return build(body);
        }
        let text = String::from_utf8_lossy(body);
        let (json, trees) = self.own_json(node, &text)?;
        build(json.as_bytes()).map_err(|fault| match trees {
            Some([written, own]) => {
                let offset = own.follow(fault.pointer()).at;
                fault.moved(offset, written.pointer_to(offset))
            }
            None => fault,
        })
    }

    /// The form's own JSON for valid `text`. Under a view, also the trees before and after.
    pub fn own_json<'a>(
        &self,
        node: Id,
        text: &'a str,
    ) -> Result<(Cow<'a, str>, Option<[Json; 2]>), Fault> {
        let Some(view) = self.view().filter(|it| it.reshapes()) else {
            return Ok((text.into(), None));
        };
        let written = self.tree(text)?;
        let own = view
            .back(node, &written)
            .expect("a whole value can be undone");
        Ok((own.to_string().into(), Some([written, own])))
    }
}
