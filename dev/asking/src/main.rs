//! How often a small model's value is right, refused or wrong. `run.sh` has the usage.

mod bounds;
mod documents;
#[cfg(feature = "llama")]
mod guided;
mod invoices;
#[cfg(feature = "llama")]
mod llama_server;
mod ollama;
mod texts;

use anyhow::{Result, bail};

use crate::ollama::Ollama;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["bounds", url, model, replies] => bounds::table(Ollama::new(url, model, replies)?).await,
        [set @ ("documents" | "drafts"), url, model, replies] => {
            documents::table(
                Ollama::new(url, model, replies)?,
                invoices::all(set == "drafts"),
            )
            .await
        }
        #[cfg(feature = "llama")]
        ["guided", gguf, server] => guided::table(gguf, server).await,
        _ => bail!(
            "usage: asking bounds|documents|drafts OLLAMA_URL MODEL REPLIES_FILE\n   or, with the feature `llama`: asking guided GGUF LLAMA_SERVER"
        ),
    }
}
