//! What needs more than Rust. `dev/scripts/live/gptform.sh` runs these.

use std::{
    io::Write,
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    sync::Arc,
    time::Duration,
};

use rustls::{ServerConfig, ServerConnection, StreamOwned, pki_types::pem::PemObject};
use serde_json::json;

use crate::{
    act::accepting,
    mock::{Mock, Request, arrival, reply},
    probe::real_address,
    run::{Ran, Scratch, note_form},
    servers::{server, streamed},
};

#[test]
#[ignore = "needs Ollama: dev/scripts/live/gptform.sh"]
fn a_real_model_acts_through_both_apis() {
    let ollama = std::env::var("OLLAMA_URL").expect("OLLAMA_URL");
    for runtime in ["ollama", "openai"] {
        let (url, accepted) = real_address();
        // The model makes the body up, and is too small to keep to a bound that it is only told.
        let limits = [
            "--max-tokens",
            "100",
            "--tries",
            "6",
            "--json",
            "--cut-to-fit",
        ];
        let args = [
            &["act", &url, "--with", runtime, "--endpoint", &ollama],
            &limits[..],
        ]
        .concat();
        let ran = Scratch::new().run(&args).expect(0, "accepted");
        println!("{}", ran.err);
        assert_eq!(
            *accepted.lock().unwrap(),
            [ran.json()["body"].as_str().unwrap().as_bytes()]
        );
    }
}

/// As strict as Mistral's and Gemma's.
const ALTERNATING: &str = "\
    {% set turns = messages[1:] if messages[0].role == 'system' else messages %}\
    {% for turn in turns %}{% if turn.role != ['user', 'assistant'][loop.index0 % 2] %}\
    {{ raise_exception('roles must alternate') }}{% endif %}{% endfor %}\
    {% for it in messages %}<|im_start|>{{ it.role }}\n{{ it.content }}<|im_end|>\n{% endfor %}\
    <|im_start|>assistant\n";

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs llama-server and a model: dev/scripts/live/gptform.sh"]
fn llama_server_takes_the_turns_under_a_template_that_demands_they_alternate() {
    let [program, model] = ["LLAMA_SERVER", "GGUF"].map(|name| std::env::var(name).expect(name));
    let place = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let mut command = Command::new(program);
    command.args([
        "--host",
        "127.0.0.1",
        "--port",
        &place.port().to_string(),
        "--model",
        &model,
    ]);
    command.args([
        "--offline",
        "--ctx-size",
        "2048",
        "--threads",
        "1",
        "--jinja",
        "--chat-template",
        ALTERNATING,
    ]);
    let mut server = Stopped(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    while TcpStream::connect(place).is_err() {
        assert_eq!(server.0.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(50));
    }

    // The arrival has a note, and the server answers 503 while it loads.
    let address = Mock::address(arrival(note_form(20)), reply("200 OK", "{}"));
    let endpoint = format!("http://{place}");
    let args = [
        "act",
        &address.url,
        "--with",
        "openai",
        "--endpoint",
        &endpoint,
        "--max-tokens",
        "60",
        "--tries",
        "6",
        "--cut-to-fit",
    ];
    println!("{}", Scratch::new().run(&args).expect(0, "accepted").err);

    let turn = json!({"role": "user", "content": "Hi."});
    let twice = json!({"messages": [turn, turn], "max_tokens": 1}).to_string();
    let mut socket = TcpStream::connect(place).unwrap();
    let head = format!(
        "POST /v1/chat/completions HTTP/1.1\r\nconnection: close\r\ncontent-length: {}",
        twice.len()
    );
    write!(socket, "{head}\r\n\r\n{twice}").unwrap();
    assert!(
        std::io::read_to_string(socket)
            .unwrap()
            .contains("roles must alternate")
    );
}

#[test]
#[ignore = "needs util-linux's `script`, for a terminal: dev/scripts/live/gptform.sh"]
fn a_terminal_shows_the_reply_as_it_comes_and_is_not_driven_by_it() {
    let chunks = ["{\"text\":\"h", "\u{9b}", "i\"}"].map(|it| json!({"content": it}));
    let (address, model) = (accepting(5), server([streamed("ollama", chunks, "stop")]));
    let act = format!(
        "\"$GPTFORM\" act {} --with ollama --endpoint {} --model m",
        address.url, model.url
    );
    let mut script = Command::new("script");
    script
        .args(["-qec", &act, "/dev/null"])
        .env("GPTFORM", env!("CARGO_BIN_EXE_gptform"))
        .env("TERM", "xterm");
    let ran = Ran::from(&mut script).expect(0, "10 bytes > {\"text\":\"h\x1b");
    assert!(ran.out.contains("\\u009b") && !ran.out.contains('\u{9b}'));
}

#[test]
#[ignore = "needs the openssl command, and SSL_CERT_FILE to be read: dev/scripts/live/gptform.sh"]
fn https_is_reached_only_with_a_trusted_certificate() {
    let scratch = Scratch::new();
    let make = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem \
                -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
                -addext basicConstraints=CA:FALSE";
    Ran::from(
        Command::new("openssl")
            .args(make.split_whitespace())
            .current_dir(&scratch.0),
    )
    .expect(0, "");
    let path = |name| scratch.0.path().join(name);
    let chain = vec![PemObject::from_pem_file(path("cert.pem")).unwrap()];
    let key = PemObject::from_pem_file(path("key.pem")).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let config =
        ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            if Request::read(&mut stream).is_ok() {
                let arrival = reply("200 OK", arrival(note_form(5)));
                stream.write_all(arrival.as_bytes()).unwrap();
            }
        }
    });

    scratch.run(&["review", &url]).expect(2, "certificate");
    Ran::from(
        scratch
            .command(&["review", &url])
            .env("SSL_CERT_FILE", "cert.pem"),
    )
    .expect(0, "text: string 1..=5");
}
