//! The one entry point: a form, and the ways from text to its value.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display, Formatter};
use std::sync::Arc;

use gpt_runtime::{DecodeOwned, Root};

use crate::build::{Build, Maker};
use crate::explain;
use crate::json::Json;
use crate::mend::{self, Mended, Mode};
use crate::prepared::Prepared;
use crate::problem::Problem;
use crate::{Change, Error, Fault, Faults, Quote, Stream};
use gpt_form::Form;
use gpt_form::passages::Passages;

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
    pub(crate) prepared: Arc<Prepared>,
    /// Makes the value of JSON that the machine has accepted.
    pub(crate) build: Build<T>,
    /// Whether `build` alone refuses all that the form does, in the form's own shape.
    pub(crate) is_derived: bool,
    /// The rules of each item, if the root is a [`list`](Self::list) whose items have some.
    pub(crate) item_rule: Option<Maker<()>>,
    /// The steps of each path that is quoted, and its text.
    pub(crate) quoted: Vec<(Vec<String>, Arc<Passages>)>,
    #[cfg(feature = "json-schema")]
    pub(crate) report: Arc<[crate::Note]>,
    pub(crate) mode: Mode,
    pub(crate) cuts: bool,
    pub(crate) max_size: usize,
    pub(crate) max_run: usize,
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
    /// What was repaired, in the order of the text. It is empty for a valid body.
    pub changes: Vec<Change>,
    /// Where each value that [must be quoted](Extractor::quotes) stands in its text.
    pub quotes: Vec<Quote>,
}

impl<T> Extractor<T> {
    /// An extractor for a derived root. It reads the form, so make it once and keep it.
    #[must_use]
    pub fn new() -> Self
    where
        // On the impl, the bound would hide its own advice behind "no such function".
        T: Root + DecodeOwned,
    {
        const DERIVED: &str = "a derived form is in the dialect";
        let mut form = Form::read(T::SCHEMA).expect(DERIVED);
        let path = std::any::type_name::<T>().split('<').next();
        form.title = path
            .and_then(|it| it.rsplit(':').next())
            .unwrap_or_default()
            .to_owned();
        let three_way = gpt_runtime::__extract::three_way_members::<T>();
        form.mark_nullish(|name| three_way.contains(name));
        let prepared = Prepared::of(form, T::SCHEMA.into()).expect(DERIVED);
        Self {
            is_derived: true,
            ..Self::with(prepared, |body| T::decode(body))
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
        gpt_runtime::check_json(form, 512)
            .map_err(|why| Error::at("", format!("the form is not strict JSON: {why}")))?;
        Ok(Self::of_bodies(Prepared::of(
            Form::read(form)?,
            form.to_owned().into(),
        )?))
    }

    pub(crate) fn of_bodies(prepared: Arc<Prepared>) -> Self {
        let build = |body: &[u8]| Ok(Body(String::from_utf8_lossy(body).into_owned()));
        Self::with(prepared, build)
    }
}

impl<T> Extractor<T> {
    pub(crate) const MAX_SIZE: usize = 4 << 20;
    pub(crate) const MAX_RUN: usize = 4096;

    fn with(
        prepared: Arc<Prepared>,
        decode: fn(&[u8]) -> Result<T, gpt_runtime::Rejection>,
    ) -> Self {
        Self {
            prepared,
            build: Build::Decode(decode),
            is_derived: false,
            item_rule: None,
            quoted: Vec::new(),
            #[cfg(feature = "json-schema")]
            report: Arc::default(),
            mode: Mode::Mend,
            cuts: false,
            max_size: Self::MAX_SIZE,
            max_run: Self::MAX_RUN,
        }
    }

    /// The same, for a narrower `form`.
    pub(crate) fn narrowed(self, form: Form) -> Result<Self, Error> {
        let narrowed = Self {
            prepared: self.prepared.with_form(form)?,
            is_derived: false,
            ..self
        };
        narrowed.fits().map(|()| narrowed)
    }

    /// Lets the model's runtime end a value at its bound.
    ///
    /// By default [`ask`](Self::ask) and a [`consumer`](Self::consumer)'s schema leave room past each bound, so that a
    /// value which does not fit is an error. With this, a runtime that enforces bounds writes 4 for 45 under a maximum of 30,
    /// and stops a string in the middle of a word. That suits text which the model makes up, and not what it is to find.
    #[must_use]
    pub fn cut_to_fit(self) -> Self {
        Self { cuts: true, ..self }
    }

    /// Lets [`repair`](Self::repair) drop fields that the form does not have.
    ///
    /// It still drops none that may be meant for an absent field, and never all that an object has.
    #[must_use]
    pub fn drop_unknown(self) -> Self {
        Self {
            mode: Mode::Drop,
            ..self
        }
    }

    /// Sets the size past which an invalid text is not searched for more errors or repaired, and
    /// the most that a stream skips on either side of its value. The default is 4 MiB.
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

    /// The form; or for a [`consumer`](Self::consumer), the schema to send to it.
    #[must_use]
    pub fn schema(&self) -> &str {
        let leaves_room = self.prepared.view().is_some() && !self.cuts;
        // A schema that nests too deeply for that does not fit the consumer either.
        let roomy = leaves_room.then(|| self.prepared.roomy_schema().ok());
        roomy.flatten().unwrap_or(self.prepared.tight_schema())
    }

    /// The value of a body, with nothing repaired.
    ///
    /// # Errors
    ///
    /// With its [`faults`](Self::faults).
    pub fn decode(&self, body: &(impl AsRef<[u8]> + ?Sized)) -> Result<T, Faults> {
        let (body, plan) = (body.as_ref(), &self.prepared.written);
        match self.strictly(body, self.built(body)) {
            Ok(value) => Ok(value),
            Err(Refused::ByType(fault)) => Err(fault.into()),
            Err(Refused::ByForm(first)) if body.len() > self.max_size => Err(self.too_large(first)),
            Err(Refused::ByForm(first)) => Err(mend::faults(plan, body, first)),
        }
    }

