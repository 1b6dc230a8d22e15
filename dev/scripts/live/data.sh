#!/usr/bin/env bash
# The public JSON, pattern and format suites, and bodies that a model wrote.
set -euo pipefail
. dev/scripts/live/lib/data.sh

cargo test --workspace --test conformance -- --ignored public_suites::
cargo test --workspace --test extract -- --ignored --nocapture model_output::
cargo test --workspace --test wall -- --ignored model::recorded
