//! The one entry point: a form, and the ways from text to its value.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display, Formatter};
use std::sync::Arc;

use gpt_runtime::{DecodeOwned, Rejection, Root, Rule};

use crate::json::Json;
use crate::matcher::Matcher;
use crate::model::{Id, Model};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::survey::{self, MAX_DEPTH, Mended, Mode};
use crate::view::View;
use crate::{Change, Choice, Error, Fault, Faults, Stream, choices};

/// Gets a `T` out of a model's text, or says all that is wrong with it.
///
/// It is cheap to clone, and can be shared between threads.
///
/// ```
/// use gpt_extract::Extractor;
/// use gpt_runtime::Form;
///
/// #[derive(Form)]
/// #[form(root)]
/// struct Trip {
///     #[form(len = 1..=40)]
///     city: String,
///     #[form(range = 1..=30)]
///     nights: u8,
/// }
///
/// let trips = Extractor::<Trip>::new();
/// assert_eq!(trips.faults(r#"{"city": "", "nights": 90}"#).len(), 2);
/// assert_eq!(trips.repair("Sure! {city: 'Oslo', nights: '3',}")?.value.nights, 3);
/// # Ok::<(), gpt_extract::Faults>(())
/// ```
pub struct Extractor<T> {
    pub(crate) judge: Arc<Judge>,
    /// Makes the value of JSON that the matcher has accepted.
    pub(crate) build: fn(&[u8]) -> Result<T, Rejection>,
    /// Whether `build` alone refuses all that the matcher does.
    self_sufficient: bool,
    mode: Mode,
    pub(crate) max_size: usize,
    pub(crate) max_run: usize,
}

type MakeView = dyn Fn(&Model) -> Box<dyn View> + Send + Sync;

/// A form with its choices, and perhaps a view of it.
pub(crate) struct Judge {
    pub form: Arc<Plan>,
    schema: Cow<'static, str>,
    view: Option<(Arc<MakeView>, Box<dyn View>)>,
    /// What the model writes: the view, or else the form.
    pub written: Arc<Plan>,
}

/// The value of a form that is known only as text: strict JSON that the form admits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body(String);

/// What [`Extractor::repair`] made of a text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repaired<T> {
    /// The value.
    pub value: T,
    /// The strict JSON that it was decoded from. A valid body is unchanged, unless it was reshaped.
    pub json: String,
    /// What was mended, in the order of the text. It is empty for a valid body.
    pub changes: Vec<Change>,
}

impl<T: Root + DecodeOwned> Extractor<T> {
    /// An extractor for a derived root. It reads the form, so make it once and keep it.
    #[must_use]
    pub fn new() -> Self {
        let plan = Model::read(T::SCHEMA, usize::MAX).and_then(Plan::new);
        let plan = plan.expect("a derived form is in the dialect");
        Self {
            self_sufficient: true,
            ..Self::with(plan, T::SCHEMA.into(), |body| T::decode(body))
        }
    }
}

impl<T: Root + DecodeOwned> Default for Extractor<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl Extractor<Body> {
    /// An extractor for a form that is known only as text, such as one fetched from an address.
    ///
    /// # Errors
    ///
    /// If `form` is not in the dialect that roots publish, though bounds may be left out. Also if it
    /// is larger than 4 MiB, or nests more than 512 times.
    pub fn from_form(form: &str) -> Result<Self, Error> {
        if form.len() > 4 << 20 {
            return Err(Error::at("", "the form is larger than 4 MiB"));
        }
        let plan = Plan::new(Model::read(form, 512)?)?;
        let build = |body: &[u8]| Ok(Body(String::from_utf8_lossy(body).into_owned()));
        Ok(Self::with(plan, form.to_owned().into(), build))
    }
}

impl<T> Extractor<T> {
    fn with(
        plan: Plan,
        schema: Cow<'static, str>,
        build: fn(&[u8]) -> Result<T, Rejection>,
    ) -> Self {
        let form = Arc::new(plan);
        let written = Arc::clone(&form);
        Self {
            judge: Arc::new(Judge {
                form,
                schema,
                view: None,
                written,
            }),
            build,
            self_sufficient: false,
            mode: Mode::Mend,
            max_size: 4 << 20,
            max_run: 4096,
        }
    }

