#!/usr/bin/env bash
# Takes the examples' forms to types and back, and tries public JSON Schemas: every 12th, or with
# EVERY=1 all. GPT_TEST_DATA names the folder of those. Other arguments go to schema-trials.
set -euo pipefail

work="${LIVE_DIR:-target/live}/schemas"
mkdir -p "$work"
cargo build --workspace --all-targets --message-format=json-render-diagnostics >"$work/artifacts.json"
artifact() { grep -o "\"[^\"]*/$1\"" "$work/artifacts.json" | tail -1 | tr -d '"'; }

# The last build of the runtime may be a test's, so take the one that has a library and the features.
runtime=$(grep '"name":"gpt_runtime"' "$work/artifacts.json" | grep '"pattern"' | grep '\.rlib"' |
    grep -o '"[^"]*/libgpt_runtime-[^"]*\.rmeta"' | tail -1 | tr -d '"')
options=(--runtime "${runtime%.rmeta}.rlib" --work "$work" --round-trip snapshots)

if [ -n "${GPT_TEST_DATA:-}" ]; then
    options+=("$GPT_TEST_DATA" --every "${EVERY:-12}")
else
    echo "GPT_TEST_DATA is not set: skipping the public schemas"
fi
"$(artifact schema-trials)" "${options[@]}" "$@"
