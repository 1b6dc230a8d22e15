//! A client of one's own is a closure. This one plays what a model once wrote, token by token.

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use gpt_extract::ask::{ClientError, Model, Reply, Request};

/// SmolLM2-360M-Instruct wrote these under Ollama, for the sample text.
const REPLIES: &str = include_str!("recorded.json");

pub fn model() -> impl Model {
    let replies: Vec<Vec<String>> = serde_json::from_str(REPLIES).expect("it is lists of tokens");
    let mut replies = replies.into_iter();
    let pause = Duration::from_millis(if stderr().is_terminal() { 40 } else { 0 });
    let slowly = move |token: String| async move {
        tokio::time::sleep(pause).await;
        Ok::<_, ClientError>(token)
    };
    move |_: Request| {
        let tokens = replies.next();
        async move {
            let tokens = tokens.ok_or("no more replies were recorded")?;
            Ok(Reply::stream(stream::iter(tokens).then(slowly)))
        }
    }
}
