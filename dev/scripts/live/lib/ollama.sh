# Source this from a bash script to get a real model on loopback. It installs Ollama and
# SmolLM2-135M-Instruct under LIVE_DIR on first use, which takes micromamba, python3 and curl.
#
# Exports OLLAMA_URL; the model's name is `smol`. An EXIT trap stops the server, so a script that
# sets its own trap afterwards must call `stop_ollama` from it.
#
# With SMOL=360 it is SmolLM2-360M-Instruct in 8 bits, named `smol360`; SMOL=1700 is the 1.7B.

mkdir -p "${LIVE_DIR:-target/live}/ollama"
ollama_dir=$(cd "${LIVE_DIR:-target/live}/ollama" && pwd)
smol=smol${SMOL:-} modelfile=$ollama_dir/Modelfile${SMOL:-}

install_ollama() {
    [ -x "$ollama_dir/env/bin/ollama" ] ||
        micromamba create -q -y -p "$ollama_dir/env" -c conda-forge 'ollama=0.24.0=cpu*'
    [ -e "$modelfile" ] && return

    python3 -m pip install -q --disable-pip-version-check --upgrade \
        --target "$ollama_dir/python" huggingface_hub
    PYTHONPATH="$ollama_dir/python" python3 - "${SMOL:-135}" "$ollama_dir/$smol" <<'PYTHON'
import sys
from huggingface_hub import hf_hub_download

for name in ["config.json", "generation_config.json", "tokenizer.json",
             "tokenizer_config.json", "special_tokens_map.json", "model.safetensors"]:
    size = "1.7B" if sys.argv[1] == "1700" else f"{sys.argv[1]}M"
    hf_hub_download(f"HuggingFaceTB/SmolLM2-{size}-Instruct", name, local_dir=sys.argv[2])
PYTHON
    # Written last: it marks the download as complete.
    cat >"$modelfile" <<MODELFILE
FROM ./$smol
TEMPLATE """{{range .Messages}}<|im_start|>{{.Role}}
{{.Content}}<|im_end|>
{{end}}<|im_start|>assistant
"""
MODELFILE
}

start_ollama() {
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    export OLLAMA_URL="http://127.0.0.1:$port"
    local log="$ollama_dir/serve-$port.log"
    local ollama=(env HOME="$ollama_dir" OLLAMA_MODELS="$ollama_dir/models"
        OLLAMA_HOST="127.0.0.1:$port" OLLAMA_NO_CLOUD=1 "$ollama_dir/env/bin/ollama")

    # Some forms under test make it allocate without end, so it gets 2 GiB, or 8 for the largest
    # model. One crashes it, and its runner lives on, so it gets a process group too.
    set -m
    (ulimit -d $(((${SMOL:-0} > 360 ? 8 : 2) << 20)) && exec "${ollama[@]}" serve) >"$log" 2>&1 &
    ollama_pid=$!
    set +m
    trap stop_ollama EXIT

    if curl -fs -o /dev/null --retry 30 --retry-delay 1 --retry-connrefused "$OLLAMA_URL/api/version" &&
        { "${ollama[@]}" show "$smol" || "${ollama[@]}" create "$smol" ${SMOL:+--quantize q8_0} -f "$modelfile"; } >>"$log" 2>&1; then
        return
    fi
    echo "Ollama did not start with its model. The end of $log:" >&2
    tail -n 20 "$log" >&2
    return 1
}

stop_ollama() {
    kill -- "-$ollama_pid" 2>/dev/null || true
    wait "$ollama_pid" 2>/dev/null || true
}

install_ollama
start_ollama
