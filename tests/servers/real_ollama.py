"""A real Ollama on a free loopback port, with a model so small that it talks nonsense."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager

import httpx
from filelock import FileLock
from huggingface_hub import snapshot_download

from config import home
from config.services.programs import installed

MODEL = "smollm2-135m"
SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
SOURCE_FILES = ["*config.json", "model.safetensors", "tokenizer.json", "special_tokens_map.json"]
# One thread: on a busy machine, several spend their time waiting for each other.
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


@contextmanager
def real_ollama():
    """Yields its URL."""
    program, folder = installed("ollama", "ollama * cpu*") / "ollama", home.cache() / "ollama-test-model"
    folder.mkdir(exist_ok=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as user:
        own = {
            "HOME": user,
            "OLLAMA_HOST": url,
            "OLLAMA_MODELS": str(folder / "models"),
            "OLLAMA_NO_CLOUD": "1",
        }
        env = {"PATH": os.environ["PATH"], **own}
        server = subprocess.Popen(
            [program, "serve"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            with FileLock(f"{folder}.lock"):
                if MODEL not in _models(url, server):
                    source = folder / "source"
                    snapshot_download(SOURCE, local_dir=source, allow_patterns=SOURCE_FILES)
                    (source / "Modelfile").write_text(MODELFILE)
                    subprocess.run(
                        [program, "create", MODEL], cwd=source, env=env, check=True, capture_output=True
                    )
            yield url
        finally:
            server.terminate()
            server.wait()


def _models(url, server):
    while server.poll() is None:
        try:
            return httpx.get(f"{url}/api/tags", trust_env=False).text
        except httpx.TransportError:
            time.sleep(0.1)
    raise RuntimeError(f"Ollama exited with status {server.returncode}.")
