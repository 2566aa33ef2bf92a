"""Words a mail's policy questions so that each can be searched by itself."""

from agents.classifier.vocabulary import says
from agents.state import Sentence

MOST = 6
FEW_WORDS = 3


def questions_in(sentences: list[Sentence], subject: str, language: str) -> list[str]:
    questions: list[str] = []
    lead_in = ""  # a statement that sets the scene for the question after it
    for position, sentence in enumerate(sentences):
        if sentence["category"] != "policy":
            continue
        text = sentence["text"]
        following = sentences[position + 1] if position + 1 < len(sentences) else None
        if lead_in:
            questions.append(f"{lead_in} {text}")
            lead_in = ""
        elif text.endswith(".") and following and _asks_about_it(following, language):
            lead_in = text
        elif text != subject and _leans_back(text, language):
            questions.append(f"{_context(sentences[:position], subject)} {text}".strip())
        else:
            questions.append(text)
    return list(dict.fromkeys(questions))[:MOST]


def _asks_about_it(sentence: Sentence, language: str) -> bool:
    text = sentence["text"]
    return sentence["category"] == "policy" and text.endswith("?") and _leans_back(text, language)


def _leans_back(question: str, language: str) -> bool:
    length = len(question.split())
    return length <= FEW_WORDS or (length <= 3 * FEW_WORDS and says("pointers", question, language))


def _context(earlier: list[Sentence], subject: str) -> str:
    """The last sentence that is more than a greeting, or else the subject."""
    if earlier and (earlier[-1]["category"] or len(earlier[-1]["text"].split()) > FEW_WORDS + 1):
        return earlier[-1]["text"]
    return f"{subject}:" if subject else ""
