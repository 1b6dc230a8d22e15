#!/usr/bin/env bash
# Takes the examples' forms to types and back.
set -euo pipefail
. dev/scripts/live/lib/trials.sh

trials --round-trip snapshots
