"""The researcher: for each question, the passage that answers it, or word that the documents don't say."""

from dataclasses import replace
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from rapidfuzz import fuzz

from agents.notices import notice
from agents.questions import has_topic, questions_of
from agents.state import Answer, Mail, Notice, Passage, Reading, ResearchFinding, Revision
from agents.trace import Trace
from config.errors import MailroomError
from knowledge import models
from knowledge.documents import excerpts
from knowledge.documents.current import current_passages
from knowledge.documents.translations import translated

if TYPE_CHECKING:
    from knowledge.documents.questions import Question
    from knowledge.documents.search import Hit

QUESTION_LIMIT = 8
RELATED = 4
SURE_FROM = 0.85
STILL_THE_PASSAGE = 55  # how alike, out of 100, a rewritten passage must be to stand in for the old one


def investigate(mail: Mail, reading: Reading, trace: Trace) -> ResearchFinding:
    # Imported here: the worker that carries out approvals has no use for the encoder or for Chroma.
    from knowledge.documents import unanswered
    from knowledge.documents.search import search_all

    language, questions = reading["language"], questions_of(mail, reading)
    with trace.step("search") as step:
        results = search_all(questions[:QUESTION_LIMIT], RELATED + 1, without_message=mail["id"])
        results = _without_strays(questions, results)
        used = [hits[0] for hits in results if hits and hits[0].answers]
        step["result"] = "; ".join(f"{hit.file} › {hit.heading}" for hit in used) or "the documents don't say"
    answers = [
        _answer(question.text, hits, language, mail["id"])
        for question, hits in zip(questions, results, strict=False)
    ]
    for answer in answers:
        if answer["passage"] is None and mail["id"] is not None:
            unanswered.record(answer["question"], language=language, message_id=mail["id"])
    notices = _remarks(results, unread=len(questions) - len(results))
    confident = len(used) == len(answers) and not notices and all(hit.score >= SURE_FROM for hit in used)
    return ResearchFinding(answers=answers, confident=confident, notices=notices)


def _without_strays(questions: list["Question"], results: list[list["Hit"]]) -> list[list["Hit"]]:
    """A follow-up like "How do I prove it?" easily finds proof of something else, so it must be sure."""
    kept = results[:1]
    for question, hits in zip(questions[1:], results[1:], strict=False):
        if hits and hits[0].score < SURE_FROM and not has_topic(question.text, question.language):
            kept.append([replace(hit, answers=False) for hit in hits])
        else:
            kept.append(hits)
    return kept


def _remarks(results: list[list["Hit"]], unread: int) -> list[Notice]:
    notices = []
    if any(hit.by_terms_alone for hits in results for hit in hits):
        notices.append(
            notice(
                gettext_noop(
                    "The search index was out of reach, so documents were searched by their words alone."
                )
            )
        )
    for hit in (hits[0] for hits in results if hits and hits[0].answers and hits[0].unlisted_place):
        text = gettext_noop("%(file)s does not name the region of %(place)s. Check what applies there.")
        notices.append(notice(text, file=hit.file, place=hit.unlisted_place))
    if unread:
        text = gettext_noop("Only the first %(count)s questions were looked up.")
        notices.append(notice(text, needs_person=True, count=QUESTION_LIMIT))
    return notices


def _answer(question: str, hits: list["Hit"], language: str, message_id: int | None) -> Answer:
    passages = [
        Passage(
            file=hit.file,
            heading=hit.heading,
            text=hit.text,
            language=hit.language,
            url=hit.url,
            excerpt=hit.excerpt,
        )
        for hit in hits
    ]
    if hits and hits[0].answers:
        return _answered(question, passages[0], passages[1:], language, message_id)
    return _answered(question, None, passages[:RELATED], language, message_id)


