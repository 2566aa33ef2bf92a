"""The reviewer: rejects a model's draft unless the findings support all of it.

It errs on the strict side, because a rejection costs only a retry or the composed reply. Its reasons
are in English: they go back to the model, and into the run's steps.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents import claims
from agents.chat import blocks
from agents.state import Answer, Findings, Mail, Reading, Section, Specialist
from knowledge.languages.detection import detect

NEW_WORDS_ALLOWED = 2  # in a sentence, and only while most of its words are the evidence's
ANSWER_KEPT = 0.5
TRANSLATION_SIMILARITY = 0.6
LONGEST = 2  # times the composed reply, beside a few lines of courtesy
COURTESY_CHARACTERS = 400

_DEBRIS = re.compile(r"\{[^{}\n]*\}|\[[^\[\]\n]*\]|</?\w+>")


@dataclass(frozen=True)
class Source:
    text: str
    language: str


def objection(
    body: str,
    *,
    mail: Mail,
    reading: Reading,
    findings: Findings,
    sections: dict[Specialist, Section],
    composed: str,
) -> str | None:
    """Why `body` may not stand in for the composed reply, or None if it may."""
    language = reading["language"]
    outline, fixed = blocks.outline(composed, sections, findings)
    prose = body
    for marker, text in fixed.items():
        if text not in prose:
            return f"The marker {marker} is missing."
        prose = prose.replace(text, "\n", 1)
        outline = outline.replace(marker, "\n", 1)
    if debris := next((found for found in _DEBRIS.findall(prose) if found not in outline), None):
        return f"It contains “{debris[:60]}”, which is not part of a finished reply."
    if len(prose) > LONGEST * len(outline) + COURTESY_CHARACTERS:
        return "It is much longer than the facts call for."
    if detect(prose, language) != language:
        return "It is not in the customer's language."

    answers = findings["researcher"]["answers"] if "researcher" in findings else []
    # The composed reply may repeat a question, and a question is not evidence.
    for question in [mail["subject"], *(answer["question"] for answer in answers)]:
        outline = outline.replace(f"“{question}”", "").replace(f'"{question}"', "")
    foreign = [_source(answer, language) for answer in blocks.to_translate(findings)]
    sources = [Source(outline, language), *foreign]
    names = [item["name"] for item in findings["inventory"]["items"]] if "inventory" in findings else []
    topics = claims.stems(" ".join([mail["sender_name"], *names]), language)
    problems = (
        unsupported_details(prose, language, [*sources, Source("\n".join(names), language)]),
        _unsupported_sentences(prose, language, outline, topics, foreign),
        _missing_answers(prose, language, answers),
        _missing_order_number(prose, outline, reading["order_number"]),
    )
    return next((problem for check in problems for problem in check), None)


def unsupported_details(text: str, language: str, sources: list[Source]) -> Iterator[str]:
    """An objection for each number, date, link, address or commitment that no source has."""
    known = {address for source in sources for address in claims.addresses(source.text)}
    for address in sorted(claims.addresses(text) - known):
        yield f"The link or address “{address}” is not in the findings."
    figures = {figure for source in sources for figure in claims.figures(source.text, source.language)}
    figures |= {(number, "") for number, _unit in figures}
    for (number, unit), written in claims.figures(text, language).items():
        if (number, unit) not in figures:
            yield f"The number {written}{f' ({unit})' if unit else ''} is not in the findings."
    for read, what in ((claims.dates, "date"), (claims.commitments, "promise or claim")):
        known = {key for source in sources for key in read(source.text, source.language)}
        for key, written in read(text, language).items():
            if key not in known:
                yield f"The {what} “{written}” is not in the findings."


def _unsupported_sentences(
    prose: str, language: str, outline: str, topics: set[str], foreign: list[Source]
) -> Iterator[str]:
    known = claims.stems(outline, language)
    originals = claims.sentences(outline)
    for sentence in claims.sentences(prose):
        stems = claims.stems(sentence, language) - (topics - known)
        new = stems - known
        if len(new) > NEW_WORDS_ALLOWED or len(new) > len(stems) / 2:
            if not _translates(sentence, language, foreign):
                yield f"The findings do not say “{sentence[:120]}”."
        elif _contradicts(sentence, stems, originals, language):
            yield f"“{sentence[:120]}” turns around what the findings say."


def _contradicts(sentence: str, stems: set[str], originals: list[str], language: str) -> bool:
    """Whether it negates the sentences that it draws on, or drops their negation."""
    negative = claims.is_negative(sentence, language)
    shared = {original: len(stems & claims.stems(original, language)) for original in originals}
    most = max(shared.values(), default=0)
    closest = [original for original, count in shared.items() if count == most]
    return bool(most) and all(claims.is_negative(original, language) != negative for original in closest)


def _translates(sentence: str, language: str, foreign: list[Source]) -> bool:
    originals = [
        Source(part, source.language) for source in foreign for part in claims.sentences(source.text)
    ]
    if not originals:
        return False
    scores = _similarities(sentence, [original.text for original in originals])
    return any(
        score >= TRANSLATION_SIMILARITY
        and claims.is_negative(original.text, original.language) == claims.is_negative(sentence, language)
        for original, score in zip(originals, scores, strict=True)
    )


def _missing_answers(prose: str, language: str, answers: list[Answer]) -> Iterator[str]:
    stated = {number for number, _unit in claims.figures(prose, language)}
    for answer in answers:
        if not answer["passage"]:
            continue
        source = _source(answer, language)
        for (number, _unit), written in claims.figures(source.text, source.language).items():
            if number not in stated:
                yield f"It leaves out the number {written} from the answer."
        for kind, written in claims.conditions(source.text, source.language).items():
            if kind not in claims.conditions(prose, language):
                yield f"It leaves out the condition “{written}” from the answer."
        for part in claims.sentences(source.text):
            if not _conveys(prose, language, Source(part, source.language)):
                yield f"It does not say, in the customer's language: “{part[:120]}”."


def _conveys(prose: str, language: str, original: Source) -> bool:
    if original.language == language:
        stems = claims.stems(original.text, language)
        return len(stems & claims.stems(prose, language)) >= ANSWER_KEPT * len(stems)
    translated = [part for part in claims.sentences(prose) if detect(part, language) == language]
    return bool(translated) and max(_similarities(original.text, translated)) >= TRANSLATION_SIMILARITY


def _missing_order_number(prose: str, outline: str, number: str | None) -> Iterator[str]:
    if number and number in outline and number not in prose:
        yield f"It leaves out the order number {number}."


def _source(answer: Answer, language: str) -> Source:
    passage = answer["passage"]
    return Source(
        answer["excerpt"], passage["language"] if passage and answer["needs_translation"] else language
    )


def _similarities(text: str, others: list[str]) -> list[float]:
    # Only a translation needs the encoder, and the approvals worker is better off without it.
    from knowledge.encoder import encode

    vectors = encode([text, *others])
    return [float(score) for score in vectors[1:] @ vectors[0]]
