"""Sorts what the classifier picked out of a mail into questions to answer and the facts around them."""

import re
from itertools import pairwise

from agents.state import Mail, Reading
from knowledge import languages
from knowledge.documents.places import is_country
from knowledge.documents.questions import Question
from knowledge.documents.terms import is_topic, terms_in, words_in
from knowledge.text import fold

FEW_WORDS = 3  # a greeting, or a question that cannot stand alone
SENTENCES_BEFORE = 3
WHOLE_MAIL_LIMIT = 500
_NUMBERING = re.compile(r"^(?:\d{1,2}[.)]|[-*•])\s+")


def questions_of(mail: Mail, reading: Reading) -> list[Question]:
    language = reading["language"]
    sentences = [sentence["text"] for sentence in reading["sentences"]]
    picked = [text for text in reading["questions"] if text.strip()]
    picked = picked or [text for text in sentences if "?" in text]
    picked = _joined(picked or [mail["text"].strip()[:WHOLE_MAIL_LIMIT] or mail["subject"]], sentences)
    # Beside a real question, "I have my receipt" is background, and wants no answer of its own.
    asked = [text for text, after in pairwise([*picked, ""]) if _asks(text, after, language)] or picked
    background = [text for text in picked if text not in asked and words_in(text, language)]
    questions = []
    for text in asked:
        context = dict.fromkeys(
            [*_around(text, sentences, asked, language), mail["subject"], *background[:2]]
        )
        questions.append(Question(_NUMBERING.sub("", text), language, tuple(filter(str.strip, context))))
    return questions


def _around(question: str, sentences: list[str], asked: list[str], language: str) -> list[str]:
    """The sentences that say what "it" is or where the customer lives, nearest first."""
    own = [at for at, sentence in enumerate(sentences) if sentence in question] or [0]
    first = next((at for at in own if question.startswith(sentences[at])), own[0])
    has_topic = any(map(is_topic, terms_in(question, language)))

    def is_question(sentence: str) -> bool:
        return "?" in sentence or any(sentence in other for other in asked)

    # Another question only helps when it names a place, or when this one names no subject.
    before = [
        sentence
        for sentence in reversed(sentences[:first][-SENTENCES_BEFORE:])
        if not (has_topic and is_question(sentence)) or any(map(is_country, terms_in(sentence, language)))
    ]
    after = [sentence for sentence in sentences[own[-1] + 1 :][:1] if not is_question(sentence)]
    return [sentence for sentence in [*before, *after] if len(sentence.split()) > FEW_WORDS]


def _joined(picked: list[str], sentences: list[str]) -> list[str]:
    """One question where there were two: a repeat, or a tail like "Is it free?"."""
    joined: list[str] = []
    for text in dict.fromkeys(picked):
        last = next((at for at, sentence in enumerate(sentences) if at and text.endswith(sentence)), 0)
        is_tail = last and len(sentences[last].split()) <= FEW_WORDS
        if joined and is_tail and joined[-1].endswith(sentences[last - 1]):
            joined[-1] += f" {sentences[last]}"
        else:
            joined.append(text)
    return [text for text in joined if not any(text in other for other in joined if other != text)]


def _asks(text: str, following: str, language: str) -> bool:
    if not words_in(text, language):
        return False  # "How are you?"
    words = " ".join(["", *re.findall(r"\w+", fold(text)), ""])
    marks = languages.words("documents", language)
    # "I need it by Friday" sets the scene when a question follows, and is the request when none does.
    signs = marks["asking"] if "?" in following else [*marks["asking"], *marks["wishing"]]
    return "?" in text or any(f" {fold(sign)} " in words for sign in signs)
