//! `act` with stand-ins for `claude` and `codex`. They show what is sent, not what the real
//! programs make of it.

use std::{fs, os::unix::fs::symlink};

use serde_json::{Value, json};

use crate::{
    mock::{Mock, reply},
    run::{Ran, Scratch, note_form},
};

const HOSTILE: &str = "--version $(touch x) `y` \"'\\\n[a]\u{7f}\0 @secret.txt";
const TRUST: &str = "--trust-address-with-my-files";
const BODY: &str = "{\"text\": \"hi\"}\n";

struct Call {
    args: Vec<String>,
    scratch: Scratch,
}

impl Call {
    fn of(program: &str) -> Self {
        let messages = json!([{"role": "user", "content": HOSTILE}]);
        let address = Mock::address(
            json!({"p": HOSTILE, "m": messages, "s": note_form(5)}),
            reply("200 OK", "{}"),
        );
        let scratch = Scratch::new().with("body", BODY);
        let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gptform/stand-in.sh");
        symlink(stand_in, scratch.0.path().join(program)).unwrap();
        let own_home = scratch.0.path().join("own");
        fs::create_dir(&own_home).unwrap();
        for name in ["auth.json", "AGENTS.md"] {
            fs::write(own_home.join(name), "").unwrap();
        }
        let mut command = scratch.command(&[
            "act",
            &address.url,
            "--with",
            program,
            "--model",
            "m1",
            TRUST,
        ]);
        Ran::from(command.env("CODEX_HOME", own_home)).expect(0, "accepted");
        assert_eq!(address.posts()[0].body, BODY.as_bytes());

        let mut call = Self {
            args: Vec::new(),
            scratch,
        };
        call.args = call
            .read("args")
            .split_terminator('\0')
            .map(str::to_owned)
            .collect();
        assert_eq!(call.after("--model"), "m1");
        assert!(!call.args.iter().any(|it| it.starts_with("--version")));
        let input = call.read("input");
        assert!(!input.contains(['@', '$']));
        let said = parse(input.lines().nth(1).unwrap());
        assert!(said["content"].as_str().unwrap().starts_with(HOSTILE));
        call
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.scratch.0.path().join(name)).unwrap()
    }

    fn after(&self, flag: &str) -> &str {
        &self.args[self.args.iter().position(|it| it == flag).unwrap() + 1]
    }
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn claude_gets_text_and_no_tools() {
    let call = Call::of("claude");
    assert_eq!(call.after("--tools"), "");
    assert!(call.args.iter().any(|it| it == "--no-session-persistence"));
    assert_eq!(parse(call.after("--json-schema")), crate::act::roomy_note());
    assert!(
        call.after("--system-prompt")
            .ends_with(&HOSTILE.replace('\0', "\u{fffd}"))
    );
    assert_eq!(call.read("folder"), "");
}

#[test]
fn claude_loads_none_of_the_users_instructions_or_hooks() {
    let call = Call::of("claude");
    assert_eq!(parse(call.after("--settings"))["disableAllHooks"], true);
    for name in ["SAFE_MODE", "DISABLE_CLAUDE_MDS", "DISABLE_AUTO_MEMORY"] {
        assert!(
            call.read("switches")
                .contains(&format!("CLAUDE_CODE_{name}=1\n"))
        );
    }
}

#[test]
fn codex_gets_one_toml_string_and_no_shell() {
    let call = Call::of("codex");
    assert_eq!(call.after("-s"), "read-only");
    assert_eq!(call.read("home"), "auth.json\n");
    assert!(call.args.iter().any(|it| it == "features.shell_tool=false"));
    assert_eq!(parse(&call.read("schema")), crate::act::roomy_note());
    let setting = call
        .args
        .iter()
        .find_map(|it| it.strip_prefix("developer_instructions="))
        .unwrap();
    assert!(!setting.contains(char::is_control));
    assert!(
        parse(setting)
            .as_str()
            .unwrap()
            .ends_with(&HOSTILE.replace('\0', "\u{fffd}"))
    );
}

#[test]
fn a_missing_or_failing_program_is_trouble() {
    let address = Mock::address(crate::mock::arrival(note_form(5)), String::new());
    let scratch = Scratch::new();
    scratch
        .run(&["act", &address.url, "--with", "codex"])
        .expect(2, TRUST);
    let act = || scratch.run(&["act", &address.url, "--with", "codex", TRUST]);
    act().expect(2, "cannot run `codex`");
    let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gptform/stand-in.sh");
    symlink(stand_in, scratch.0.path().join("codex")).unwrap();
    act().expect(2, "`codex` failed");
    assert!(address.posts().is_empty());
}
