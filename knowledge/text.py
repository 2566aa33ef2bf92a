"""Small text helpers that every package needs."""

import unicodedata


def storable(text: str) -> str:
    """Postgres and the checkpointer refuse NULs and lone surrogates."""
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def fold(text: str) -> str:
    """Lower case without accents, for comparing words as people type them."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in decomposed if not unicodedata.combining(char))
