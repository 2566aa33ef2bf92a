"""The private Chroma server. Processes that opened its files directly would corrupt the index."""

import json
import os
import socket
import sys
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from config import home
from config.services.keeper import Launch
from config.services.lease import Lease, private_folder

HOST = "127.0.0.1"
# What the `chroma` script does, without importing the 100 MB Python client.
SERVER = """
import contextlib, os, sys, chromadb_rust_bindings
for name in [name for name in os.environ if name.upper().startswith("CHROMA_")]:
    del os.environ[name]  # meant for some other Chroma, it would outrank our options
with contextlib.suppress(KeyboardInterrupt):
    chromadb_rust_bindings.cli(["chroma", *sys.argv[1:]])
"""
OPTIONS = {
    "stdout_tracing": False,  # 3 kB of log for every search
    # Or each search looks its collection up in SQLite four times, which is most of its time.
    "collections_with_segments_provider": {
        "cache": {"lru": {"name": "collections", "capacity": 100}},
        "cache_ttl_secs": 60,
        "permitted_parallelism": 8,
    },
}


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _port_file() -> Path:
    return home.home() / "run" / "chroma.port"


def _launch() -> Launch:
    port, data = free_port(), private_folder("chroma")
    unfinished = _port_file().with_suffix(".new")
    unfinished.write_text(str(port))
    unfinished.replace(_port_file())
    options = _port_file().with_suffix(".yaml")
    place = {"persist_path": str(data), "listen_address": HOST, "port": port}
    options.write_text(json.dumps(OPTIONS | place, ensure_ascii=False), encoding="utf-8")  # JSON is YAML
    command = [sys.executable, "-c", SERVER, "run", str(options)]
    return Launch(command=command, cwd=str(data), user=None, group=None)


def _ready() -> bool:
    connection = HTTPConnection(HOST, int(_port_file().read_text()), timeout=2)
    try:
        connection.request("GET", "/api/v2/heartbeat")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


lease = Lease("chroma", launch=_launch, ready=_ready)


def url() -> str:
    """Where Chroma answers. The first call starts the private server; its port can change later."""
    if given := os.environ.get("CHROMA_URL"):
        return given
    if not lease.held:
        lease.acquire()
    return f"http://{HOST}:{_port_file().read_text()}"
