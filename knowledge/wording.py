"""The sentences of composed replies: shipped per language, and rewritten by the owner in the admin."""

from functools import cache
from string import Template

from django.db import transaction
from django.db.models import QuerySet

from config.kept import kept
from config.queries import prepared
from knowledge import languages
from knowledge.models import Wording


@cache
def shipped(language: str) -> dict[str, str]:
    """`thanks` in `replies/letter.toml` has the key `letter.thanks`."""
    topics = sorted(path.stem for path in (languages.FOLDER / language / "replies").glob("*.toml"))
    return {
        f"{topic}.{name}": text
        for topic in topics
        for name, text in languages.words(f"replies/{topic}", language).items()
    }


def current(language: str) -> dict[str, str]:
    return shipped(language) | dict(_rewritten(language))


@kept(Wording)
@prepared
def _rewritten(language: str) -> QuerySet[Wording, tuple[str, str]]:
    return Wording.objects.filter(language=language).values_list("key", "text")


def placeholders(key: str) -> list[str]:
    texts = (shipped(language).get(key, "") for language in languages.CODES)
    return sorted({name for text in texts for name in Template(text).get_identifiers()})


@transaction.atomic
def rewrite(language: str, texts: dict[str, str]) -> None:
    """Only what differs is stored, so that the other sentences follow upgrades."""
    changed = {key: text for key, text in texts.items() if text != shipped(language)[key]}
    Wording.objects.filter(language=language, key__in=texts).delete()
    Wording.objects.bulk_create(
        Wording(language=language, key=key, text=text) for key, text in changed.items()
    )


class Phrases:
    """`Phrases("pt")("letter.hello", name="Ana")` fills `$name` in the current wording."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._texts = current(language)

    def __call__(self, key: str, **values: object) -> str:
        return Template(self._texts[key]).safe_substitute(values)
