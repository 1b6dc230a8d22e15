#!/usr/bin/env bash
# The model client against Ollama and llama-server: long prompts, and a runner that dies.
set -euo pipefail

. dev/scripts/live/lib/ollama.sh
. dev/scripts/live/lib/llama.sh
curl -fs -o /dev/null "$OLLAMA_URL/api/create" -d '{"model":"narrow","from":"smol","parameters":{"num_ctx":256,"num_thread":1}}'
OLLAMA_PID=$ollama_pid dev/scripts/live/lib/cargo-test --workspace --test clients -- --ignored --nocapture --test-threads 1 live::
