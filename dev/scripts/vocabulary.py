#!/usr/bin/env python3
"""Writes two real vocabularies to target/live/vocabulary, unless they are there already.

smol.json is SmolLM2's, with 49,152 tokens, and large.json is cl100k, with 100,277. Each is a
list of every token's bytes in the order of their ids, where a special token has none.
"""

import base64
import json
import os
import subprocess
import tempfile
import urllib.request
from pathlib import Path

OUT = Path(__file__).resolve().parents[2] / "target/live/vocabulary"


def smol():
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    url = f"{hub}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/tokenizer.json"
    with urllib.request.urlopen(url, timeout=300) as reply:
        tokenizer = json.load(reply)
    # A byte that prints is spelled as itself, and the others take the characters from U+0100 on.
    printing = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    others = [byte for byte in range(256) if byte not in printing]
    byte_of = {chr(byte): byte for byte in printing}
    byte_of |= {chr(0x100 + index): byte for index, byte in enumerate(others)}
    tokens = {id: [byte_of[it] for it in text] for text, id in tokenizer["model"]["vocab"].items()}
    tokens |= {added["id"]: [] for added in tokenizer["added_tokens"]}
    return [tokens.get(id, []) for id in range(max(tokens) + 1)]


def large():
    # The tiktoken-rs crate holds the tokens. Cargo fetches it, and nothing is built.
    with tempfile.TemporaryDirectory() as package:
        Path(package, "Cargo.toml").write_text(
            '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
            '[dependencies]\ntiktoken-rs = "0.7"\n[workspace]\n'
        )
        metadata = subprocess.check_output(["cargo", "metadata", "-q", "--format-version=1"], cwd=package)
    crate = next(it for it in json.loads(metadata)["packages"] if it["name"] == "tiktoken-rs")
    lines = Path(crate["manifest_path"]).with_name("assets").joinpath("cl100k_base.tiktoken").read_text()
    tokens = {int(id): list(base64.b64decode(text)) for text, id in map(str.split, lines.splitlines())}
    # The file leaves out the special tokens, which have the last ids.
    return [tokens.get(id, []) for id in range(100_277)]


OUT.mkdir(parents=True, exist_ok=True)
for make in smol, large:
    path = OUT / f"{make.__name__}.json"
    if not path.exists():
        path.write_text(json.dumps(make(), separators=(",", ":")))
