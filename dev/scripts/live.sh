#!/usr/bin/env bash
# Runs the tests that need other programs, and installs those under target/live.
# Usage: dev/scripts/live.sh [NAME]...   where each NAME is a script in dev/scripts/live. The default is all,
# but without GPT_TEST_DATA it leaves out those that need the public test sets, and names them.
set -euo pipefail
cd "$(dirname "$0")/../.."

left_out=()
if [ $# -eq 0 ]; then
    for script in dev/scripts/live/*.sh; do
        name=$(basename "$script" .sh)
        if [ -z "${GPT_TEST_DATA:-}" ] && grep -q lib/data.sh "$script"; then
            left_out+=("$name")
        else
            set -- "$@" "$name"
        fi
    done
fi

failed=()
for name; do
    echo "== live: $name"
    bash "dev/scripts/live/$name.sh" || failed+=("$name")
done
if [ ${#left_out[@]} -gt 0 ]; then
    echo "live tests left out, since GPT_TEST_DATA is not set: ${left_out[*]}" >&2
fi
if [ ${#failed[@]} -gt 0 ]; then
    echo "live tests failed: ${failed[*]}" >&2
    exit 1
fi
