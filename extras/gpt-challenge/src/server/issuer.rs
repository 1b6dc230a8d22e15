//! One origin's configuration, questions and store.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use http::request::Parts;
use jiff::Timestamp;
use url::Url;

use super::proof::Profile;
use super::question::{Key, Registered};
use super::rate::Rate;
use super::record::{self, Pending};
use super::store::DynStore;
use super::{
    Draft, Keyring, MemoryStore, Question, SUBMISSION_ROUTE, SetupError, Store, Unavailable,
};
use crate::wire::{self, Challenge, Continuation, Endpoint, SUBMISSION_MEDIA_TYPE, VERSION};

const MAX_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Issues the challenges and proofs of one origin. It is a cheap handle: clone it freely.
///
#[doc = include_str!("duties.md")]
#[derive(Clone)]
pub struct Issuer(Arc<Shared>);

struct Shared {
    settings: Settings,
    url: Url,
    rate: Option<Rate>,
    questions: RwLock<HashMap<Key, Arc<Registered>>>,
}

type Principal = dyn Fn(&Parts) -> Option<String> + Send + Sync;

pub(super) struct Settings {
    pub(super) origin: String,
    pub(super) store: Arc<dyn DynStore>,
    pub(super) profile: Profile,
    pub(super) principal: Box<Principal>,
    pub(super) status_430: bool,
    pub(super) challenge_lifetime: Duration,
    pub(super) proof_lifetime: Duration,
    pub(super) max_rounds: u32,
    pub(super) max_body: usize,
    pub(super) max_submission: usize,
    pub(super) read_timeout: Duration,
    submission_rate: u32,
    policy_version: Option<String>,
}

/// The settings of an [`Issuer`].
#[must_use]
pub struct IssuerBuilder(Settings);

/// A challenge that can still be answered.
pub(super) struct Open {
    pub(super) pending: Pending,
    pub(super) challenge: Challenge,
    /// In the order of the challenge's input requests.
    pub(super) questions: Vec<Arc<Registered>>,
}

impl Issuer {
    /// Starts an issuer for `origin`, such as `https://atlas.example`: the scheme, host and port
    /// that clients use. A request's `Host` header is never consulted.
    pub fn builder(origin: impl Into<String>) -> IssuerBuilder {
        IssuerBuilder(Settings {
            origin: origin.into(),
            store: Arc::new(MemoryStore::default()),
            profile: Profile::Handle,
            principal: Box::new(|_| None),
            status_430: false,
            challenge_lifetime: Duration::from_secs(900),
            proof_lifetime: Duration::from_secs(300),
            max_rounds: 3,
            max_body: 1 << 20,
            max_submission: 64 << 10,
            read_timeout: Duration::from_secs(10),
            submission_rate: 20,
            policy_version: None,
        })
    }

    /// The origin, in its usual spelling, with no slash at the end.
    pub fn origin(&self) -> &str {
        &self.0.settings.origin
    }

    /// Checks a question, and readies this issuer to ask it and to judge its answers. Do this at
    /// start-up, on every replica.
    ///
    /// # Errors
    ///
    /// If the protocol's subset of JSON Schema cannot express its form (the error names the
    /// member), if it asks for a secret in band, if a client would have to reject it, or if the
    /// issuer has the very same question already.
    pub fn question<T>(&self, draft: Draft<T>) -> Result<Question<T>, SetupError> {
        let (question, registered) = draft.check(&self.0.url)?;
        let mut questions = self
            .0
            .questions
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        let Entry::Vacant(entry) = questions.entry(question.key) else {
            let id = registered.request.id;
            return Err(SetupError::new(format!(
                "question `{id}` exists already; reuse that one"
            )));
        };
        entry.insert(Arc::new(registered));
        Ok(question)
    }

    /// The challenge with this id, while it can be answered. An out-of-band page uses it to show
    /// what is being approved. Keep its `request_state` off that page.
    ///
    /// # Errors
    ///
    /// If the store is down.
    pub async fn challenge(&self, id: &str) -> Result<Option<Challenge>, Unavailable> {
        Ok(self.open(id).await?.map(|open| open.challenge))
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(super) fn rate(&self) -> Option<&Rate> {
        self.0.rate.as_ref()
    }

    pub(super) async fn open(&self, id: &str) -> Result<Option<Open>, Unavailable> {
        // Stores are promised short, plain ids.
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(1..=64).contains(&id.len()) || !id.bytes().all(plain) {
            return Ok(None);
        }
        let bytes = self.settings().store.get_challenge(id).await?;
        Ok(bytes
            .and_then(|bytes| record::decode::<Pending>(&bytes))
            .filter(|pending| pending.issuer == self.origin())
            .filter(|pending| Timestamp::now() < pending.expires_at)
            .and_then(|pending| self.describe(id, pending)))
    }

    /// Spells out a stored challenge; `None` if this issuer lacks one of its questions.
    pub(super) fn describe(&self, id: &str, pending: Pending) -> Option<Open> {
        let questions: Vec<_> = {
            let known = self
                .0
                .questions
                .read()
                .unwrap_or_else(PoisonError::into_inner);
            pending
                .asked
                .iter()
                .map(|asked| known.get(&asked.key).cloned())
                .collect::<Option<_>>()?
        };
        let fill = |template: &str| template.replace("{challenge_id}", id);
        let requests = questions
            .iter()
            .zip(&pending.asked)
            .map(|(question, asked)| {
                let mut request = question.request.clone();
                request.url = request.url.as_deref().map(fill);
                request.input_data = asked.input.clone();
                request
            });
        let challenge = Challenge {
            id: id.to_owned(),
            version: VERSION,
            issuer: pending.issuer.clone(),
            issued_at: pending.issued_at,
            expires_at: pending.expires_at,
            request_state: pending.request_state.clone(),
            scope: pending.scope.clone(),
            input_requests: requests.collect(),
            submission: Endpoint {
                method: "POST".to_owned(),
                target: format!("{}{}", pending.issuer, fill(SUBMISSION_ROUTE)),
                content_type: SUBMISSION_MEDIA_TYPE.to_owned(),
            },
            continuation: Continuation::RetryOriginalRequest,
            round: pending.round,
            max_rounds: self.settings().max_rounds,
            policy_version: self.settings().policy_version.clone(),
        };
        Some(Open {
            pending,
            challenge,
            questions,
        })
    }
}

impl IssuerBuilder {
    /// Sets where challenges and decisions are kept. The default is a [`MemoryStore`].
    pub fn store(mut self, store: impl Store) -> Self {
        self.0.store = Arc::new(store);
        self
    }

