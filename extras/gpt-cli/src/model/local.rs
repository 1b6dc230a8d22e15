//! `--with llama`: a model in this process.

use anyhow::{Result, bail};
use gpt_extract::ask::AnyModel;

use super::Args;

#[cfg(feature = "llama")]
pub async fn load(args: &Args) -> Result<AnyModel> {
    let Some(source) = &args.model else {
        bail!("`llama` needs --model FILE.gguf, or --model hf:owner/repo/file.gguf");
    };
    let mut model = gpt_extract::ask::Local::load(source).await?;
    if let Some(tokens) = args.max_tokens {
        model = model.max_tokens(tokens as usize);
    }
    if let Some(threads) = args.threads {
        model = model.threads(threads.into());
    }
    Ok(model.into())
}

#[cfg(not(feature = "llama"))]
pub async fn load(_: &Args) -> Result<AnyModel> {
    bail!(
        "this gptform was built without `llama`; add `--features llama` to the `cargo install` or `cargo build` \
         that made it, which then needs cmake, libclang and a C++ compiler"
    )
}
