"""Gets a model ready for use: finds Ollama, pulls the model, tries it and stores the choice."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import httpx
import ollama
from django.conf import settings

from agents.chat import Agent, calls, context, prompts
from agents.chat.providers import ollama_client_options
from agents.chat.reading import ANSWER_TOKENS, Opinion
from config.errors import MailroomError

INSTALL = """\
Install it from https://ollama.com/download (macOS: brew install ollama), start it, and run this \
command again. If Ollama runs on another machine, set OLLAMA_URL."""
TRIAL_MAIL = "Hello, how much would 3 blue umbrellas cost?"
FINDING_SECONDS = 5

_NAME = re.compile(r"[\w][\w.:/@+-]{0,199}", re.ASCII)


@dataclass(frozen=True)
class Trial:
    seconds: float
    understood: bool


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise MailroomError(f"{name[:80]!r} is not a model's name, like qwen3.5:9b.")


def installed_models() -> set[str]:
    try:
        with _client(timeout=FINDING_SECONDS) as client:
            return {model.model for model in client.list().models if model.model}
    except (ConnectionError, httpx.HTTPError, httpx.InvalidURL, ollama.ResponseError, ValueError) as error:
        advice = "It is installed here: start it with “ollama serve”." if shutil.which("ollama") else INSTALL
        raise MailroomError(f"Ollama does not answer at {_shown_url()}. {advice}") from error


def has_model(name: str) -> bool:
    return bool({name.lower(), f"{name.lower()}:latest"} & {model.lower() for model in installed_models()})


def pull(name: str) -> Iterator[ollama.ProgressResponse]:
    try:
        with _client() as client:
            yield from client.pull(name, stream=True)
    except (ConnectionError, httpx.HTTPError, ollama.ResponseError) as error:
        cause = error.error if isinstance(error, ollama.ResponseError) else error
        raise MailroomError(f"Ollama could not pull {name}: {cause}") from error


def try_model(name: str) -> Trial:
    """Has the model read one easy mail, as it will read real ones."""
    began = time.monotonic()
    mail = context.fenced("new_mail", TRIAL_MAIL)
    opinion = calls.structured(name, prompts.READ, mail, Opinion, max_tokens=ANSWER_TOKENS)
    categories = {request.category for request in opinion.requests}
    quantities = [product.quantity for product in opinion.products]
    understood = opinion.sender == "customer" and categories == {"product"} and quantities == [3]
    return Trial(time.monotonic() - began, understood)


def variable_for(agent: Agent | None) -> str:
    return f"MAILROOM_{(agent or 'chat').upper()}_MODEL"


def _client(**options: float) -> closing[ollama.Client]:
    return closing(ollama.Client(settings.OLLAMA_URL, **ollama_client_options() | options))


def _shown_url() -> str:
    return re.sub(r"//[^/]*@", "//", settings.OLLAMA_URL)
