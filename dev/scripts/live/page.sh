#!/usr/bin/env bash
# Headless Chromium fills in and posts the default page. Set SCREENSHOTS to a folder for pictures.
set -euo pipefail

mkdir -p "${LIVE_DIR:-target/live}/page"
dir=$(cd "${LIVE_DIR:-target/live}/page" && pwd)

[ -d "$dir/node_modules/playwright-core" ] ||
    npm install --silent --no-fund --no-audit --prefix "$dir" playwright-core@1

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    if [ "$(id -u)" != 0 ]; then
        echo "Install Chromium, or set CHROMIUM to its path." >&2
        exit 1
    fi
    apt-get update -qq
    apt-get install -qq -y --no-install-recommends chromium >/dev/null
fi

export CHROMIUM=${CHROMIUM:-$(command -v chromium)} NODE_PATH=$dir/node_modules
dev/scripts/live/lib/cargo-test --workspace --test wall -- --ignored --test-threads 1 browser::
