#!/usr/bin/env bash
# Runs the tests that need other programs, and installs those under target/live.
# Usage: dev/scripts/live.sh [NAME]...   where each NAME is a script in dev/scripts/live. The default is all.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ $# -eq 0 ]; then
    for script in dev/scripts/live/*.sh; do set -- "$@" "$(basename "$script" .sh)"; done
fi

failed=()
for name; do
    echo "== live: $name"
    bash "dev/scripts/live/$name.sh" || failed+=("$name")
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "live tests failed: ${failed[*]}" >&2
    exit 1
fi
