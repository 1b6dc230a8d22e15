#!/usr/bin/env bash
# The differential test on random types, and then valgrind: dev/scripts/long-run.sh [FIRST_SEED] [PROGRAMS] [BODIES_EACH]
# A program that fails stays in target/long-run, to be read and run again.
set -euo pipefail
cd "$(dirname "$0")/../.."

first=${1:-1} programs=${2:-20} bodies=${3:-50000}
directory() { cargo metadata --format-version 1 --no-deps | sed -E "s/.*\"$1\":\"([^\"]*)\".*/\1/"; }
target=$(directory target_directory)
deps=$(directory build_directory)/debug/deps

dev/scripts/optimised.sh build --package conformance
mkdir -p "$target/long-run"
for seed in $(seq "$first" $((first + programs - 1))); do
  program=$target/long-run/seed_$seed
  "$target/debug/random-types" "$seed" 25 >"$program.rs"
  rustc --edition 2024 "$program.rs" -o "$program" \
    --extern conformance="$target/debug/libconformance.rlib" -L dependency="$deps"
  "$program" "$bodies"
  rm "$program" "$program.rs"
done

REPLIES=1000000 dev/scripts/optimised.sh test --workspace --test extract -- --nocapture generated::

# The reader's tests that look at a body's ends, under a memory checker.
cargo test --workspace --test conformance \
  --config "target.'cfg(all())'.runner = 'valgrind --quiet --error-exitcode=1'" \
  -- page_boundary:: rejections:: exactness::
