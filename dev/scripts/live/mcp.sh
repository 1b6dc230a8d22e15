#!/usr/bin/env bash
# The notes example against the official MCP SDK for Python, and openapi-spec-validator.
set -euo pipefail

venv="${LIVE_DIR:-target/live}/mcp"
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check mcp==2.4.1 openapi-spec-validator==0.9.0

MCP_PYTHON="$(cd "$venv" && pwd)/bin/python"
export MCP_PYTHON
dev/scripts/live/lib/cargo-test --workspace --test notes_example -- --ignored
