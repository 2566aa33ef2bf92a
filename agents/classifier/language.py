"""The language to answer in."""

from agents.state import Mail
from knowledge.languages.detection import detect

__all__ = ["detect", "language_of"]


def language_of(mail: Mail, shop_language: str) -> str:
    """The mail's own language; when it shows none, the conversation's, then the shop's."""
    language = shop_language
    for text in (mail["subject"], *(turn["text"] for turn in mail["history"][-4:]), mail["text"]):
        language = detect(text, language)
    return language
