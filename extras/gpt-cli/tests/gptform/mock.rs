//! A loopback HTTP server that answers as it is told, and remembers what it was asked.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(stream: impl Read) -> std::io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut head = String::new();
        while reader.read_line(&mut head)? > 2 {}
        let head = head.to_lowercase();
        let length = head
            .lines()
            .find_map(|it| it.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |it| it.parse().unwrap())];
        reader.read_exact(&mut body)?;
        Ok(Self { head, body })
    }

    pub fn is_post(&self) -> bool {
        self.head.starts_with("post")
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// A whole reply. `status` may go on with header lines.
pub fn reply(status: &str, body: impl ToString) -> String {
    let body = body.to_string();
    let headers = format!(
        "content-type: application/json\r\ncontent-length: {}",
        body.len()
    );
    format!("HTTP/1.1 {status}\r\n{headers}\r\nconnection: close\r\n\r\n{body}")
}

pub fn arrival(form: Value) -> Value {
    json!({"p": "Leave a note.", "m": [{"role": "user", "content": "Anyone here?"}], "s": form})
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// An empty answer hangs up.
    pub fn start(mut answer: impl FnMut(&Request) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = Request::read(&stream).unwrap();
                seen.lock().unwrap().push(request.clone());
                let _ = stream.write_all(answer(&request).as_bytes());
            }
        });
        Self { url, requests }
    }

    /// An address that gives every post the same answer.
    pub fn address(arrival: Value, to_posts: String) -> Self {
        Self::start(move |request| match request.is_post() {
            true => to_posts.clone(),
            false => reply("200 OK\r\ngpt-form: abc", &arrival),
        })
    }

    pub fn posts(&self) -> Vec<Request> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|it| it.is_post()).cloned().collect()
    }
}
