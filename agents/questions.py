"""Sorts what the classifier picked out of a mail into questions to answer and the facts around them."""

import re

from agents.state import Mail, Reading
from knowledge import languages
from knowledge.documents.questions import Question
from knowledge.documents.terms import is_topic, terms_in
from knowledge.text import fold

FEW_WORDS = 3  # a greeting, or a question that cannot stand alone
WHOLE_MAIL_LIMIT = 500
_NUMBERING = re.compile(r"^(?:\d{1,2}[.)]|[-*•])\s+")


def questions_of(mail: Mail, reading: Reading) -> list[Question]:
    language = reading["language"]
    sentences = [sentence["text"] for sentence in reading["sentences"]]
    picked = [text for text in reading["questions"] if text.strip()]
    picked = picked or [text for text in sentences if "?" in text]
    picked = _joined(picked or [mail["text"].strip()[:WHOLE_MAIL_LIMIT] or mail["subject"]], sentences)
    # Beside a real question, "I have my receipt" is background, and wants no answer of its own.
    asked = [text for text in picked if _asks(text, language)] or picked
    background = [text for text in picked if text not in asked]
    questions = []
    for text in asked:
        position = next((at for at, sentence in enumerate(sentences) if text.startswith(sentence)), 0)
        # What comes just before often says what "it" is; another question only does when this names nothing.
        has_topic = any(map(is_topic, terms_in(text, language)))
        before = [
            sentence
            for sentence in sentences[:position][-2:]
            if len(sentence.split()) > FEW_WORDS
            and not (has_topic and any(sentence in other for other in asked))
        ]
        context = dict.fromkeys([*reversed(before), mail["subject"], *background[:2]])
        questions.append(Question(_NUMBERING.sub("", text), language, tuple(filter(str.strip, context))))
    return questions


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


def _asks(text: str, language: str) -> bool:
    words = " ".join(["", *re.findall(r"\w+", fold(text)), ""])
    marks = languages.words("documents", language)["asking"]
    return "?" in text or any(f" {fold(mark)} " in words for mark in marks)