def _answered(
    question: str,
    passage: Passage | None,
    related: list[Passage],
    language: str,
    message_id: int | None = None,
) -> Answer:
    excerpt, foreign = (passage["excerpt"], passage["language"] != language) if passage else ("", False)
    if passage and foreign and models.Translation.objects.filter(language=language).exists():
        row = _unchanged(passage, current_passages(passage["file"]))
        within = excerpts.as_text(row.sentences, row.heading) if row else excerpt
        if wording := translated(excerpt, within=within, language=language, without_message=message_id):
            excerpt, foreign = wording, False
    return Answer(
        question=question,
        passage=passage,
        excerpt=excerpt,
        needs_translation=foreign,
        related=related,
        language=language,
    )


def refresh(finding: ResearchFinding, trace: Trace) -> tuple[ResearchFinding, list[Notice]]:
    """The finding as the documents now stand, and what changed. Nothing is searched again."""
    answers, changes = [], []
    with trace.step("read document") as step:
        for answer in finding["answers"]:
            old = answer["passage"]
            new = _as_it_stands(old) if old else None
            if old is None or new == old:
                answers.append(answer)
                continue
            answers.append(_answered(answer["question"], new, answer["related"], answer["language"]))
            text = (
                gettext_noop("The passage “%(heading)s” of %(file)s has changed.")
                if new
                else gettext_noop("The passage “%(heading)s” of %(file)s is no longer there.")
            )
            changes.append(notice(text, heading=old["heading"], file=old["file"]))
        step["result"] = f"{len(changes)} changed" if changes else "unchanged"
    confident = finding["confident"] and not changes
    return ResearchFinding(answers=answers, confident=confident, notices=finding["notices"]), changes


def _unchanged(passage: Passage, rows: list[models.Passage]) -> models.Passage | None:
    for row in rows:
        # A saved answer is quoted whole, and may run on past its passage.
        if row.text == passage["text"] and (
            row.document_id or row.sentences[0]["text"] == passage["excerpt"]
        ):
            return row
    return None


def _as_it_stands(old: Passage) -> Passage | None:
    rows = current_passages(old["file"])
    if _unchanged(old, rows):
        return old

    def likeness(row: models.Passage) -> float:
        return fuzz.ratio(row.text, old["text"]) + STILL_THE_PASSAGE * (row.heading == old["heading"])

    row = max(rows, key=likeness, default=None)
    if row is None or likeness(row) < STILL_THE_PASSAGE:
        return None
    # What was quoted, however it now reads, and whatever has been added beside it.
    told = [
        sentence
        for sentence in row.sentences
        if fuzz.partial_ratio(sentence["text"], old["excerpt"]) >= 85
        or (sentence["kind"] != "row" and fuzz.partial_ratio(sentence["text"], old["text"]) < 85)
    ]
    excerpt = (
        row.sentences[0]["text"]
        if row.saved_answer_id
        else excerpts.as_text(told or row.sentences, row.heading)
    )
    return Passage(
        file=old["file"],
        heading=row.heading,
        text=row.text,
        language=row.language,
        url=old["url"],
        excerpt=excerpt,
    )


def revise(finding: ResearchFinding, revision: Revision, trace: Trace) -> ResearchFinding:
    """Use the related passage that the approver picked, or none."""
    if "answer" not in revision or "related" not in revision:
        return finding
    answers, at, pick = list(finding["answers"]), revision["answer"], revision["related"]
    if not 0 <= at < len(answers) or not -1 <= pick < len(answers[at]["related"]):
        raise MailroomError(_("That passage is not among those found for this draft."))
    with trace.step("choose passage") as step:
        old = answers[at]
        related = list(old["related"])
        chosen = _as_it_stands(related.pop(pick)) if pick >= 0 else None
        related = [old["passage"], *related] if old["passage"] else related
        answers[at] = _answered(old["question"], chosen, related, old["language"])
        step["result"] = f"{chosen['file']} › {chosen['heading']}" if chosen else "no passage"
    return ResearchFinding(answers=answers, confident=False, notices=finding["notices"])
