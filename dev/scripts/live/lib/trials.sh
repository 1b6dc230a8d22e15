# Source this for `trials`, which runs schema-trials against the workspace's build of the runtime.

work="${LIVE_DIR:-target/live}/schemas"
mkdir -p "$work"
cargo build --workspace --all-targets --message-format=json-render-diagnostics >"$work/artifacts.json"
artifact() { grep -o "\"[^\"]*/$1\"" "$work/artifacts.json" | tail -1 | tr -d '"'; }

# The last build of the runtime may be a test's, so take the one that has a library and the features.
runtime=$(grep '"name":"gpt_runtime"' "$work/artifacts.json" | grep '"pattern"' | grep '\.rlib"' |
    grep -o '"[^"]*/libgpt_runtime-[^"]*\.rmeta"' | tail -1 | tr -d '"')

trials() { "$(artifact schema-trials)" --runtime "${runtime%.rmeta}.rlib" --work "$work" "$@"; }
