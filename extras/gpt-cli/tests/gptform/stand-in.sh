#!/bin/sh
# Stands in for `claude` or `codex`: records how it was called, and prints a prepared body.
here=${0%/*}
PATH=/usr/bin:/bin
printf '%s\0' "$@" >"$here/args"
cat >"$here/input"
env | grep '^CLAUDE_CODE_.*=1$' >"$here/switches"
ls -A >"$here/folder"
[ -z "$CODEX_HOME" ] || ls -A "$CODEX_HOME" >"$here/home"
[ ! -e form.json ] || cp form.json "$here/schema"
cat "$here/body"
