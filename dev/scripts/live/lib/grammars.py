"""Puts schemas to llama.cpp or Ollama: grammars.py llama.cpp|ollama PROGRAM MODEL.gguf

Each line of input is {"schema", "patience"}, the latter in seconds. Each line of output is
{"refused": why} or {"bodies": those that the model finished}. Some schemas crash the server, or make
it allocate or loop without end, so it gets one thread and 1 GiB, and is started again as needed.
"""

import http.client
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time

NAME, PROGRAM, MODEL = sys.argv[1:]
BODIES, TOKENS = 4, 100
SAMPLING = {"temperature": 1, "top_k": 0, "top_p": 1, "min_p": 0, "repeat_penalty": 1}


def confine():
    os.setsid()
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Server:
    def __init__(self, home):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        env = dict(os.environ, HOME=home, OLLAMA_MODELS=home, OLLAMA_NO_CLOUD="1")
        env["OLLAMA_HOST"] = f"127.0.0.1:{self.port}"
        quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if NAME == "ollama":
            arguments, health = ["serve"], "/api/version"
        else:
            arguments = ["-m", MODEL, "--port", str(self.port), "-t", "1", "-np", "1", "--cache-ram", "0"]
            health = "/health"
        self.process = subprocess.Popen([PROGRAM, *arguments], preexec_fn=confine, **quiet)
        deadline = time.monotonic() + 60
        while self.request("GET", health, None, 60)[0] != 200:
            if time.monotonic() > deadline or self.process.poll() is not None:
                self.stop()
                sys.exit(f"{NAME} did not start")
            time.sleep(0.02)
        modelfile = os.path.join(home, "Modelfile")
        if NAME == "ollama" and not os.path.exists(modelfile):
            with open(modelfile, "w") as file:
                file.write(f"FROM {os.path.abspath(MODEL)}\n")
            subprocess.run([PROGRAM, "create", "dice", "-f", modelfile], **quiet)

    def stop(self):
        try:
            os.killpg(self.process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        self.process.wait()

    def request(self, method, path, body, patience):
        """The status and the text. The status is 0 if no answer came."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=patience)
        try:
            connection.request(method, path, body and json.dumps(body))
            reply = connection.getresponse()
            return reply.status, reply.read().decode(errors="replace")
        except (OSError, http.client.HTTPException) as error:
            return 0, repr(error)
        finally:
            connection.close()

    def write(self, schema, seed, patience):
        """The status, the text, and whether the model finished it."""
        if NAME == "ollama":
            options = dict(SAMPLING, seed=seed, num_predict=TOKENS, num_thread=1)
            path, body = "/api/generate", dict(model="dice", raw=True, stream=False, format=schema, options=options)
        else:
            path, body = "/completion", dict(SAMPLING, json_schema=schema, seed=seed, n_predict=TOKENS)
        status, text = self.request("POST", path, dict(body, prompt="a"), patience)
        if status != 200:
            return status, text, False
        reply = json.loads(text)
        if NAME == "ollama":
            return status, reply["response"], reply.get("done_reason") == "stop"
        return status, reply["content"], reply["stop_type"] == "eos"


def answer(server, schema, patience):
    bodies, strays = [], 0
    for seed in range(1, BODIES + 1):
        status, text, is_finished = server.write(schema, seed, patience)
        # llama.cpp says this of what it wrote itself, if that is not UTF-8.
        if status == 500 and "Failed to parse input" in text:
            return {"bodies": [text]}
        if status != 200:
            return {"refused": f"{status} {text[:200]}", "is_down": status == 0}
        strays += not text.startswith(tuple('{["-0123456789') + ("true", "false", "null"))
        bodies += [text] * is_finished
    return {"refused": "it wrote with no grammar"} if strays > 1 else {"bodies": bodies}


signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
with tempfile.TemporaryDirectory() as home:
    server = Server(home)
    try:
        for line in sys.stdin:
            result = answer(server, **json.loads(line))
            if result.get("is_down"):
                server.stop()
                server = Server(home)
            print(json.dumps(result), flush=True)
    finally:
        server.stop()
