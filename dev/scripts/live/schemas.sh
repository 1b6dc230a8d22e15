#!/usr/bin/env bash
# Compiles and tries public JSON Schemas: every 12th, or with EVERY=1 all. Arguments go to schema-trials.
set -euo pipefail
. dev/scripts/live/lib/data.sh
. dev/scripts/live/lib/trials.sh

trials "$GPT_TEST_DATA" --every "${EVERY:-12}" "$@"
