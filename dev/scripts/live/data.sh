#!/usr/bin/env bash
# Runs the public JSON, pattern and format suites. docs/testing.md says what GPT_TEST_DATA holds.
set -euo pipefail

if [ ! -d "${GPT_TEST_DATA:-}" ]; then
  echo "skipped: GPT_TEST_DATA does not name a folder of public test suites" >&2
  exit 0
fi
GPT_TEST_DATA=$(realpath "$GPT_TEST_DATA")
export GPT_TEST_DATA
cargo test --workspace --test conformance -- --ignored public_suites::
