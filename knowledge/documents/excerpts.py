"""Picks the sentences of a passage that a reply should say, and writes them as plain text."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from knowledge import languages
from knowledge.text import fold

if TYPE_CHECKING:
    from knowledge.documents.splitting import Sentence

CLOSE = 0.1  # a sentence that scores within this of the best is as likely to be the answer


def choose(
    sentences: Sequence["Sentence"], scores: Sequence[float], met: Sequence[set[str]], language: str
) -> list["Sentence"]:
    """`met` holds, for each sentence, the question's words that it speaks of."""
    order = sorted(range(len(sentences)), key=lambda at: -scores[at])
    best = order[0]
    chosen = {at for at in order[:3] if scores[best] - scores[at] <= CLOSE and met[at] >= met[best]}
    for at in order:
        # A question in two parts, like price and time, may be answered in two places.
        if len(chosen) < 4 and met[at].difference(*(met[other] for other in chosen)):
            chosen.add(at)
    for at in list(chosen):
        siblings = [i for i, other in enumerate(sentences) if other["block"] == sentences[at]["block"]]
        singled_out = any(met[at] - met[other] for other in siblings)
        # One line of a list or table would mislead, unless the question itself picks that line.
        whole_list = sentences[at]["kind"] == "step" or (sentences[at]["kind"] != "prose" and not singled_out)
        # In a paragraph of two sentences, one usually qualifies the other.
        pair = sentences[at]["kind"] == "prose" and at == best and len(siblings) == 2
        if whole_list or pair:
            chosen.update(siblings)
    told = [sentences[at] for at in sorted(_with_neighbours(chosen, sentences, language))]
    # "Bought the wrong size?" leads a reader of the document on, but has no place in a reply.
    return [sentence for sentence in told if not sentence["text"].endswith("?")] or told


def _with_neighbours(chosen: set[int], sentences: Sequence["Sentence"], language: str) -> set[int]:
    """Add what the chosen sentences cannot be understood without, and the exceptions that follow them."""
    openings = tuple(f"{fold(words)} " for words in languages.words("documents", language)["continuations"])
    leans = [fold(sentence["text"]).replace(",", " ").startswith(openings) for sentence in sentences]
    blocks = [sentence["block"] for sentence in sentences]
    whole = set(chosen)
    for at in chosen:
        first = blocks.index(blocks[at])
        if first and sentences[first - 1]["text"].endswith(":"):
            whole.add(first - 1)
        if leans[at] and at:
            whole.update([at - 1] if at > first else (i for i in range(at) if blocks[i] == blocks[at - 1]))
        if at + 1 < len(sentences):
            # A lone sentence above a list introduces it, unless a line of that list is already chosen.
            introduces = first == at and sentences[at]["kind"] == "prose" != sentences[at + 1]["kind"]
            if (introduces and chosen == {at}) or (sentences[at]["text"].endswith(":") and max(chosen) == at):
                whole.update(i for i in range(at + 1, len(sentences)) if blocks[i] == blocks[at + 1])
            elif (leans[at + 1] or sentences[at]["text"].endswith("?")) and blocks[at + 1] - blocks[at] <= 1:
                whole.add(at + 1)
    return whole


def as_text(chosen: Iterable["Sentence"]) -> str:
    """Sentences run on as a paragraph; several lines of a list or table stay lines."""
    listed = list(chosen)
    text, in_list, number = "", False, 0
    for sentence in listed:
        is_line = (
            sentence["kind"] != "prose" and sum(other["block"] == sentence["block"] for other in listed) > 1
        )
        number = number + 1 if sentence["kind"] == "step" else 0
        words = sentence["text"]
        if is_line:
            text += f"\n{number}. {words}" if number else f"\n- {words}"
        else:
            text += ("\n" if in_list else " ") + (
                f"{words}." if words[-1].isalnum() and "://" not in words else words
            )
        in_list = is_line
    return text.strip()
