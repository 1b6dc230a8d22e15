"""Writes a model that knows nothing: dice.py FILE.gguf

Its tokens are single bytes, and it picks each at random. Held to a grammar, it writes whatever the
grammar allows, thousands of bytes a second, and so shows which bounds a runtime enforces.
"""

import sys

import gguf
import numpy as np

WIDTH = 32
SPECIAL = ["<unk>", "<s>", "</s>"]

tokens = SPECIAL + [f"<0x{byte:02X}>" for byte in range(256)]
# What ends a value is favoured, so that most bodies get finished.
odds = {**{byte: -20 for byte in range(128, 256)}, **{ord(c): 2.5 for c in '"]},'}, ord(" "): -1}
logits = [-30, -30, 2.5] + [odds.get(byte, 0) for byte in range(256)]

model = gguf.GGUFWriter(sys.argv[1], "llama")
model.add_context_length(2048)
model.add_embedding_length(WIDTH)
model.add_feed_forward_length(WIDTH)
model.add_block_count(1)
model.add_head_count(1)
model.add_head_count_kv(1)
model.add_layer_norm_rms_eps(1e-5)
model.add_file_type(gguf.LlamaFileType.ALL_F32)
model.add_tokenizer_model("llama")
model.add_token_list(tokens)
model.add_token_scores([0.0] * len(tokens))
model.add_token_types(
    [gguf.TokenType.UNKNOWN] + [gguf.TokenType.CONTROL] * 2 + [gguf.TokenType.BYTE] * 256
)

ones = np.ones(WIDTH, np.float32)
model.add_tensor("token_embd.weight", np.tile(ones, (len(tokens), 1)))
model.add_tensor("output.weight", np.outer(logits, ones / WIDTH).astype(np.float32))
for name in ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]:
    model.add_tensor(f"{name}.weight", ones)
for name in ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]:
    model.add_tensor(f"blk.0.{name}.weight", np.zeros((WIDTH, WIDTH), np.float32))

model.write_header_to_file()
model.write_kv_data_to_file()
model.write_tensors_to_file()
model.close()
