#!/usr/bin/env bash
# The tables of right and wrong values: run.sh bounds|documents|drafts|guided [360 | 1700], the model's millions of parameters.
# `drafts` has other documents than `documents`, for choosing the prompt's words.
# `guided` compares the guide with llama.cpp's own grammar. It builds llama.cpp, and keeps no replies.
# It installs Ollama and the model under target/live, and keeps the replies there, so a run that is
# stopped goes on where it was.
set -euo pipefail
cd "$(dirname "$0")/../.."

SMOL=${2:-360}
. dev/scripts/live/lib/ollama.sh
if [ "${1:-}" = guided ]; then
    . dev/scripts/live/lib/llama.sh
    stop_ollama
    exec cargo run -p asking --features llama -- guided "$GGUF" "$LLAMA_SERVER"
fi
cargo run -p asking -- "${1:-documents}" "$OLLAMA_URL" "$smol" "$ollama_dir/replies.jsonl"
