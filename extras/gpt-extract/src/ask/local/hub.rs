//! Fetches a file from the Hugging Face hub.

use std::path::PathBuf;
use std::{env, fs};

use hf_hub::Cache;
use hf_hub::api::sync::{ApiBuilder, ApiError};
use indicatif::ProgressBar;

use crate::ask::{Failure, FailureKind};

/// The place in the cache of `name`, which is `owner/repo/file`.
pub(super) fn fetch(name: &str) -> Result<PathBuf, Failure> {
    let (repo, file) = split(name).ok_or_else(|| {
        let why = format!("`hf:{name}` names no file on the hub; write hf:owner/repo/file.gguf");
        Failure::new(FailureKind::NoSuchModel, why)
    })?;
    let cache =
        env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |it| Cache::new(it.into()));
    if let Some(path) = cache.model(repo.to_owned()).get(file) {
        return Ok(path);
    }
    let bar = ProgressBar::no_length();
    let outcome = download(&cache, repo, file, &bar);
    bar.finish_and_clear();
    outcome.map_err(|failure| Failure {
        message: format!("cannot download hf:{name}: {failure}"),
        ..failure
    })
}

/// The parts go into a URL and a path as they are, so they must mean nothing special in either.
fn split(name: &str) -> Option<(&str, &str)> {
    let is_plain = |part: &str| {
        !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '?', '#', '%', ' '])
    };
    let (slash, _) = name.match_indices('/').nth(1)?;
    name.split('/')
        .all(is_plain)
        .then(|| (&name[..slash], &name[slash + 1..]))
}

fn download(cache: &Cache, repo: &str, file: &str, bar: &ProgressBar) -> Result<PathBuf, Failure> {
    let mut api = ApiBuilder::from_env().with_cache_dir(cache.path().clone());
    if let Some(token) = env::var("HF_TOKEN").ok().filter(|it| !it.is_empty()) {
        api = api.with_token(Some(token));
    }
    let repo = api.build().map_err(explain)?.model(repo.to_owned());
    let path = repo
        .download_with_progress(file, bar.clone())
        .map_err(explain)?;

    // hf-hub keeps whatever came before the connection was closed, if the reply stated no length.
    let io = |error| explain(ApiError::IoError(error));
    let (size, due) = (
        fs::metadata(&path).map_err(io)?.len(),
        bar.length().unwrap_or(0),
    );
    if size != due {
        let blob = fs::canonicalize(&path).map_err(io)?;
        fs::remove_file(blob).map_err(io)?;
        // This is a link to the blob, unless the system has no links.
        _ = fs::remove_file(path);
        let why = format!("{size} bytes came, and the file has {due}; try again");
        return Err(Failure::new(FailureKind::Connection, why));
    }
    Ok(path)
}

fn explain(error: ApiError) -> Failure {
    // hf-hub does not export the type of this error, so the status is taken from its words.
    let words = error.to_string();
    let status = words
        .rsplit_once("http status: ")
        .and_then(|(_, it)| it.parse().ok());
    let (kind, why) = match (status, error) {
        (Some(404), _) => (FailureKind::NoSuchModel, "the hub has no such file"),
        (Some(401 | 403), _) => (
            FailureKind::Authentication,
            "the repository does not exist, or it is private or gated and HF_TOKEN gives no access to it",
        ),
        (Some(429), _) => (FailureKind::RateLimit, &*words),
        (Some(_), _) => (FailureKind::Server, &*words),
        (_, ApiError::LockAcquisition(_)) => (
            FailureKind::Request,
            "another program is downloading it; try again when that is done",
        ),
        _ => (FailureKind::Connection, &*words),
    };
    Failure {
        status,
        ..Failure::new(kind, why)
    }
}
