#!/usr/bin/env bash
# A real model writes under an address's form, and its bytes are posted unchanged.
set -euo pipefail

run() { cargo test --workspace --test wall -- --ignored --nocapture --test-threads 1 "$1"; }

if [ -n "${GPT_TEST_DATA:-}" ]; then
    # Cargo runs a test in its package's folder.
    GPT_TEST_DATA=$(cd "$GPT_TEST_DATA" && pwd) run model::recorded
else
    echo "GPT_TEST_DATA is not set, so the recorded bodies are not tested" >&2
fi

. dev/scripts/live/lib/ollama.sh
run model::ollama
