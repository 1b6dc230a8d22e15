//! Extractors that are made of another: of none or one value, of several, or with a rule.

use std::fmt::Display;
use std::sync::Arc;

use gpt_form::{Count, Form, Kind, List, Unique};
use serde_json::value::RawValue;

use crate::build::{Build, Maker};
use crate::{Extractor, Fault, FaultKind};

const NONE: &str = "If the input holds no such value at all, answer just null.";
const ALL: &str = "One item for each that the input holds, and no item if it holds none.";

impl<T: 'static> Extractor<T> {
    /// Lets the model answer `null` when the input holds no such value. Without this it can only make one up.
    ///
    /// ```
    /// # #[derive(gpt_runtime::Form)]
    /// # #[form(root)]
    /// # struct Trip { nights: u8 }
    /// let trips = gpt_extract::Extractor::<Trip>::new().optional();
    /// assert!(trips.decode("null")?.is_none());
    /// assert!(trips.decode(r#"{"nights": 3}"#)?.is_some());
    /// # Ok::<(), gpt_extract::Faults>(())
    /// ```
    #[must_use]
    pub fn optional(self) -> Extractor<Option<T>> {
        let mut form = self.prepared.form.form.clone();
        let null = form.add(None, Kind::Null);
        form.root = form.add(Some(NONE.to_owned()), Kind::Union(vec![form.root, null]));
        let inner = self.build.clone();
        let build = Build::composed(move |body| match body.trim_ascii() {
            b"null" => Ok(None),
            _ => inner.run(body).map(Some),
        });
        self.around(form, build)
    }

    /// Takes a list of up to `most` values, which may be empty.
    ///
    /// A path that is given afterwards begins with the list, as in `/*/city`. A stream gives the values one by one
    /// as the [`elements`](crate::Stream::elements) of the path `""`.
    ///
    /// ```
    /// # #[derive(gpt_runtime::Form)]
    /// # #[form(root)]
    /// # struct Trip { nights: u8 }
    /// let trips = gpt_extract::Extractor::<Trip>::new().list(10);
    /// assert_eq!(trips.decode(r#"[{"nights": 3}, {"nights": 5}]"#)?.len(), 2);
    /// # Ok::<(), gpt_extract::Faults>(())
    /// ```
    #[must_use]
    pub fn list(self, most: usize) -> Extractor<Vec<T>> {
        let mut form = self.prepared.form.form.clone();
        let list = List {
            item: form.root,
            count: Count {
                min: 0,
                max: Some(most),
            },
            unique: Unique::Nothing,
        };
        form.root = form.add(Some(ALL.to_owned()), Kind::List(list));
        let (inner, checked) = (self.build.clone(), self.build.clone());
        let build = Build::composed(move |body| {
            let items: Vec<&RawValue> = serde_json::from_slice(body).expect("it is a JSON array");
            let item = |(index, item): (usize, &RawValue)| {
                let start = item.get().as_ptr().addr() - body.as_ptr().addr();
                let built = inner.run(item.get().as_bytes());
                built.map_err(|it| it.within(start, format_args!("/{index}")))
            };
            items.into_iter().enumerate().map(item).collect()
        });
        let item_rule = matches!(checked, Build::Composed(_))
            .then(|| Arc::new(move |item: &[u8]| checked.run(item).map(drop)) as Maker<()>);
        let mut list = self.around(form, build);
        list.item_rule = item_rule;
        for (steps, _) in &mut list.quoted {
            steps.insert(0, "*".to_owned());
        }
        list
    }

    /// Adds a rule, which may use what the form cannot see. It runs on a value that fits the form, and its error goes to the
    /// model as an error of the kind [`Custom`](FaultKind::Custom).
    ///
    /// ```
    /// # #[derive(Debug, gpt_runtime::Form)]
    /// # #[form(root)]
    /// # struct Trip { nights: u8 }
    /// let days_left = 4;
    /// let trips = gpt_extract::Extractor::<Trip>::new().validate(move |trip: &Trip| match trip.nights {
    ///     nights if nights > days_left => Err(format!("only {days_left} days are left")),
    ///     _ => Ok(()),
    /// });
    /// assert_eq!(trips.faults(r#"{"nights": 9}"#)[0].reason(), "only 4 days are left");
    /// ```
    #[must_use]
    pub fn validate<E: Display>(
        self,
        rule: impl Fn(&T) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        let inner = self.build.clone();
        let build = Build::composed(move |body| {
            let value = inner.run(body)?;
            let fault = |why: E| Fault::new(FaultKind::Custom, 0, String::new(), why.to_string());
            rule(&value).map_err(fault).map(|()| value)
        });
        Self { build, ..self }
    }

    /// The same settings, for `form` and a value that holds this one's.
    fn around<U>(self, form: Form, build: Build<U>) -> Extractor<U> {
        let prepared = self.prepared.with_form(form);
        Extractor {
            prepared: prepared.expect("it has only the patterns that it had"),
            build,
            is_derived: false,
            item_rule: self.item_rule,
            quoted: self.quoted,
            #[cfg(feature = "json-schema")]
            report: self.report,
            mode: self.mode,
            cuts: self.cuts,
            max_size: self.max_size,
            max_run: self.max_run,
        }
    }
}
