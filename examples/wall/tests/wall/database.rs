use std::fs;
use std::path::Path;
use std::process::Command;

use rusqlite::Connection;

use crate::process::{BINARY, Wall, note, scratch, stored_bodies};

/// A file as version 1 wrote it. Every later wall has to read this.
const VERSION_1: &str = r#"
    PRAGMA application_id = 0x77616c6c;
    PRAGMA user_version = 1;
    CREATE TABLE posts (
        id INTEGER PRIMARY KEY, posted_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        actor TEXT, body TEXT NOT NULL
    ) STRICT;
    INSERT INTO posts VALUES
        (1, '2030-01-31 23:59:59', 'curl', '{"author":"Bo","content":[{"type":"text","text":"old"}]}'),
        (2, '2030-01-31 23:59:59', NULL, '"stored under another form"');
"#;

fn execute(db: &Path, sql: &str) {
    Connection::open(db).unwrap().execute_batch(sql).unwrap();
}

fn assert_refused_and_untouched(db: &Path, message: &str) {
    let before = fs::read(db).unwrap();
    let mut command = Command::new(BINARY);
    let output = command
        .args(["--listen", "127.0.0.1:0", "--db"])
        .arg(db)
        .output()
        .unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        error.contains(message) && error.contains("wall.db"),
        "{error}"
    );
    assert_eq!(fs::read(db).unwrap(), before);
}

#[tokio::test]
async fn an_accepted_body_outlives_sigkill_byte_for_byte() {
    let (db, _folder) = scratch();
    let body = "\t{\"content\": [{\"text\":\"\\u0068i\\u0000\", \"type\":\"text\"}],\r\n\"author\":\"日本\"} ";
    let wall = Wall::start(&db);
    assert_eq!(wall.client.post(body).await, 200);
    let before = (wall.client.arrive().await, wall.client.page().await);
    drop(wall);

    let wall = Wall::start(&db);
    assert_eq!(
        (wall.client.arrive().await, wall.client.page().await),
        before
    );
    assert_eq!(stored_bodies(&db), [body]);
}

#[test]
fn a_new_file_states_its_format_version() {
    let (db, _folder) = scratch();
    drop(Wall::start(&db));
    let db = Connection::open(db).unwrap();
    let pragma = |name| {
        db.pragma_query_value(None, name, |row| row.get::<_, i32>(0))
            .unwrap()
    };
    assert_eq!(
        (pragma("application_id"), pragma("user_version")),
        (0x7761_6c6c, 1)
    );
}

#[tokio::test]
async fn version_1_is_read_and_a_note_that_no_longer_fits_is_kept_but_not_shown() {
    let (db, _folder) = scratch();
    execute(&db, VERSION_1);
    let wall = Wall::start(&db);
    let only = serde_json::json!([{"role": "user", "content": "Bo: old"}]);
    assert_eq!(wall.client.arrive().await["m"], only);
    assert_eq!(wall.client.post(&note("new")).await, 200);
    assert_eq!(stored_bodies(&db).len(), 3);
}

#[test]
fn a_newer_format_is_refused() {
    let (db, _folder) = scratch();
    execute(&db, &format!("{VERSION_1} PRAGMA user_version = 2"));
    assert_refused_and_untouched(
        &db,
        "its format is version 2, and this wall reads version 1",
    );
}

#[test]
fn another_programs_file_is_refused() {
    let (db, _folder) = scratch();
    execute(&db, "CREATE TABLE invoices (total)");
    assert_refused_and_untouched(&db, "another program's database");
    fs::write(&db, "Dear diary,\n").unwrap();
    assert_refused_and_untouched(&db, "not a database");
}

#[tokio::test]
async fn a_locked_database_gives_500_and_then_recovers() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    let other = Connection::open(&db).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_eq!(wall.client.post(&note("locked out")).await, 500);
    assert_eq!(wall.client.arrive().await["m"], serde_json::json!([]));
    drop(other);
    assert_eq!(wall.client.post(&note("in")).await, 200);
    assert_eq!(stored_bodies(&db), [note("in")]);
}

#[tokio::test]
async fn a_file_that_cannot_grow_gives_500_and_loses_no_accepted_note() {
    let (db, _folder) = scratch();
    let wall = Wall::start_limited(&db, "-f 128");
    let mut accepted = Vec::new();
    for body in (0..60).map(|number| note(&number.to_string())) {
        match wall.client.post(&body).await {
            200 => accepted.push(body),
            status => assert_eq!(status, 500),
        }
    }
    assert!((1..60).contains(&accepted.len()), "{}", accepted.len());
    assert!(wall.client.page().await.contains("Ada"));
    drop(wall);
    assert_eq!(stored_bodies(&db), accepted);
}

#[cfg(unix)]
#[tokio::test]
async fn a_read_only_database_stops_the_start_and_leaves_nothing_behind() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let (db, folder) = scratch();
    let wall = Wall::start(&db);
    assert_eq!(wall.client.post(&note("kept")).await, 200);
    assert!(wall.signal("TERM").success());

    // Root may write anything, so then the wall runs as nobody, by a path that nobody can reach.
    let is_root = fs::metadata(&db).unwrap().uid() == 0;
    let binary = folder.path().join("wall");
    assert!(
        Command::new("cp")
            .arg(BINARY)
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    let command = || {
        let mut command = Command::new(&binary);
        if is_root {
            command.uid(65534).gid(65534);
        }
        command
    };
    let permit =
        |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    permit(folder.path(), 0o777);
    permit(&db, 0o444);

    let output = command()
        .args(["--listen", "127.0.0.1:0", "--db"])
        .arg(&db)
        .output()
        .unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        error.contains("wall.db") && error.contains("read-only"),
        "{error}"
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    permit(&db, 0o666);
    let wall = Wall::spawn(&mut command(), &db);
    assert_eq!(wall.client.post(&note("added")).await, 200);
    assert_eq!(stored_bodies(&db), [note("kept"), note("added")]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_log_on_a_full_disk_changes_no_reply() {
    let (db, _folder) = scratch();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let wall = Wall::spawn(Command::new(BINARY).arg("--explain").stderr(full), &db);
    assert_eq!(wall.client.post("{}").await, 422);
    assert_eq!(wall.client.post(&note("kept")).await, 200);
}
