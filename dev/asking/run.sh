#!/usr/bin/env bash
# The table in docs/asking.md: run.sh [360 | 1700], the model's millions of parameters
# It installs Ollama and the model under target/live, and keeps the replies there, so a run that is
# stopped goes on where it was.
set -euo pipefail
cd "$(dirname "$0")/../.."

SMOL=${1:-360}
. dev/scripts/live/lib/ollama.sh
cargo run -p asking -- "$OLLAMA_URL" "$smol" "$ollama_dir/replies.jsonl"
