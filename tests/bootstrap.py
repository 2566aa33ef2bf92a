"""Gives each test process a new home, before Django reads its settings."""

import atexit
import os
import shutil
import tempfile

for variable in list(os.environ):
    if variable.startswith("MAILROOM_") and variable != "MAILROOM_CACHE":
        del os.environ[variable]
for variable in ("DATABASE_URL", "CHROMA_URL", "OLLAMA_URL"):
    os.environ.pop(variable, None)

os.environ["MAILROOM_HOME"] = tempfile.mkdtemp(prefix="mailroom-test-")
atexit.register(shutil.rmtree, os.environ["MAILROOM_HOME"], ignore_errors=True)
