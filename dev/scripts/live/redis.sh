#!/usr/bin/env bash
# Runs the store's test suite, a failover, and two replicas of the archive, on a real Redis or Valkey server.
# It uses $REDIS_SERVER or one on the PATH, and otherwise installs Valkey from conda-forge.
set -euo pipefail

dir=${LIVE_DIR:-target/live}/valkey
server=${REDIS_SERVER:-$(command -v valkey-server || command -v redis-server || true)}
if [ -z "$server" ]; then
  if [ ! -x "$dir/bin/valkey-server" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "Install valkey-server, redis-server or micromamba first." >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$(realpath -m "$dir")" --channel conda-forge valkey-server
  fi
  server=$(realpath "$dir/bin/valkey-server")
fi
"$server" --version

scratch=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill "$pid"; wait; rm -rf "$scratch"' EXIT

# A server whose port is taken exits, and the next try picks another.
start() {
  port=$((20000 + RANDOM % 10000))
  "$server" --bind 127.0.0.1 --port "$port" --save "" --dir "$scratch" >"$scratch/log" 2>&1 &
  pid=$!
  for _ in $(seq 100); do
    grep -qs "Ready to accept connections" "$scratch/log" && return
    kill -0 "$pid" 2>/dev/null || { pid=; return 1; }
    sleep 0.1
  done
  kill "$pid"
  pid=
  return 1
}
start || start || start || { cat "$scratch/log" >&2; exit 1; }

export REDIS_SERVER=$server REDIS_URL=redis://127.0.0.1:$port
dev/scripts/live/lib/cargo-test --workspace --test challenge --test archive -- --ignored on_redis:: outages:: replicas::
