//! Has a model fill in a `Trip`, and shows the value as it grows.

mod recorded;
mod screen;

use clap::Parser;
use extract::Trip;
use gpt_extract::Extractor;
use gpt_extract::ask::{AnyModel, Ask, Genai, genai::chat::ChatOptions};

const SAMPLE: &str = "Ines takes the train to Vienna for four nights. \
                      She plans to hear an opera, eat cake and see the old library.";

/// From a sentence to a typed value. With no model named, it plays replies that one once wrote.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// What the traveller wrote
    #[arg(requires = "real", default_value = SAMPLE, hide_default_value = true)]
    text: String,
    /// A model that Ollama has, such as llama3.2; or gpt-…, claude-… or gemini-…, with its key in the environment
    #[arg(long, value_name = "NAME", group = "real")]
    model: Option<String>,
    /// Where the model is served, if not in the usual place
    #[arg(long, value_name = "URL", requires = "model")]
    endpoint: Option<String>,
    /// A model to run in this process: FILE.gguf, or hf:owner/repo/file.gguf. It needs `--features llama`
    #[arg(long, value_name = "FILE", group = "real", conflicts_with = "endpoint")]
    gguf: Option<String>,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Options {
        text,
        model,
        endpoint,
        gguf,
    } = Options::parse();
    eprintln!("{text}\n");
    let mut screen = screen::Screen::new();
    // Each of these runtimes holds its model to the schema. A small model that reads it too copies from it.
    let ask = Ask::new(format!("{text}\n\nWrite this trip as JSON.")).show_schema(false);
    let ask = ask.watch(move |progress| screen.show(progress));

    let trips = Extractor::<Trip>::new();
    let answer = match (model, gguf) {
        (Some(name), _) => {
            let mut model = Genai::new(name)?.options(ChatOptions::default().with_temperature(0.0));
            if let Some(url) = endpoint {
                model = model.endpoint(&url);
            }
            trips.ask(&model, ask).await?
        }
        (_, Some(source)) => trips.ask(local(&source).await?, ask).await?,
        (None, None) => trips.ask(recorded::model(), ask).await?,
    };
    for change in &answer.changes {
        eprintln!("mended {change}");
    }
    println!("{:#?}", answer.value);
    Ok(())
}

#[cfg(feature = "llama")]
async fn local(source: &str) -> anyhow::Result<AnyModel> {
    Ok(gpt_extract::ask::Local::load(source).await?.into())
}

#[cfg(not(feature = "llama"))]
async fn local(_: &str) -> anyhow::Result<AnyModel> {
    anyhow::bail!(
        "--gguf needs the feature `llama`: cargo run -p extract --features llama -- --gguf FILE"
    )
}
