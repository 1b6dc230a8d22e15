#!/usr/bin/env bash
# The feature `llama`: a real model in the test's own process, and downloads from a stand-in for the hub.
set -euo pipefail

# With this selection, cargo uses the llama.cpp that it built for `.ci/run`'s clippy.
run() { dev/scripts/live/lib/cargo-test --workspace --all-features --test "$1" -- --include-ignored --test-threads 1 "$2"; }

. dev/scripts/live/lib/ollama.sh
. dev/scripts/live/lib/llama.sh
stop_ollama
run extract local::
run gptform local::
run extract_example a_local_model
