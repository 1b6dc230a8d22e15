# Source this from a script that needs the public test sets, which CONTRIBUTING.md lists. It fails
# without them, and live.sh knows such a script by this file's name.

if [ ! -d "${GPT_TEST_DATA:-}" ]; then
    echo "GPT_TEST_DATA must name a folder of public test sets: see CONTRIBUTING.md" >&2
    exit 1
fi
# Cargo runs a test in its package's folder.
GPT_TEST_DATA=$(realpath "$GPT_TEST_DATA")
export GPT_TEST_DATA
