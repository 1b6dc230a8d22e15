#!/usr/bin/env bash
# gptform against TLS and a real model, and the review's verdicts against real Ollama.
set -euo pipefail

run() { cargo test --workspace --test gptform -- --ignored --nocapture --test-threads 1 "$1"; }

. dev/scripts/live/lib/ollama.sh
run live::
# Last: it ends with a form that takes this Ollama down.
run consumers::ollama