    /// Every error of a body, in order, up to [`Faults::CAP`]. It is empty exactly when the body is accepted.
    ///
    #[doc = include_str!("mend/listed.md")]
    #[must_use]
    pub fn faults(&self, body: &(impl AsRef<[u8]> + ?Sized)) -> Faults {
        self.decode(body).err().unwrap_or_default()
    }

    /// Finds the answer in a reply, repairs what can be repaired without a guess, and then judges the result exactly.
    ///
    /// The answer is found by its place, and never by being valid: a reply with two that differ is refused.
    ///
    /// [`ChangeKind`](crate::ChangeKind) lists all that it does.
    ///
    #[doc = include_str!("mend/guesses.md")]
    ///
    /// # Errors
    ///
    /// With the errors that it cannot repair, at their places in `text`.
    pub fn repair(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<Repaired<T>, Faults> {
        let (bytes, plan) = (text.as_ref(), &self.prepared.written);
        let built = self.built(bytes);
        let text = simdutf8::basic::from_utf8(bytes)
            .ok()
            .filter(|it| it.len() <= self.max_size);
        if !matches!(built, Some(Ok(_)))
            && let Some(repaired) = text.and_then(|it| self.tidied(it))
        {
            return Ok(repaired);
        }
        match (self.strictly(bytes, built), text) {
            (Ok(value), _) => self.accepted(
                value,
                text.map_or_else(|| String::from_utf8_lossy(bytes), Cow::from),
                Vec::new(),
            ),
            (Err(Refused::ByType(fault)), _) => Err(fault.into()),
            (Err(Refused::ByForm(_)), Some(text)) => self.mended(text),
            (Err(Refused::ByForm(first)), _) if bytes.len() > self.max_size => {
                Err(self.too_large(first))
            }
            (Err(Refused::ByForm(first)), _) => Err(mend::faults(plan, bytes, first)),
        }
    }

    /// The value of a reply that has only the usual slips.
    fn tidied(&self, text: &str) -> Option<Repaired<T>> {
        let (json, changes) =
            mend::tidy(text).filter(|it| !it.1.is_empty() && !self.prepared.admits_its_schema())?;
        let built = self.built(json.as_bytes());
        let value = self.strictly(json.as_bytes(), built).ok()?;
        debug_assert!(mend::mend(&self.prepared, self.mode, text).is_ok_and(|it| {
            it.changes == changes && Some(it.json) == Json::strict(&json, usize::MAX)
        }));
        self.accepted(value, json.into(), changes).ok()
    }

    fn mended(&self, text: &str) -> Result<Repaired<T>, Faults> {
        let plan = &self.prepared.written;
        let Mended {
            written,
            json: mended,
            changes,
        } = mend::mend(&self.prepared, self.mode, text)?;
        let as_written = |fault: Fault| {
            let offset = mended.follow(fault.pointer()).at;
            fault.moved(offset, written.pointer_to(offset))
        };
        let json = mended.to_string();
        explain::judge(plan, json.as_bytes()).map_err(as_written)?;
        let value = self.value(json.as_bytes()).map_err(as_written)?;
        self.accepted(value, json.into(), changes)
    }

    /// Builds the value of a `body` that the written form admits.
    pub(crate) fn value(&self, body: &[u8]) -> Result<T, Fault> {
        (self.prepared).value(self.prepared.written.root, body, |it| self.build.run(it))
    }

    /// The result for `value`, which was built of `written`.
    pub(crate) fn accepted(
        &self,
        value: T,
        written: Cow<'_, str>,
        changes: Vec<Change>,
    ) -> Result<Repaired<T>, Faults> {
        let json = match self
            .prepared
            .own_json(self.prepared.written.root, &written)?
            .0
        {
            Cow::Owned(own) => own,
            Cow::Borrowed(_) => written.into_owned(),
        };
        Ok(Repaired {
            value,
            quotes: self.locate(&json),
            json,
            changes,
        })
    }

    /// Begins to read one reply as it arrives.
    #[must_use]
    pub fn stream(&self) -> Stream<T> {
        Stream::new(self.clone())
    }

    /// What the type's own reader makes of `body`, where it can judge that alone.
    fn built(&self, body: &[u8]) -> Option<Result<T, Fault>> {
        (self.is_derived && !self.prepared.reshapes()).then(|| self.build.run(body))
    }

    /// Judges a body as it is, given what was [`built`](Self::built) of it.
    fn strictly(&self, body: &[u8], built: Option<Result<T, Fault>>) -> Result<T, Refused> {
        let plan = &self.prepared.written;
        if let Some(Ok(value)) = built {
            return Ok(value);
        }
        explain::judge(plan, body).map_err(Refused::ByForm)?;
        built
            .unwrap_or_else(|| self.value(body))
            .map_err(Refused::ByType)
    }

    fn too_large(&self, first: Fault) -> Faults {
        let (what, bytes) = (
            "the text is too large to look past its first error",
            self.max_size,
        );
        let limit = Problem::Limit { what, bytes }.fault(
            &self.prepared.written,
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
    /// With the first error.
    ByForm(Fault),
    ByType(Fault),
}

impl<T> Clone for Extractor<T> {
    fn clone(&self) -> Self {
        Self {
            prepared: Arc::clone(&self.prepared),
            build: self.build.clone(),
            item_rule: self.item_rule.clone(),
            quoted: self.quoted.clone(),
            #[cfg(feature = "json-schema")]
            report: Arc::clone(&self.report),
            ..*self
        }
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
