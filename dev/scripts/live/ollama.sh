#!/usr/bin/env bash
# A real model writes under an address's form, and its bytes are posted unchanged.
set -euo pipefail

. dev/scripts/live/lib/ollama.sh
cargo test --workspace --test wall -- --ignored --nocapture --test-threads 1 model::ollama
