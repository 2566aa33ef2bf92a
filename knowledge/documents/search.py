"""Finds the passages that answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from config.errors import MailroomError
from config.queries import prepared
from knowledge.documents import excerpts, places
from knowledge.documents.questions import AS_GOOD, TEXT_LIMIT, Question
from knowledge.documents.ranking import Ranked, rank, sentence_scores
from knowledge.documents.retrieval import Shortlist, shortlists
from knowledge.documents.terms import stem, topics_in
from knowledge.languages.detection import detect
from knowledge.models import Document, Passage, SavedAnswer, SearchIndex, Shop
from knowledge.text import fold, storable

ANSWERS_FROM = 0.5


@dataclass(frozen=True)
class Hit:
    file: str
    heading: str
    text: str  # verbatim, 800 characters at most
    language: str
    url: str
    score: float  # how likely it is to answer, from 0 to 1
    answers: bool
    excerpt: str  # the part of it that answers, as plain text
    by_terms_alone: bool  # found while the vectors could not be searched
    unlisted_place: str = ""  # the customer's town, when the passage goes by region and lacks theirs


def search(question: str, limit: int = 5) -> list[Hit]:
    """The best passages first. When the first does not answer, the documents don't say."""
    question = storable(question)
    return search_all([Question(question, detect(question, Shop.current().language))], limit)[0]


def search_all(
    questions: Sequence[Question], limit: int, *, without_message: int | None = None
) -> list[list[Hit]]:
    """Several questions at the cost of little more than one. `without_message` lends no saved answer."""
    index = next(iter(_index_in_use()), None)
    if index is None or not questions:
        return [[] for _question in questions]
    lists = shortlists(index, questions, without_message)
    if not all(found.passages for found in lists) and not SearchIndex.objects.filter(pk=index.pk).exists():
        # A full re-index switched over while this search was under way.
        return search_all(questions, limit, without_message=without_message)
    return [[_hit(entry, found) for entry in _in_order(found)[:limit]] for found in lists]


@prepared
def _index_in_use() -> QuerySet[SearchIndex]:
    return SearchIndex.objects.filter(Exists(Passage.objects.filter(index=OuterRef("pk"))), active=True)


def _in_order(found: Shortlist) -> list[Ranked]:
    """A shop may say the same in several languages, and the customer's needs no translating."""
    ranked = _distinct(rank(found))
    own = next((entry for entry in ranked if entry.passage.language == found.question.language), None)
    if own and own.is_as_good_as(ranked[0]) and own.confidence >= ANSWERS_FROM:
        return sorted(ranked, key=lambda entry: entry is not own)
    return ranked


def _distinct(ranked: list[Ranked]) -> list[Ranked]:
    first: dict[str, Ranked] = {}
    for entry in ranked:
        first.setdefault(entry.passage.text, entry)
    return list(first.values())


def _hit(entry: Ranked, found: Shortlist) -> Hit:
    passage = entry.passage
    return Hit(
        file=file_of(passage),
        heading=passage.heading,
        text=passage.text,
        language=passage.language,
        url=passage.url,
        score=round(entry.confidence, 3),
        answers=entry.confidence >= ANSWERS_FROM,
        excerpt=_excerpt(entry, found),
        by_terms_alone=found.by_terms_alone,
        unlisted_place=_unlisted_place(entry, found),
    )


def _unlisted_place(entry: Ranked, found: Shortlist) -> str:
    towns = [need for need in found.needs if any(map(places.is_local, need.meanings))]
    if not towns or any(need.met_by(entry.profile.whole) >= AS_GOOD for need in towns):
        return ""
    regions = {stem(word, entry.passage.language) for word in places.region_words()}
    goes_by_region = "#shipping" in entry.profile.whole and any(
        map(regions.intersection, entry.profile.sentences)
    )
    return towns[0].word.title() if goes_by_region else ""


def file_of(passage: Passage) -> str:
    return getattr(passage, "file", None) or SavedAnswer(pk=passage.saved_answer_id).name


def _excerpt(entry: Ranked, found: Shortlist) -> str:
    passage = entry.passage
    if passage.saved_answer_id:
        return str(passage.sentences[0]["text"])
    above, sentences = entry.profile.headings, entry.profile.sentences
    telling = [
        need
        for need in found.needs
        if (need.place or need.weight > (0.3 if need.asked else 0.6))
        and need.met_by(above) < (AS_GOOD if need.meanings else 1.0)
    ]
    met: list[set[str]] = [set() for _terms in sentences]
    for need in telling:
        for at in need.sentences_meeting(sentences):
            met[at].add(f"{places.MARK}{need.word}" if need.place else need.word)
        # The sentence that names the country says whether we go there; its region's gives the terms.
        for at, terms in enumerate(sentences):
            met[at].update(terms.intersection(need.meanings) if need.place or need.extra else ())
    asked = topics_in(found.question.text[:TEXT_LIMIT], found.question.language)
    topics = [asked & terms for terms in sentences]
    chosen = excerpts.choose(passage.sentences, sentence_scores(entry, found), met, topics, passage.language)
    return excerpts.as_text(chosen, passage.heading)


def read_document(name: str) -> str:
    """The text of one of the shop's documents, never of any other file. The name may lack its ending."""
    name = storable(name).strip()
    readable = Document.objects.exclude(text="")
    if exact := readable.filter(name=name).first():
        return exact.text
    wanted = _loosely(name)
    fitting = [
        known
        for known in readable.values_list("name", flat=True)
        if wanted in map(_loosely, (known, PurePath(known).name, PurePath(known).stem))
    ]
    if len(fitting) > 1:
        raise MailroomError(
            _("“%(name)s” could be any of: %(names)s.") % {"name": name, "names": ", ".join(fitting)}
        )
    if not fitting:
        raise MailroomError(_("No document is called “%(name)s”.") % {"name": name})
    return readable.get(name=fitting[0]).text


def _loosely(name: str) -> str:
    return " ".join(fold(name).replace("-", " ").replace("_", " ").split())
