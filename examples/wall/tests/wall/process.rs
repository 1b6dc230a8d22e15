//! Starts the binary, and talks to it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_wall");

/// A path for a database, and the folder to keep until the test ends.
pub fn scratch() -> (PathBuf, TempDir) {
    let folder = TempDir::new().unwrap();
    (folder.path().join("wall.db"), folder)
}

pub fn note(text: &str) -> String {
    json!({"author": "Ada", "content": [{"type": "text", "text": text}]}).to_string()
}

pub fn stored_bodies(db: &Path) -> Vec<String> {
    let db = Connection::open(db).unwrap();
    let check = db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
    assert_eq!(check.unwrap(), "ok");
    let mut select = db.prepare("SELECT body FROM posts ORDER BY id").unwrap();
    let bodies = select.query_map([], |row| row.get(0)).unwrap();
    bodies.map(Result::unwrap).collect()
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub http: reqwest::Client,
}

impl Client {
    pub fn new(url: String) -> Self {
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        Self { url, http }
    }

    pub async fn arrive(&self) -> Value {
        let reply = self.http.get(&self.url).send().await.unwrap();
        serde_json::from_slice(&reply.bytes().await.unwrap()).unwrap()
    }

    pub async fn page(&self) -> String {
        let request = self.http.get(&self.url).header("accept", "text/html");
        request.send().await.unwrap().text().await.unwrap()
    }

    pub async fn try_post(&self, body: &str) -> reqwest::Result<(u16, String)> {
        let reply = self
            .http
            .post(&self.url)
            .body(body.to_owned())
            .send()
            .await?;
        Ok((reply.status().as_u16(), reply.text().await?))
    }

    pub async fn post(&self, body: &str) -> u16 {
        self.try_post(body).await.unwrap().0
    }
}

/// A running wall. Dropping it sends `SIGKILL`.
pub struct Wall {
    pub child: Child,
    pub client: Client,
    /// The second line that it printed.
    pub hint: String,
}

impl Wall {
    pub fn start(db: &Path) -> Self {
        Self::start_with(db, &["--rate-limit", "0"])
    }

    pub fn start_with(db: &Path, flags: &[&str]) -> Self {
        Self::spawn(Command::new(BINARY).args(flags), db)
    }

    /// Starts it under a resource limit, written as for the shell's `ulimit`.
    pub fn start_limited(db: &Path, limit: &str) -> Self {
        let script = format!(r#"trap '' XFSZ; ulimit {limit}; exec "$@" --rate-limit 0"#);
        let mut shell = Command::new("sh");
        Self::spawn(
            shell
                .args(["-c", &script, "sh", BINARY])
                .stderr(Stdio::null()),
            db,
        )
    }

    pub fn spawn(command: &mut Command, db: &Path) -> Self {
        command.args(["--listen", "127.0.0.1:0", "--db"]).arg(db);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut line = || lines.next().expect("the wall did not start").unwrap();
        let url = line().rsplit(' ').next().unwrap().to_owned();
        Self {
            child,
            client: Client::new(url),
            hint: line(),
        }
    }

    pub fn signal(mut self, name: &str) -> ExitStatus {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        self.child.wait().unwrap()
    }
}

impl Drop for Wall {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
