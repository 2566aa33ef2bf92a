"""Web search through the owner's SearXNG. Only staff questions reach it, never a customer's mail."""

import httpx
from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from agents.ask import Citation
from agents.ask.evidence import Evidence, nothing, say
from config.errors import MailroomError
from knowledge.text import storable

SECONDS = 15
RESULTS_SHOWN = 3


class _Result(BaseModel):
    url: str = ""
    title: str = ""
    content: str | None = None


class _Results(BaseModel):
    results: list[_Result]


def available() -> bool:
    return bool(settings.MAILROOM_SEARXNG_URL)


def search(query: str, language: str) -> Evidence:
    results = [found for found in _results(query, language) if found.url.startswith(("https://", "http://"))]
    if not (shown := results[:RESULTS_SHOWN]):
        return nothing(language, "no_web")
    lines = [f"- {_line(found.title)}: {_line(found.content or '')}" for found in shown]
    sources = [Citation(label=_line(found.url), url=storable(found.url)) for found in shown]
    return Evidence("\n".join([say(language, "web"), *lines]), sources=sources)


def _results(query: str, language: str) -> list[_Result]:
    try:
        response = httpx.get(
            f"{settings.MAILROOM_SEARXNG_URL}/search",
            params={"q": query, "format": "json", "language": language},
            timeout=SECONDS,
            trust_env=False,
        )
        return _Results.model_validate_json(response.raise_for_status().content).results
    except (httpx.HTTPStatusError, ValidationError) as error:
        raise MailroomError(_("SearXNG gave no results as JSON. Add json to its search.formats.")) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise MailroomError(_("SearXNG does not answer at MAILROOM_SEARXNG_URL.")) from error


def _line(text: str) -> str:
    return Truncator(" ".join(storable(text).split())).chars(300)
