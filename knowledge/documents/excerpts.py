"""Picks the sentences of a passage that a reply should say, and writes them as plain text."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from knowledge import languages
from knowledge.documents.places import is_place
from knowledge.documents.terms import is_extra
from knowledge.text import fold

if TYPE_CHECKING:
    from knowledge.documents.splitting import Sentence

# How far a sentence may score below the best, in logarithms of odds.
CLOSE = 1.3  # it may as well be the answer
WITHIN_REACH = 2.5  # it is worth telling for a word of the question that the best lacks
ON_THE_SUBJECT = 5.0
PRONOUN_WITHIN = 2  # words


def choose(
    sentences: Sequence["Sentence"],
    scores: Sequence[float],
    met: Sequence[set[str]],
    topics: Sequence[set[str]],
    language: str,
) -> list["Sentence"]:
    """`met` and `topics` hold, for each sentence, the question's words and topics that it speaks of."""
    behind = [max(scores) - score for score in scores]
    likely = _likely(behind, met)
    best, chosen = min(likely, key=behind.__getitem__), set()
    for at in likely:
        siblings = [i for i, other in enumerate(sentences) if other["block"] == sentences[at]["block"]]
        others = [other for other in siblings if other != at]
        if sentences[at]["kind"] == "prose":
            # In a paragraph of two sentences, one usually qualifies the other.
            pair = at == best and len(others) == 1 and behind[others[0]] <= ON_THE_SUBJECT
            chosen.update(siblings if pair else [at])
        elif any(_outdone(met[at], met[other], at == best) for other in others if other in likely):
            continue
        elif _stands_out(sentences[at], at, others, behind, met):
            chosen.add(at)
        elif at == best or behind[at] <= CLOSE / 2:
            # One line of a list or table would mislead, unless the question itself picks that line.
            chosen.update(siblings)
    chosen = chosen or {best}
    if all(_denies(sentences[at]["text"], language) for at in chosen) and not any(map(is_place, met[best])):
        chosen.update(_rule_above(best, sentences, topics, language))
    told = [sentences[at] for at in sorted(_with_neighbours(chosen, sentences, language))]
    # "Bought the wrong size?" leads a reader of the document on, but has no place in a reply.
    return [sentence for sentence in told if not sentence["text"].endswith("?")] or told


def _likely(behind: Sequence[float], met: Sequence[set[str]]) -> set[int]:
    order = sorted(range(len(behind)), key=behind.__getitem__)
    likely = {at for at in order[:3] if behind[at] <= CLOSE}
    for at in order:
        # A question in two parts, like price and time, may be answered in two places.
        lacking = met[at].difference(*(met[other] for other in likely))
        is_named = any(is_place(word) or is_extra(word) for word in lacking)
        if len(likely) < 4 and lacking and (behind[at] <= WITHIN_REACH or is_named):
            likely.add(at)
    return likely


def _rule_above(
    exception: int, sentences: Sequence["Sentence"], topics: Sequence[set[str]], language: str
) -> list[int]:
    """Told alone, "Sale items cannot be returned" reads as a no to every return."""
    rules = [
        at
        for at, sentence in enumerate(sentences[:exception])
        if sentence["kind"] == "prose"
        and topics[exception] <= topics[at]
        and not _denies(sentence["text"], language)
    ]
    return rules[:1] if topics[exception] else []


def _denies(sentence: str, language: str) -> bool:
    denials = languages.words("documents", language)["denials"]
    return any(word in denials for word in re.findall(r"\w+", sentence.lower()))


def _outdone(own: set[str], other: set[str], best: bool) -> bool:
    """The line that scores best gives way only to one for the customer's place."""
    return other > own and (not best or any(map(is_place, other - own)))


def _stands_out(
    line: "Sentence", at: int, others: list[int], behind: Sequence[float], met: Sequence[set[str]]
) -> bool:
    """Rows look too much alike for anything but a word to tell them apart, and steps belong together."""
    named = any(met[at] - met[other] for other in others)
    ahead = all(behind[other] - behind[at] > WITHIN_REACH for other in others)
    return {"row": named, "step": ahead}.get(line["kind"], named or ahead)


def _with_neighbours(chosen: set[int], sentences: Sequence["Sentence"], language: str) -> set[int]:
    """Add what the chosen sentences cannot be understood without, and the exceptions that follow them."""
    leans = [_leans_back(sentence["text"], language) for sentence in sentences]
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


def _leans_back(sentence: str, language: str) -> bool:
    marks, plain = languages.words("documents", language), fold(sentence).replace(",", " ")
    opens = plain.startswith(tuple(f"{fold(words)} " for words in marks["continuations"]))
    return opens or any(word in marks["pronouns"] for word in plain.split()[:PRONOUN_WITHIN])


def as_text(chosen: Iterable["Sentence"], heading: str) -> str:
    """Sentences run on as a paragraph; several lines of a list or table stay lines."""
    listed = list(chosen)
    text, in_list, number = _introduction(listed, heading), False, 0
    for sentence in listed:
        is_line = (
            sentence["kind"] != "prose" and sum(other["block"] == sentence["block"] for other in listed) > 1
        )
        number = number + 1 if sentence["kind"] == "step" else 0
        words = sentence["text"]
        if sentence is listed[-1] and words.endswith(";"):
            words = f"{words[:-1]}."
        if is_line:
            text += f"\n{number}. {words}" if number else f"\n- {words}"
        else:
            text += ("\n" if in_list else " ") + (
                f"{words}." if words[-1].isalnum() and "://" not in words else words
            )
        in_list = is_line
    return text.strip()


def _introduction(listed: list["Sentence"], heading: str) -> str:
    """A list straight under "What is not covered" says the opposite without it."""
    first = listed[0]
    lone_row = first["kind"] == "row" and sum(other["block"] == first["block"] for other in listed) == 1
    if first["block"] or first["kind"] == "prose" or lone_row:
        return ""
    words = re.sub(r"^[\d.]+[.)] ", "", heading)
    return words if words.endswith("?") else f"{words.rstrip(':.')}:"
