#!/usr/bin/env bash
# The tables of right and wrong values: run.sh bounds|documents|drafts [360 | 1700], the model's millions of parameters.
# `drafts` has other documents than `documents`, for choosing the prompt's words.
# It installs Ollama and the model under target/live, and keeps the replies there, so a run that is
# stopped goes on where it was.
set -euo pipefail
cd "$(dirname "$0")/../.."

SMOL=${2:-360}
. dev/scripts/live/lib/ollama.sh
cargo run -p asking -- "${1:-documents}" "$OLLAMA_URL" "$smol" "$ollama_dir/replies.jsonl"