    /// Allows only `values` at `path`, in the schema and in every verdict.
    ///
    /// `path` is a JSON Pointer to a string or an integer, in which `*` is any item of a list or value
    /// of a map. Where `null` was allowed, it still is.
    ///
    /// # Errors
    ///
    /// If the form has no such place, if there are no values, or if the form does not admit one of them there.
    /// Also if the values pass a size limit of the [`consumer`](Self::consumer).
    pub fn choices(
        self,
        path: &str,
        values: impl IntoIterator<Item: Into<Choice>>,
    ) -> Result<Self, Error> {
        let values = values.into_iter().map(Into::into).collect();
        let model = choices::narrow(&self.judge.form, path, values)?;
        let schema = model.to_string().into();
        let make = self.judge.view.as_ref().map(|(make, _)| Arc::clone(make));
        let narrowed = self.judged_by(Arc::new(Plan::new(model)?), schema, make);
        narrowed.fits().map(|()| narrowed)
    }

    /// Sends and reads the view that `make` gives of the form, now and after any later choices.
    pub(crate) fn viewed(
        self,
        make: impl Fn(&Model) -> Box<dyn View> + Send + Sync + 'static,
    ) -> Self {
        let (form, schema) = (Arc::clone(&self.judge.form), self.judge.schema.clone());
        self.judged_by(form, schema, Some(Arc::new(make)))
    }

    fn judged_by(
        self,
        form: Arc<Plan>,
        schema: Cow<'static, str>,
        make: Option<Arc<MakeView>>,
    ) -> Self {
        let view = make.map(|make| (Arc::clone(&make), make(&form.model)));
        let written = match &view {
            Some((_, view)) => Arc::new(
                Plan::new(view.written().clone()).expect("it has only the form's patterns"),
            ),
            None => Arc::clone(&form),
        };
        Self {
            judge: Arc::new(Judge {
                form,
                schema,
                view,
                written,
            }),
            self_sufficient: false,
            ..self
        }
    }

    /// Lets [`repair`](Self::repair) drop members that the form does not have.
    #[must_use]
    pub fn drop_unknown(self) -> Self {
        Self {
            mode: Mode::Drop,
            ..self
        }
    }

    /// Sets the size past which an invalid text is not searched for more faults or repaired, and
    /// the most that a stream skips before its value. The default is 4 MiB.
    ///
    /// A valid body may be as large as its form allows.
    #[must_use]
    pub fn max_size(self, bytes: usize) -> Self {
        Self {
            max_size: bytes,
            ..self
        }
    }

    /// Sets the longest run of whitespace, and the longest number, that a stream takes. No form bounds
    /// these, and a model can write them for ever. The default is 4,096 bytes.
    #[must_use]
    pub fn max_run(self, bytes: usize) -> Self {
        Self {
            max_run: bytes,
            ..self
        }
    }

    /// The schema to send to the model.
    #[must_use]
    pub fn schema(&self) -> &str {
        (self.judge.view.as_ref()).map_or(&self.judge.schema, |(_, view)| view.schema())
    }

    /// The value of a body, with nothing mended.
    ///
    /// # Errors
    ///
    /// With its [`faults`](Self::faults).
    pub fn decode(&self, body: &(impl AsRef<[u8]> + ?Sized)) -> Result<T, Faults> {
        let (body, plan) = (body.as_ref(), &self.judge.written);
        match self.strictly(body) {
            Ok(value) => Ok(value),
            Err(Refused::ByType(fault)) => Err(fault.into()),
            Err(Refused::ByForm(first)) if body.len() > self.max_size => Err(self.too_large(first)),
            Err(Refused::ByForm(first)) => Err(survey::faults(plan, body, first)),
        }
    }

    /// Every fault of a body, in order, up to [`Faults::CAP`]. It is empty exactly when the body is accepted.
    #[must_use]
    pub fn faults(&self, body: &(impl AsRef<[u8]> + ?Sized)) -> Faults {
        self.decode(body).err().unwrap_or_default()
    }

