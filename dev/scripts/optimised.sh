#!/usr/bin/env bash
# Runs a cargo command with our readers as users ship them: optimised, and with no debug assertions or overflow checks.
# The other crates stay as the tests have built them, which saves minutes against --release.
# Usage: dev/scripts/optimised.sh COMMAND [ARGUMENT]...
set -euo pipefail

settings=()
for package in gpt-runtime gpt-form gpt-extract conformance; do
    for setting in opt-level=3 debug-assertions=false overflow-checks=false; do
        settings+=(--config "profile.dev.package.$package.$setting")
    done
done
exec cargo "$1" "${settings[@]}" "${@:2}"
