//! What needs more than Rust. `dev/scripts/live/gptform.sh` runs these.

use std::{io::Write, net::TcpListener, process::Command, sync::Arc};

use rustls::{ServerConfig, ServerConnection, StreamOwned, pki_types::pem::PemObject};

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
