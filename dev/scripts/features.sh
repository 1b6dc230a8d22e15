#!/usr/bin/env bash
# Checks each library with no feature, and with each feature alone. A workspace build unites
# features, and so hides one that leans on another.
set -euo pipefail
cd "$(dirname "$0")/../.."

features() {
    cargo metadata --format-version 1 --no-deps | python3 -c '
import json, sys
package, = (p for p in json.load(sys.stdin)["packages"] if p["name"] == sys.argv[1])
print(*(name for name in package["features"] if name != "default"))' "$1"
}

for package in gpt-form gpt-runtime gpt-compiler gpt-schema gpt-extract gpt-challenge gpt-tools; do
    for feature in "" $(features "$package"); do
        # Each set of features compiles llama.cpp anew, which takes minutes. `.ci/run` checks it with all the others on.
        [ "$feature" != llama ] || continue
        echo "$package: ${feature:-no feature}"
        cargo clippy --quiet --locked --package "$package" \
            --no-default-features --features "$feature" -- -D warnings
    done
done

# These hand a form to a library that holds it in a map, which must not sort its members.
for alone in "gpt-runtime --features schemars" "gpt-compiler --features json-schema" gpt-tools; do
    # shellcheck disable=SC2086 # Each is several words.
    tree=$(cargo tree --package $alone --no-default-features --edges normal --prefix none --format '{p} {f}')
    grep -q '^serde_json .*preserve_order' <<<"$tree" || { echo "$alone: no preserve_order" >&2; exit 1; }
done

cargo test --quiet --locked --package gpt-runtime --features serde,serde_json/arbitrary_precision --test flattened

linked=$(cargo tree --package gpt-runtime --edges normal,no-proc-macro --prefix none | tail -n +2)
[ "$(wc -l <<<"$linked")" -le 3 ] || { echo "gpt-runtime links over 3 crates: $linked" >&2; exit 1; }
