#!/usr/bin/env bash
# The public JSON, pattern and format suites, and bodies that a model wrote.
set -euo pipefail
. dev/scripts/live/lib/data.sh

dev/scripts/live/lib/cargo-test --workspace --test conformance -- --ignored public_suites::
dev/scripts/live/lib/cargo-test --workspace --test extract -- --ignored --nocapture model_output::
dev/scripts/live/lib/cargo-test --workspace --test extract -- --ignored --nocapture schemas::
dev/scripts/live/lib/cargo-test --workspace --test wall -- --ignored model::recorded
