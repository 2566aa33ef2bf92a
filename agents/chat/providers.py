"""Connects to a model by its name: Ollama's, or `openai:NAME` and `gemini:NAME` with their extras."""

from contextlib import closing, suppress
from typing import Any

import httpx
from django.conf import settings
from langchain_core.language_models import BaseChatModel

from config.errors import MailroomError

Schema = dict[str, Any]

PROBE_SECONDS = 10.0
NO_OLLAMA = "Ollama does not answer at OLLAMA_URL."
_LANGCHAIN_PROVIDERS = {"openai": "openai", "gemini": "google_genai"}


def provider_of(name: str) -> str:
    prefix, _colon, rest = name.partition(":")
    return prefix if rest and prefix in _LANGCHAIN_PROVIDERS else "ollama"


def ollama_client_options() -> dict[str, Any]:
    # Customers' mail must not detour through a proxy that the environment happens to name.
    return {"timeout": settings.MAILROOM_CHAT_SECONDS, "trust_env": False}


def is_frozen(name: str) -> bool:
    """Ollama lists its models at once, however busy they are. Other servers cannot be asked so."""
    if provider_of(name) != "ollama":
        return False
    import ollama

    client = ollama.Client(settings.OLLAMA_URL, **ollama_client_options() | {"timeout": PROBE_SECONDS})
    try:
        with closing(client), suppress(ollama.ResponseError, ValueError):  # any answer will do
            client.list()
    except (ConnectionError, httpx.TransportError):
        return True
    return False


def connect(name: str, *, max_tokens: int) -> BaseChatModel:
    if (provider := provider_of(name)) != "ollama":
        return _hosted(provider, name.partition(":")[2], max_tokens)
    from langchain_ollama import ChatOllama

    return ChatOllama(
        model=name,
        base_url=settings.OLLAMA_URL,
        client_kwargs=ollama_client_options(),
        temperature=0,
        reasoning=False,
        # Ollama silently cuts a prompt that passes num_ctx, and JSON output can trail whitespace for ever.
        num_ctx=settings.MAILROOM_CHAT_CONTEXT,
        num_predict=max_tokens,
    )


def call_options(name: str, schema: Schema | None = None) -> dict[str, Any]:
    """What each call passes, in the provider's own words."""
    match provider_of(name):
        case "ollama":
            # Streamed, so that a slow model can be told from a silent one.
            return {"stream": True, "format": schema}
        case "openai" if schema:
            return {
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "schema": schema},
                }
            }
        case "gemini" if schema:
            return {"response_mime_type": "application/json", "response_json_schema": schema}
    return {}


def _hosted(provider: str, model: str, max_tokens: int) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    # A server on one's own network often wants no key, but the client insists on having one.
    options: dict[str, Any] = {"api_key": settings.MAILROOM_CHAT_API_KEY or "none"}
    if provider == "openai" and settings.MAILROOM_OPENAI_URL:
        options["base_url"] = settings.MAILROOM_OPENAI_URL
    elif not settings.MAILROOM_CHAT_API_KEY:
        raise MailroomError("Set MAILROOM_CHAT_API_KEY to the provider's key.")
    try:
        connected: BaseChatModel = init_chat_model(
            model,
            model_provider=_LANGCHAIN_PROVIDERS[provider],
            max_tokens=max_tokens,
            timeout=settings.MAILROOM_CHAT_SECONDS,
            max_retries=0,
            **options,
        )
    except ImportError as error:
        raise MailroomError(f"Install Mailroom with its “{provider}” extra to use this model.") from error
    return connected
