#!/usr/bin/env bash
# Has the real pydantic and zod write a schema for each kind of field, and takes those through gptform.
set -euo pipefail

sources=$PWD/dev/scripts/live/generators
work="${LIVE_DIR:-$PWD/target/live}/generators"
mkdir -p "$work"
(
    cd "$work"
    [ -d node_modules/zod ] || npm install --silent --prefix . zod@4
    [ -x venv/bin/python ] || python3 -m venv venv
    venv/bin/pip install --quiet --disable-pip-version-check 'pydantic[email]>=2.12,<3'
    venv/bin/python "$sources/pydantic_kinds.py" >pydantic.json
    for target in draft-2020-12 draft-7 openapi-3.0; do
        node "$sources/zod.mjs" "$target" >"zod-$target.json"
    done
)
GPT_GENERATED=$(realpath "$work") dev/scripts/live/lib/cargo-test --workspace --test gptform -- --ignored generators::
