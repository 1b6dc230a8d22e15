//! A checked set of tools.

use std::{collections::BTreeMap, fmt, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;

use crate::{
    ApprovalRequest, Definition, SetupError, Tool, check, explain::Explainer, rate::RateLimiter,
    tool::Runner,
};

/// A service's tools, checked and ready to serve. Cheap to clone.
#[derive(Clone)]
pub struct Toolbox(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    pub(crate) settings: Settings,
    /// In the order of every list: by rank, unranked last, ties by name.
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
}

pub(crate) struct Entry {
    pub(crate) definition: Arc<Definition>,
    pub(crate) runner: Runner,
    pub(crate) explainer: Explainer,
}

type Approver = Box<dyn Fn(ApprovalRequest) -> BoxFuture<'static, bool> + Send + Sync>;

pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) instructions: Option<String>,
    pub(crate) approver: Option<Approver>,
    pub(crate) rate: RateLimiter,
    pub(crate) timeout: Duration,
    pub(crate) max_arguments: usize,
}

impl Toolbox {
    /// Starts a toolbox for the service of this name and version.
    pub fn builder<S>(name: impl Into<String>, version: impl Into<String>) -> ToolboxBuilder<S> {
        ToolboxBuilder {
            tools: Vec::new(),
            settings: Settings {
                name: name.into(),
                version: version.into(),
                instructions: None,
                approver: None,
                rate: RateLimiter::new(600, Duration::from_secs(60)),
                timeout: Duration::from_secs(40),
                max_arguments: 1 << 20,
            },
        }
    }

    /// Every tool, hidden ones too: by rank, unranked last, ties by name.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.0.entries.iter().map(|entry| &*entry.definition)
    }

    /// The tool of this name. Middleware that checks scopes early reads them here.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.entry(name).map(|entry| &*entry.definition)
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Entry> {
        Some(&self.0.entries[*self.0.by_name.get(name)?])
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The most bytes to read of a message that has arguments inside it.
    pub(crate) fn max_message(&self) -> usize {
        const ENVELOPE: usize = 64 << 10;
        self.settings().max_arguments.saturating_add(ENVELOPE)
    }
}

impl fmt::Debug for Toolbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Toolbox")
            .field("name", &self.settings().name)
            .field("tools", &self.0.by_name.keys())
            .finish_non_exhaustive()
    }
}

/// Gathers the tools and the policy of a [`Toolbox`].
#[must_use = "call `build` or `build_with`"]
pub struct ToolboxBuilder<S = ()> {
    tools: Vec<Tool<S>>,
    settings: Settings,
}

impl<S> ToolboxBuilder<S> {
    /// Adds a tool.
    pub fn tool(mut self, tool: Tool<S>) -> Self {
        self.tools.push(tool);
        self
    }

    /// Tells the model what the service is for, and how its tools go together.
    pub fn instructions(mut self, text: impl Into<String>) -> Self {
        self.settings.instructions = Some(text.into());
        self
    }

    /// Decides each call that needs approval: `true` lets it go on. It may wait, say for a person,
    /// and [`ToolboxBuilder::timeout`] does not count that time.
    pub fn approver<F, Fut>(mut self, approve: F) -> Self
    where
        F: Fn(ApprovalRequest) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = bool> + Send + 'static,
    {
        self.settings.approver = Some(Box::new(move |request| Box::pin(approve(request))));
        self
    }

    /// Lets each caller make `calls` calls at once, and regain them evenly over `period`. The
    /// default is 600 a minute. All surfaces count together.
    pub fn rate_limit(mut self, calls: u32, period: Duration) -> Self {
        self.settings.rate = RateLimiter::new(calls, period);
        self
    }

    /// How long a caller waits for a handler. Only a read-only one is dropped then. The default is 40 seconds, since an Action
    /// host waits for 45.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.settings.timeout = time;
        self
    }

    /// The most bytes in a call's arguments. The default is 1 MiB.
    pub fn max_arguments(mut self, bytes: usize) -> Self {
        self.settings.max_arguments = bytes;
        self
    }

    /// Checks the definitions, and gives `state` to their handlers.
    ///
    /// # Errors
    ///
    /// Lists every wrong definition with its fix: a bad or repeated name, an input that is no
    /// object, a missing or overlong description, a bad scope, a files field that holds no files,
    /// or a need for approval with no approver.
    pub fn build_with(mut self, state: S) -> Result<Toolbox, SetupError> {
        self.tools.sort_by_cached_key(|tool| {
            let Definition { rank, name, .. } = &tool.definition;
            (rank.is_none(), *rank, name.clone())
        });
        let definitions = self.tools.iter().map(|tool| &tool.definition);
        check::toolbox(&self.settings, definitions.clone())?;

        let by_name = definitions.map(|tool| tool.name.clone()).zip(0..).collect();
        let state = Arc::new(state);
        let entries = self.tools.into_iter().map(|tool| Entry {
            explainer: Explainer::new(tool.definition.input_schema),
            definition: Arc::new(tool.definition),
            runner: (tool.bind)(Arc::clone(&state)),
        });
        Ok(Toolbox(Arc::new(Contents {
            settings: self.settings,
            entries: entries.collect(),
            by_name,
        })))
    }
}

impl ToolboxBuilder {
    /// Checks the definitions of tools that share no state.
    ///
    /// # Errors
    ///
    /// As for [`ToolboxBuilder::build_with`].
    pub fn build(self) -> Result<Toolbox, SetupError> {
        self.build_with(())
    }
}

impl<S> fmt::Debug for ToolboxBuilder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolboxBuilder")
            .field("name", &self.settings.name)
            .field("tools", &self.tools)
            .finish_non_exhaustive()
    }
}
