#!/usr/bin/env bash
# A real model writes under an address's form, and its bytes are posted unchanged. It fills in
# the extract example too, and is stopped in a runaway.
set -euo pipefail

. dev/scripts/live/lib/ollama.sh
dev/scripts/live/lib/cargo-test --workspace --test wall -- --ignored --nocapture --test-threads 1 model::ollama
dev/scripts/live/lib/cargo-test --workspace --test extract_example -- --ignored --nocapture --test-threads 1
dev/scripts/live/lib/cargo-test --manifest-path dev/frameworks/Cargo.toml --target-dir target -- --ignored real_ollama
