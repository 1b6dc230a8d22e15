#!/usr/bin/env bash
# gptform against TLS and a real model.
set -euo pipefail

run() { dev/scripts/live/lib/cargo-test --workspace --test gptform -- --ignored --nocapture --test-threads 1 "$1"; }

. dev/scripts/live/lib/ollama.sh
. dev/scripts/live/lib/llama.sh
run live::