    /// Issues signed (`ip2`) proofs, which verify with no store, in place of handles (`ip1`).
    pub fn signed_proofs(mut self, keys: Keyring) -> Self {
        self.0.profile = Profile::Signed(keys);
        self
    }

    /// Says who sent a request, usually from an extension that an authentication layer has set.
    /// It is asked about guarded requests and submissions alike, and the name is shown to the
    /// client. By default everyone is anonymous.
    pub fn principal(
        mut self,
        principal: impl Fn(&Parts) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.0.principal = Box::new(principal);
        self
    }

    /// Challenges a client that opted in with the provisional status 430, not 403. Off by default.
    pub fn status_430(mut self, enabled: bool) -> Self {
        self.0.status_430 = enabled;
        self
    }

    /// Sets how long a challenge can be answered: 15 minutes by default.
    pub fn challenge_lifetime(mut self, lifetime: Duration) -> Self {
        self.0.challenge_lifetime = lifetime;
        self
    }

    /// Sets how long a proof lasts: 5 minutes by default.
    pub fn proof_lifetime(mut self, lifetime: Duration) -> Self {
        self.0.proof_lifetime = lifetime;
        self
    }

    /// Sets how many times in a row one request may be challenged: 3 by default.
    pub fn max_rounds(mut self, rounds: u32) -> Self {
        self.0.max_rounds = rounds;
        self
    }

    /// Sets the largest body that a guard buffers: 1 MiB by default. A larger one gets 413.
    pub fn max_body(mut self, bytes: usize) -> Self {
        self.0.max_body = bytes;
        self
    }

    /// Sets the largest submission: 64 KiB by default. A larger one gets 413.
    pub fn max_submission(mut self, bytes: usize) -> Self {
        self.0.max_submission = bytes;
        self
    }

    /// Sets the time in which a body must arrive: 10 seconds by default. A slower one gets 408.
    pub fn read_timeout(mut self, time: Duration) -> Self {
        self.0.read_timeout = time;
        self
    }

    /// Sets how many submissions a second each client may make to this process, or 0 for any
    /// number: 20 by default. More get 429. A client is its principal, or failing that the peer
    /// address in the request's extensions (a `SocketAddr`, or axum's `ConnectInfo` of one).
    /// Requests with neither share one allowance.
    pub fn submission_rate(mut self, per_second: u32) -> Self {
        self.0.submission_rate = per_second;
        self
    }

    /// Names the policy's revision in each challenge.
    pub fn policy_version(mut self, version: impl Into<String>) -> Self {
        self.0.policy_version = Some(version.into());
        self
    }

    /// Makes the issuer.
    ///
    /// # Errors
    ///
    /// If the origin is more than a scheme, host and port, or is neither `https` nor on loopback;
    /// if a lifetime is under a millisecond or over 30 days; or if `max_rounds` is 0.
    pub fn build(self) -> Result<Issuer, SetupError> {
        let mut settings = self.0;
        let url = parse_origin(&settings.origin).map_err(|fault| {
            SetupError::new(format!("the origin {:?} {fault}", settings.origin))
        })?;
        settings.origin = url.origin().ascii_serialization();
        let sound = |lifetime| (Duration::from_millis(1)..=MAX_LIFETIME).contains(lifetime);
        if !sound(&settings.challenge_lifetime) || !sound(&settings.proof_lifetime) {
            return Err(SetupError::new(
                "a lifetime must be from 1 millisecond to 30 days",
            ));
        }
        if settings.max_rounds == 0 {
            return Err(SetupError::new("`max_rounds` must be at least 1"));
        }
        let rate = NonZeroU32::new(settings.submission_rate).map(Rate::per_second);
        Ok(Issuer(Arc::new(Shared {
            settings,
            url,
            rate,
            questions: RwLock::default(),
        })))
    }
}

fn parse_origin(origin: &str) -> Result<Url, &'static str> {
    let url = Url::parse(origin)
        .ok()
        .filter(|url| url.as_str() == format!("{}/", url.origin().ascii_serialization()))
        .ok_or("must be only a scheme, host and port, such as `https://atlas.example`")?;
    if !wire::is_secure(&url) {
        return Err("must be https or on loopback, or clients will send it no answers");
    }
    Ok(url)
}

impl fmt::Debug for Issuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Issuer")
            .field("origin", &self.origin())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for IssuerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IssuerBuilder")
            .field("origin", &self.0.origin)
            .finish_non_exhaustive()
    }
}
