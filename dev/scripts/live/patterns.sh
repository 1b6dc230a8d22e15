#!/usr/bin/env bash
# Holds the meaning of random patterns to that of Node.js.
set -euo pipefail

dev/scripts/live/lib/cargo-test --workspace --test form -- --ignored patterns::
