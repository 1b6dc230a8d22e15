//! What needs more than Rust. `dev/scripts/live/gptform.sh` runs these.

use std::{fs, io::Write, net::TcpListener, process::Command};

use crate::{
    mock::{Request, arrival, reply},
    probe::real_address,
    run::{Ran, Scratch, note_form},
};

#[test]
#[ignore = "needs Ollama: dev/scripts/live/gptform.sh"]
fn a_real_model_acts_through_both_apis() {
    let ollama = std::env::var("OLLAMA_URL").expect("OLLAMA_URL");
    for runtime in ["ollama", "openai"] {
        let (url, accepted) = real_address();
        let limits = ["--max-tokens", "100", "--tries", "6", "--json"];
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

#[test]
#[ignore = "needs the openssl command, and SSL_CERT_FILE to be read: dev/scripts/live/gptform.sh"]
fn https_is_reached_only_with_a_trusted_certificate() {
    let scratch = Scratch::new();
    let make = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem \
                -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    Ran::from(
        Command::new("openssl")
            .args(make.split_whitespace())
            .current_dir(&scratch.0),
    )
    .expect(0, "");
    let read = |name| fs::read(scratch.0.path().join(name)).unwrap();
    let identity = native_tls::Identity::from_pkcs8(&read("cert.pem"), &read("key.pem")).unwrap();
    let acceptor = native_tls::TlsAcceptor::new(identity).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener
            .incoming()
            .filter_map(|it| acceptor.accept(it.ok()?).ok())
        {
            Request::read(&mut stream).unwrap();
            stream
                .write_all(reply("200 OK", arrival(note_form(5))).as_bytes())
                .unwrap();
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
