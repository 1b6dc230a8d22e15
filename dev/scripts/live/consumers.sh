#!/usr/bin/env bash
# The review's verdicts against llama.cpp, Ollama, llguidance, and the schema checks in OpenAI's and
# Anthropic's clients. It tries a seeded sample of the forms, or with SWEEP=all every one.
set -euo pipefail

mkdir -p "${LIVE_DIR:-target/live}/consumers"
live=$(cd "${LIVE_DIR:-target/live}" && pwd)
dir=$live/consumers

[ -x "$live/ollama/env/bin/ollama" ] ||
    micromamba create -q -y -p "$live/ollama/env" -c conda-forge 'ollama=0.24.0=cpu*'
[ -x "$live/llama.cpp/bin/llama-server" ] ||
    micromamba create -q -y -p "$live/llama.cpp" -c conda-forge 'llama.cpp=9222=cpu*'
[ -d "$dir/node_modules/openai" ] ||
    npm install --silent --no-fund --no-audit --prefix "$dir" openai@6.49.0 @anthropic-ai/sdk@1.25.0
[ -d "$dir/python/gguf" ] ||
    python3 -m pip install -q --disable-pip-version-check --target "$dir/python" gguf==0.19.0
PYTHONPATH=$dir/python python3 dev/scripts/live/lib/dice.py "$dir/dice.gguf"

export NODE_PATH=$dir/node_modules DICE=$dir/dice.gguf
export OLLAMA=$live/ollama/env/bin/ollama LLAMA_SERVER=$live/llama.cpp/bin/llama-server
# The sample for llguidance is among the ordinary tests.
tests=--ignored
[ "${SWEEP:-}" != all ] || tests=--include-ignored
dev/scripts/live/lib/cargo-test --workspace --test review -- "$tests" --nocapture --test-threads 1 sweep::
