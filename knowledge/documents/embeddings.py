"""The model behind an index, as LangChain embeddings: the built-in encoder, or one of Ollama's."""

from functools import lru_cache

import httpx
from django.conf import settings
from langchain_core.embeddings import Embeddings

from config.errors import MailroomError
from knowledge import encoder

OLLAMA_SECONDS = 120
OLLAMA_QUESTION_SECONDS = 20
OLLAMA_BATCH = 32
_SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: "
# What each family was trained to see before a question, and before a document.
PREFIXES = {
    "nomic-embed-text": ("search_query: ", "search_document: "),
    "embeddinggemma": ("task: search result | query: ", "title: none | text: "),
    "mxbai-embed-large": (_SEARCH_INSTRUCTION, ""),
    "snowflake-arctic-embed2": ("query: ", ""),
    "snowflake-arctic-embed": (_SEARCH_INSTRUCTION, ""),
    "e5-": ("query: ", "passage: "),
}


class EmbeddingError(MailroomError):
    pass


class BuiltIn(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(encoder.encode(texts).tolist())

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class Ollama(Embeddings):
    def __init__(self, model: str, url: str) -> None:
        from langchain_ollama import OllamaEmbeddings

        self.model, self.url = model, url
        self.prefixes = next((pair for family, pair in PREFIXES.items() if family in model), ("", ""))
        self.clients = {
            seconds: OllamaEmbeddings(model=model, base_url=url, client_kwargs={"timeout": seconds})
            for seconds in (OLLAMA_SECONDS, OLLAMA_QUESTION_SECONDS)
        }

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        marked = [self.prefixes[1] + text for text in texts]
        batches = (marked[start : start + OLLAMA_BATCH] for start in range(0, len(marked), OLLAMA_BATCH))
        return [vector for batch in batches for vector in self._embed(batch, OLLAMA_SECONDS)]

    def embed_query(self, text: str) -> list[float]:
        return self._embed([self.prefixes[0] + text], OLLAMA_QUESTION_SECONDS)[0]

    def _embed(self, texts: list[str], seconds: int) -> list[list[float]]:
        from ollama import ResponseError

        try:
            return self.clients[seconds].embed_documents(texts)
        except (ResponseError, ConnectionError, httpx.HTTPError) as error:
            raise EmbeddingError(
                f"Ollama at {self.url} gave no embeddings with {self.model}: {error}. "
                f"Check that it runs, and run `ollama pull {self.model}`."
            ) from error


def embeddings_for(model: str) -> Embeddings:
    return _ollama(model, settings.OLLAMA_URL) if model else BuiltIn()


@lru_cache(maxsize=2)
def _ollama(model: str, url: str) -> Ollama:
    return Ollama(model, url)
