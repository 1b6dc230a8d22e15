# Source this after ollama.sh. Exports LLAMA_SERVER, and as GGUF the model's file.

llama=$(dirname "$ollama_dir")/llama.cpp
[ -x "$llama/bin/llama-server" ] || micromamba create -q -y -p "$llama" -c conda-forge 'llama.cpp=9222=cpu*'
# Ollama has converted the model already.
GGUF=$(curl -fs "$OLLAMA_URL/api/show" -d "{\"model\":\"$smol\"}" |
    python3 -c 'import json, re, sys; print(re.search("^FROM (.*)", json.load(sys.stdin)["modelfile"], re.M)[1])')
export GGUF LLAMA_SERVER=$llama/bin/llama-server
