"""Sorts what the classifier picked out of a mail into questions to answer and the facts around them."""

import re
from itertools import pairwise

from agents.classifier.vocabulary import says
from agents.state import Mail, Passage, Reading
from knowledge import languages
from knowledge.documents.places import is_country, is_place
from knowledge.documents.questions import Question
from knowledge.documents.terms import terms_in, topics_in, words_in
from knowledge.text import fold

FEW_WORDS = 3  # a greeting, or a question that cannot stand alone
SENTENCES_BEFORE = 3
WHOLE_MAIL_LIMIT = 500
_NUMBERING = re.compile(r"^(?:\d{1,2}[.)]|[-*•])\s+")


def questions_of(mail: Mail, reading: Reading) -> list[Question]:
    language = reading["language"]
    sentences = [sentence["text"] for sentence in reading["sentences"]]
    picked = _joined(_picked(mail, reading), sentences, language)
    asked = _asked(picked, language)
    background = [text for text in picked if text not in asked and words_in(text, language)]
    # What is said of a meeting is all days and hours, and would draw in the opening times.
    beside = {sentence["text"] for sentence in reading["sentences"] if sentence["category"] == "meeting"}
    questions: list[Question] = []
    for text in asked:
        around = [*_around(text, sentences, asked, language), mail["subject"], *background[:2]]
        if questions and not has_topic(text, language):
            # All else in the mail would lead back to the first answer, and this one would go unnoticed.
            around = []
        context = dict.fromkeys(part for part in around if part.strip() and part not in {text, *beside})
        questions.append(Question(_NUMBERING.sub("", text), language, tuple(context)))
    return questions


def has_topic(text: str, language: str) -> bool:
    return bool(topics_in(text, language))


def is_service(words: str, language: str) -> bool:
    """Like "gift voucher", which a shop keeps in its documents rather than in its catalogue."""
    named = [word for word in words_in(words, language) if not word.text[0].isdecimal()]
    return has_topic(words, language) and all(word.meanings for word in named)


def speaks_of(passage: Passage, words: str, language: str) -> bool:
    said = terms_in(f"{passage['heading']}. {passage['excerpt']}", passage["language"])
    return is_service(words, language) and topics_in(words, language) <= said


def _picked(mail: Mail, reading: Reading) -> list[str]:
    language = reading["language"]
    picked = [text for text in reading["questions"] if text.strip()]
    questions = [sentence for sentence in reading["sentences"] if "?" in sentence["text"]]
    if not picked:
        whole = mail["text"].strip()[:WHOLE_MAIL_LIMIT] or mail["subject"]
        return [sentence["text"] for sentence in questions] or [whole]
    if any(_asks(text, "", language) for text in picked):
        return picked
    # Only the scene or the subject was picked out, so the question itself is among the rest.
    return picked + [
        sentence["text"]
        for sentence in questions
        if sentence["category"] is None
        or (sentence["category"] != "meeting" and has_topic(sentence["text"], language))
    ]


def _asked(picked: list[str], language: str) -> list[str]:
    """Beside a real question, "I have my receipt" and "Just wondering" want no answer of their own."""
    asked: list[str] = []
    for text, following in pairwise([*picked, ""]):
        trails = bool(asked) and asked[-1].endswith("?") and not has_topic(text, language)
        # After a question, a mere wish is an afterthought too.
        if not (trails and text.endswith(".")) and _asks(text, "?" if trails else following, language):
            asked.append(text)
    return asked or picked


def _around(question: str, sentences: list[str], asked: list[str], language: str) -> list[str]:
    """The sentences that say what "it" is or where the customer lives, nearest first."""
    own = [at for at, sentence in enumerate(sentences) if sentence in question]
    if not own:
        return []
    first = next((at for at in own if question.startswith(sentences[at])), own[0])
    stands_alone = has_topic(question, language)

    def is_question(sentence: str) -> bool:
        return "?" in sentence or any(sentence in other for other in asked)

    # Another question only helps when it names a place, or when this one names no subject.
    before = [
        sentence
        for sentence in reversed(sentences[:first][-SENTENCES_BEFORE:])
        if not (stands_alone and is_question(sentence)) or any(map(is_country, terms_in(sentence, language)))
    ]
    following = sentences[own[-1] + 1 :][:1]
    after = [sentence for sentence in following if not ("?" in question and is_question(sentence))]
    return [sentence for sentence in [*before, *after] if len(sentence.split()) > FEW_WORDS]


def _joined(picked: list[str], sentences: list[str], language: str) -> list[str]:
    """One question where there were two: a repeat, or a tail like "Is it free?"."""
    joined: list[str] = []
    for text in dict.fromkeys(picked):
        last = next((at for at, sentence in enumerate(sentences) if at and text.endswith(sentence)), 0)
        if not (last and joined and joined[-1].endswith(sentences[last - 1])):
            joined.append(text)
        elif _is_another_subject(sentences[last], sentences[last - 1], language):
            joined.append(sentences[last])
        elif _is_tail(sentences[last], language):
            joined[-1] += f" {sentences[last]}"
        else:
            joined.append(text)
    return [text for text in joined if not any(text in other for other in joined if other != text)]


def _is_another_subject(sentence: str, before: str, language: str) -> bool:
    """However short: "When are you open? Is there parking?"."""
    is_where_to = any(map(is_place, terms_in(sentence, language)))
    if is_where_to and has_topic(before, language) and "#shipping" not in topics_in(before, language):
        return len(sentence.split()) > FEW_WORDS + 1  # "And in Spain?" goes on about the same
    if not before.endswith("?") or says("pointers", sentence, language):
        return False
    own, earlier = topics_in(sentence, language), topics_in(before, language)
    return bool(own and earlier) and own.isdisjoint(earlier)


def _is_tail(sentence: str, language: str) -> bool:
    """It asks only how long, how much or the like, of whatever came before."""
    if len(sentence.split()) <= FEW_WORDS:
        return True
    if sentence.endswith(".") or has_topic(sentence, language):
        return False
    return all(word.meanings for word in words_in(sentence, language))


def _asks(text: str, following: str, language: str) -> bool:
    if not words_in(text, language):
        return False  # "How are you?"
    words = " ".join(["", *re.findall(r"\w+", fold(text)), ""])
    marks = languages.words("documents", language)
    # "Do you ship to Spain and can I pay by card?" comes in two halves, and the second has the mark.
    if text[-1].isalnum() and following[:1].islower() and "?" in following and has_topic(text, language):
        return True
    # "I need it by Friday" sets the scene when a question follows, and is the request when none does.
    signs = marks["asking"] if "?" in following else [*marks["asking"], *marks["wishing"]]
    return "?" in text or "¿" in text or any(f" {fold(sign)} " in words for sign in signs)