    /// Mends what can be mended without a guess, and then judges the result exactly.
    ///
    /// [`ChangeKind`](crate::ChangeKind) lists all that it does.
    ///
    /// # Errors
    ///
    /// With the faults that it cannot mend, at their places in `text`.
    pub fn repair(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<Repaired<T>, Faults> {
        let (bytes, plan) = (text.as_ref(), &self.judge.written);
        let first = match self.strictly(bytes) {
            Err(Refused::ByForm(first)) => first,
            Err(Refused::ByType(fault)) => return Err(fault.into()),
            Ok(value) => {
                let json = self
                    .judge
                    .own_json(plan.root, &String::from_utf8_lossy(bytes))?
                    .0
                    .into_owned();
                return Ok(Repaired {
                    value,
                    json,
                    changes: Vec::new(),
                });
            }
        };
        let text = match str::from_utf8(bytes) {
            _ if bytes.len() > self.max_size => return Err(self.too_large(first)),
            Ok(text) => text,
            Err(_) => return Err(survey::faults(plan, bytes, first)),
        };
        let Mended {
            written,
            json: mended,
            changes,
        } = survey::mend(plan, self.mode, text)?;
        let as_written = |fault: Fault| {
            let offset = mended.follow(fault.pointer()).at;
            fault.moved(offset, written.pointer_to(offset))
        };
        let json = mended.to_string();
        Matcher::judge(plan, json.as_bytes()).map_err(as_written)?;
        let value = self
            .judge
            .value(plan.root, json.as_bytes(), self.build)
            .map_err(as_written)?;
        let json = self.judge.own_json(plan.root, &json)?.0.into_owned();
        Ok(Repaired {
            value,
            json,
            changes,
        })
    }

    /// Begins to read one reply as it arrives.
    #[must_use]
    pub fn stream(&self) -> Stream<T> {
        Stream::new(self.clone())
    }

    fn strictly(&self, body: &[u8]) -> Result<T, Refused> {
        let plan = &self.judge.written;
        let built = self.self_sufficient.then(|| (self.build)(body));
        if let Some(Ok(value)) = built {
            return Ok(value);
        }
        Matcher::judge(plan, body).map_err(Refused::ByForm)?;
        let value = match built {
            Some(refused) => refused.map_err(Fault::from),
            None => self.judge.value(plan.root, body, self.build),
        };
        value.map_err(Refused::ByType)
    }

    fn too_large(&self, first: Fault) -> Faults {
        let (what, bytes) = (
            "the text is too large to look past its first fault",
            self.max_size,
        );
        let limit = Problem::Limit { what, bytes }.fault(
            &self.judge.written,
            bytes.max(first.offset()),
            String::new(),
        );
        Faults {
            listed: vec![first, limit],
            omitted: 0,
        }
    }
}

enum Refused {
    /// With the first fault.
    ByForm(Fault),
    ByType(Fault),
}

impl Judge {
    pub fn view(&self) -> Option<&dyn View> {
        self.view.as_ref().map(|(_, view)| &**view)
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
        build: fn(&[u8]) -> Result<V, Rejection>,
    ) -> Result<V, Fault> {
        if !self.view().is_some_and(View::reshapes) {
            return build(body).map_err(Fault::from);
        }
        let text = String::from_utf8_lossy(body);
        let (json, trees) = self.own_json(node, &text)?;
        build(json.as_bytes()).map_err(|rejection| match trees {
            Some([written, own]) => {
                let offset = own.follow(rejection.pointer()).at;
                Fault::from(rejection).moved(offset, written.pointer_to(offset))
            }
            None => rejection.into(),
        })
    }

    /// The form's own JSON for valid `text`. Under a view, also the trees before and after.
    fn own_json<'a>(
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

impl<T> Clone for Extractor<T> {
    fn clone(&self) -> Self {
        let judge = Arc::clone(&self.judge);
        Self { judge, ..*self }
    }
}

impl<T> Debug for Extractor<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extractor")
            .field("schema", &self.schema())
            .finish_non_exhaustive()
    }
}

impl Body {
    /// The JSON.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Body> for String {
    fn from(body: Body) -> Self {
        body.0
    }
}

impl Display for Body {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
