"""The sentences of composed replies: shipped per language, and rewritten by the owner in the admin."""

from functools import cache
from string import Template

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


class Phrases:
    """`Phrases("pt")("letter.hello", name="Ana")` fills `$name` in the current wording."""

    def __init__(self, language: str) -> None:
        self.language = language
        rewritten = Wording.objects.filter(language=language).values_list("key", "text")
        self._texts = shipped(language) | dict(rewritten)

    def __call__(self, key: str, **values: object) -> str:
        return Template(self._texts[key]).safe_substitute(values)
