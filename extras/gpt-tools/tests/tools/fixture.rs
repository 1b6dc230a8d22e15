//! Tools of every kind, which record each time they run.

use std::sync::{Arc, Mutex};

use gpt_runtime::{DecodeOwned, Form, Root};
use gpt_tools::{
    ActionException, Approval, BearerTokens, Call, Caller, Definition, File, Http, Tool, ToolError,
    Toolbox, ToolboxBuilder,
};
use serde::Serialize;
use serde_json::{Value, json};

pub const URL: &str = "https://tools.example";
/// Arguments that every tool on [`Word`] accepts.
pub const TEA: &str = r#"{"word":"tea"}"#;

#[derive(Form, Serialize)]
#[form(root)]
pub struct Word {
    #[form(len = 1..=8)]
    pub word: String,
    #[form(default, range = 0..=9)]
    pub count: u8,
}

#[derive(Form, Serialize)]
#[form(root)]
pub struct Outline {
    /// Written first, though it sorts last.
    zebra: Node,
    /// A sentence that fits. And then one that goes on and on, well past what the importer allows,
    /// and on and on, and on and on, and on and on, and on and on, and on and on, and on and on,
    /// and on and on, and on and on, and on and on, and on and on, and on and on, and on and on,
    /// and on and on, and on and on, and on and on.
    #[form(len = ..=8)]
    description: String,
}

#[derive(Form, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[form(depth = 3)]
enum Node {
    Leaf {
        #[form(len = ..=4)]
        text: String,
    },
    List {
        #[form(items = ..=2)]
        items: Vec<Node>,
    },
}

#[derive(Form, Serialize)]
#[form(root)]
pub struct Upload {
    #[form(items = 1..=2)]
    pub attachments: Vec<File>,
    #[form(default, range = 0..=9)]
    pub count: u8,
}

#[derive(Clone, Default)]
pub struct Runs(Arc<Mutex<usize>>);

impl Runs {
    /// How many handlers ran since this was last asked.
    pub fn take(&self) -> usize {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    fn count(&self) {
        *self.0.lock().unwrap() += 1;
    }
}

#[derive(Clone)]
struct Project(&'static str);

/// A tool that returns its input, and is read-only.
pub fn echo<I>(name: &str) -> Tool<Runs>
where
    I: Root + DecodeOwned + Serialize + Send + 'static,
{
    described::<I>(name, &format!("Run {name}."))
}

pub fn described<I>(name: &str, description: &str) -> Tool<Runs>
where
    I: Root + DecodeOwned + Serialize + Send + 'static,
{
    let handler = async |call: Call<Runs>, input: I| {
        call.state().count();
        Ok(input)
    };
    Tool::structured(name, description, handler).read_only()
}

/// Does what its word says, for callers whose project, if they have one, is that word.
async fn obey(call: Call<Runs>, input: Word) -> Result<Word, ToolError> {
    call.state().count();
    let project = call.caller().grant::<Project>();
    if project.is_some_and(|project| project.0 != input.word) {
        return Err(ToolError::denied("not your project"));
    }
    match input.word.as_str() {
        "fail" => Err(ToolError::new("try another word")),
        "break" => Err(std::io::Error::other("secret").into()),
        "panic" => panic!("secret"),
        "hang" => std::future::pending().await,
        "overrun" => Ok(Word { count: 10, ..input }),
        _ => Ok(input),
    }
}

/// Reports what the handler was given, and what it may download.
async fn upload(call: Call<Runs>, input: Upload) -> Result<Value, ToolError> {
    call.state().count();
    let allows = |link| call.downloads().check_url(link).is_ok();
    let trust = match (
        allows("https://files.oaiusercontent.com/a"),
        allows("https://files.example/a"),
    ) {
        (true, true) => "public",
        (true, false) => "action store",
        (false, _) => "nothing",
    };
    Ok(json!({"input": input, "downloads": trust}))
}

pub fn tools() -> Vec<Tool<Runs>> {
    let long = "Long. ".repeat(60);
    let write = |name| Tool::structured(name, "Write.", obey).scope("write");
    vec![
        write("erase"),
        write("write")
            .additive()
            .approval(Approval::NotNeeded)
            .rank(2),
        write("replace").idempotent().open_world().rank(7),
        echo::<Word>("read").scope("read").rank(2),
        echo::<Outline>("outline").rank(10),
        described::<Word>("wordy", &long)
            .short_description("Brief.")
            .rank(1),
        described::<Word>("rare", &long),
        echo::<Word>("demoted").rank(3).gateway_only(),
        echo::<Word>("secret").rank(4).hidden(),
        echo::<Word>("buried").hidden(),
        echo::<Word>("view")
            .rank(5)
            .unsupported_in_actions("It shows an MCP App view."),
        Tool::new("upload", "Upload.", upload)
            .read_only()
            .files("attachments")
            .rank(6),
        Tool::discovery(),
    ]
}

/// Only `admin` gets approval.
pub fn builder(tools: impl IntoIterator<Item = Tool<Runs>>) -> ToolboxBuilder<Runs> {
    let builder = Toolbox::builder("Tools", "1.2.3")
        .instructions("Many tools. ".repeat(40))
        .approver(async |request| request.caller().id() == "admin");
    tools.into_iter().fold(builder, ToolboxBuilder::tool)
}

/// The callers, each of whom has its id for a token.
pub fn callers() -> Vec<Caller> {
    vec![
        Caller::new("admin").with_every_scope(),
        Caller::new("writer").with_scope("read").with_scope("write"),
        Caller::new("reader").with_scope("read"),
        Caller::new("tenant")
            .with_every_scope()
            .with_grant(Project("tea")),
        Caller::new("guest"),
    ]
}

pub struct Service {
    pub toolbox: Toolbox,
    pub http: Http,
    pub runs: Runs,
}

impl Service {
    pub fn new() -> Self {
        Self::of(builder(tools()))
    }

    pub fn of(builder: ToolboxBuilder<Runs>) -> Self {
        let runs = Runs::default();
        let toolbox = builder.build_with(runs.clone()).unwrap();
        let add = |tokens: BearerTokens, caller: Caller| tokens.token(caller.id(), caller.clone());
        let tokens = callers().into_iter().fold(BearerTokens::new(), add);
        let http = toolbox.http(URL, tokens).unwrap();
        Self {
            toolbox,
            http,
            runs,
        }
    }

    pub fn document(&self) -> Value {
        serde_json::from_str(&self.toolbox.openapi(URL).unwrap()).unwrap()
    }

    pub fn those(&self, rule: fn(&Definition) -> bool) -> Vec<&Definition> {
        let tools: Vec<_> = self.toolbox.definitions().filter(|t| rule(t)).collect();
        assert!(!tools.is_empty(), "the fixture lacks a kind of tool");
        tools
    }
}

// The surface, restated from the requirements.

pub fn is_direct(tool: &Definition) -> bool {
    !tool.is_hidden() && tool.rank().is_some() && tool.action_exception().is_none()
}

pub fn is_target(tool: &Definition) -> bool {
    let unsupported = matches!(
        tool.action_exception(),
        Some(ActionException::Unsupported(_))
    );
    !tool.is_hidden() && !unsupported && !is_direct(tool)
}

pub fn is_absent(tool: &Definition) -> bool {
    !is_direct(tool) && !is_target(tool)
}

pub fn takes_word(tool: &Definition) -> bool {
    tool.input_schema() == Word::SCHEMA
}

pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}
