"""Searching and reading the shop's documents."""

import re
from pathlib import PurePath

from agents.ask import Citation, Quoted, parts
from agents.ask.evidence import Evidence, nothing, say
from config.errors import MailroomError
from knowledge.documents.current import current_passages
from knowledge.documents.search import read_document, search
from knowledge.models import Document, Passage
from knowledge.text import fold

STEM = 6
OUTLINE_SECTIONS = 12
SECTION_CHARACTERS = 240

_FILE_NAME = re.compile(
    r"(?<![\w./~-])(?:[\w./~-]+\.(?:md|txt|pdf|docx|html?|env|csv|json|py)|[.~]*/[\w./-]*\w)\b", re.I
)


def look_up(question: str, language: str) -> Evidence:
    hits = search(question, limit=3)
    if not hits or not hits[0].answers:
        return nothing(language, "no_passage", question=question)
    best, answering = hits[0], [hit for hit in hits if hit.answers]
    return Evidence(
        best.excerpt,
        sources=[Citation(label=" › ".join(filter(None, [best.file, best.heading])), url=best.url)],
        passages=[Quoted(file=hit.file, text=hit.text) for hit in answering],
        in_full=f"{best.heading}\n{best.text}",
        language=best.language,
    )


def read(name: str, language: str) -> Evidence:
    """Without a model, a summary is how each section begins."""
    try:
        text = read_document(name)
    except MailroomError:
        return nothing(language, "no_document", name=name)
    file = Document.objects.filter(text=text).values_list("name", flat=True)[0]
    if not (passages := current_passages(file)):
        return nothing(language, "no_document", name=name)
    has_headings = len({passage.heading for passage in passages}) > 1
    sections: dict[str, Passage] = {}
    for passage in passages:
        sections.setdefault(passage.heading if has_headings else passage.text, passage)
    shown = list(sections.values())[:OUTLINE_SECTIONS]
    lines = [say(language, "outline", name=file)]
    for passage in shown:
        opening = _opening([sentence["text"] for sentence in passage.sentences], whole=len(passages) == 1)
        lines.append(
            f"- {passage.heading}: {opening}" if has_headings and passage.heading else f"- {opening}"
        )
    if len(sections) > len(shown):
        lines.append(say(language, "more", count=len(sections) - len(shown)))
    return Evidence(
        "\n".join(lines),
        sources=[Citation(label=file, url=passages[0].url)],
        passages=[Quoted(file=file, text=passage.text) for passage in shown],
        in_full=f"{file}\n{text}",
        language=passages[0].language,
    )


def named_in(text: str) -> list[str]:
    """The documents that `text` asks to have read. A name that is not indexed is kept, to be refused."""
    files, to_be_read = _FILE_NAME.findall(text), parts.has("read", text)
    nothing_else_asked = not parts.trimmed(parts.without(_FILE_NAME.sub("", text), "starter").strip("¿"))
    if files and (to_be_read or nothing_else_asked):
        return files
    if not to_be_read and not parts.has("policy", text):
        return []
    words = _words(text)
    names = Document.objects.exclude(text="").values_list("name", flat=True)
    titles = {
        name: _words(parts.without(re.sub(r"[_-]", " ", PurePath(name).stem), "filler")) for name in names
    }
    if to_be_read and (whole := [name for name, title in titles.items() if title and title <= words]):
        return [max(whole, key=lambda name: len(titles[name]))]
    topic = parts.without(text, "read", "starter", "filler").strip(" ?.!¿")
    # "What is our returns policy?" asks for a whole document, and "…for opened boxes?" does not.
    if partly := [name for name, title in titles.items() if _words(topic) and _words(topic) <= title]:
        return partly[:1]
    return (
        [hit.file for hit in search(topic, limit=1) if hit.answers]
        if topic and parts.has("summary", text)
        else []
    )


def _words(text: str) -> set[str]:
    return {word.removesuffix("s")[:STEM] for word in re.findall(r"[^\W_]+", fold(text))}


def _opening(sentences: list[str], *, whole: bool) -> str:
    opening = sentences[0]
    for sentence in sentences[1:]:
        if not whole and len(opening) + len(sentence) > SECTION_CHARACTERS and not opening.endswith(":"):
            return f"{opening} […]"
        opening += f" {sentence}" if opening[-1] in ".!?:;" else f"; {sentence}"
    return opening
