"""Cuts a Markdown document into passages under their headings, and each passage into plain sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal, TypedDict

from langchain_text_splitters import RecursiveCharacterTextSplitter
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from knowledge import languages

PASSAGE_LIMIT = 800
HEADING_LIMIT = 200
INFORMAL_LEVEL = 7  # of a line that only looks like a heading

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["code", "inline"])
_SPLITTER = RecursiveCharacterTextSplitter(
    separators=[r"(?<!:)\n\n", r"\n(?= *(?:[-*+•|]|\d+[.)]) )", r"(?<=[.!?])\s", r"\n", " ", ""],
    is_separator_regex=True,
    chunk_size=PASSAGE_LIMIT,
    chunk_overlap=0,
)
_BULLET = re.compile(r"^( *)[•●▪◦‣·–\uf0b7]\s+", re.MULTILINE)
_TABLE_HEAD = re.compile(r"^.*\|.*\n[ :|-]*-[ :|-]*$", re.MULTILINE)
_SENTENCE_END = re.compile(r"""[.!?…]["”’)]*\s+(?=["“¿¡(]*\w)|\n""")
_OPENING_WORD = re.compile(r"(\w+)[,.;:!]")
_TAG = re.compile(r"<!--.*?-->|<[^>]*>", re.DOTALL)
_DATED = re.compile(r".{,45}\b20\d\d[-/\d]*\.?")
# How legal terms and lists of questions mark their paragraphs: "2.1.", "(b)", "IV.", "§ 1º", "A:".
_LETTER = r"\(?[a-z]\)|\(?[ivx]{1,4}\)|[IVX]{1,4}(?:[.)]| [-–])"
_CLAUSE = r"\d{1,2}(?:\.\d{1,2})+\.|§ ?\d+[º°]?\.?"
_LETTERED = re.compile(rf"^(?:{_LETTER}) +(?=[a-zà-ú])", re.MULTILINE)
_RUN_IN = re.compile(r"^(- )?\*\*([^*\n\d]{1,40})\.\*\* +(?=\S)", re.MULTILINE)
_NUMBERING = re.compile(r"^\d+(\.\d+)*[.)]?\s+(?:[-–]\s+)?")


class Sentence(TypedDict):
    text: str
    block: int  # the same for the sentences of one paragraph, list or table
    kind: Literal["prose", "item", "step", "row"]


@dataclass(frozen=True)
class Piece:
    headings: tuple[str, ...]
    text: str  # verbatim
    sentences: list[Sentence]


def split(text: str) -> list[Piece]:
    pieces = []
    for headings, body in list(_sections(text)) or [((), text)]:
        table_head = ""
        for number, chunk in enumerate(_SPLITTER.split_text(body)):
            # The rest of a long table still needs the names of its columns.
            continues_table = table_head and chunk.startswith("|") and not _TABLE_HEAD.match(chunk)
            if sentences := list(_sentences(f"{table_head}\n{chunk}" if continues_table else chunk)):
                if headings and not number:
                    sentences = _under(headings[-1], sentences)
                pieces.append(Piece(headings, chunk, sentences))
            table_head = [table_head, *_TABLE_HEAD.findall(chunk)][-1]
    return pieces


def _under(heading: str, sentences: list[Sentence]) -> list[Sentence]:
    """A "Yes" or "No" goes with its question or not at all: the customer's may be the other way round."""
    first, *rest = sentences
    opening = _OPENING_WORD.match(first["text"])
    if not opening or not heading.endswith("?"):
        return sentences
    word, bare = opening[1].lower(), opening[0] == first["text"]
    refuses = word in languages.in_every_language("documents", "no")
    agrees = word in languages.in_every_language("documents", "yes")
    if bare and rest and agrees:
        return rest
    if not (bare or refuses or agrees):
        return sentences
    words = [heading, first["text"]]
    if bare and rest and rest[0]["block"] == first["block"]:
        words.append(rest.pop(0)["text"])
    return [first | {"text": " ".join(words)}, *rest]


def _sections(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    lines = text.split("\n")
    marks = [(0, 0, 0, ""), *_headings(text, lines), (len(lines), 0, 0, "")]
    above: dict[int, str] = {}
    for (start, body_start, level, title), (end, _, next_level, _) in pairwise(marks):
        above = {depth: name for depth, name in above.items() if depth < level}
        body = "\n".join(lines[body_start:end]).strip()
        if not body and title and next_level <= level:
            # A heading with nothing under it is itself the statement.
            yield tuple(above.values()), "\n".join(lines[start:end]).strip()
            continue
        if title:
            above[level] = title[:HEADING_LIMIT]
        if body:
            yield tuple(above.values()), body


def _headings(text: str, lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Each heading's first line, the line after it, its level and its words."""
    tokens = _BLOCKS.parse(text)
    for position, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "heading_open":
            yield start, end, int(token.tag[1]), _plain_line(tokens[position + 1].content)
        elif token.type in ("paragraph_open", "ordered_list_open"):
            alone = not any(lines[start + 1 : start + 2])
            # "2. Warranty" by itself heads a section; among other items it is only a step.
            listed = token.type == "ordered_list_open" and any(map(_NUMBERING.match, lines[start + 1 : end]))
            if not listed and _looks_like_heading(lines[start].strip(), alone=alone):
                # The first line of a plain text is its title.
                level = INFORMAL_LEVEL - (start == 0)
                yield start, start + 1, level, _NUMBERING.sub("", _unlabelled(_plain_line(lines[start])))


def _looks_like_heading(line: str, *, alone: bool) -> bool:
    """Plain text, PDFs and many Word files mark a heading only by the look of its line."""
    words = _NUMBERING.sub("", line.strip("*_"))
    if len(words) > 100 or not words.lstrip("¿")[:1].isalpha():
        return False
    if words.endswith("?"):
        return not _SENTENCE_END.search(words)
    if re.search(r"\d|[.,;!]$|: |[|@]", words) or len(words.split()) > 8:
        return False
    if words.isupper() or (line.startswith("**") and line.endswith("**")):
        return True
    return alone and not words.endswith(":") and words[0].isupper()


def _plain_line(markdown: str) -> str:
    return " ".join(_plain(_MARKDOWN.parseInline(markdown)[0]).split())


def _plain(inline: Token) -> str:
    parts, link, struck = [], "", False
    for token in inline.children or []:
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            parts.append("\n")
        elif token.type == "link_open":
            link = str(token.attrs["href"])
        elif token.type == "link_close" and link.startswith("http") and link not in "".join(parts[-1:]):
            parts.append(f" ({link})")
    return "".join(parts)


def _sentences(markdown: str) -> Iterator[Sentence]:
    markdown = _LETTERED.sub("- ", _BULLET.sub(r"\1- ", markdown))
    # A heading in bold at the start of a paragraph is no sentence of its own.
    tree = SyntaxTreeNode(_MARKDOWN.parse(_RUN_IN.sub(r"\1\2: ", markdown)))
    for block, node in enumerate(tree.children):
        if node.type == "table":
            found = [Sentence(text=row, block=block, kind="row") for row in _rows(node)]
        elif node.type in ("bullet_list", "ordered_list"):
            kind: Literal["item", "step"] = "item" if node.type == "bullet_list" else "step"
            found = [Sentence(text=item, block=block, kind=kind) for item in _items(node)]
        else:
            texts = sentences_in(_unlabelled(_text_of(node)))
            found = [Sentence(text=text, block=block, kind="prose") for text in texts]
        yield from (sentence for sentence in found if _says_something(sentence["text"]))


def _unlabelled(text: str) -> str:
    """A reply has no use for the number of the clause that it quotes."""
    return _labels().sub("", text)


def _says_something(sentence: str) -> bool:
    """A line like "Updated in May 2027" would otherwise answer whatever its document's title fits."""
    dated = _DATED.fullmatch(sentence) and sentence.lower().startswith(_date_stamps())
    return any(map(str.isalnum, sentence)) and not dated


def _text_of(node: SyntaxTreeNode) -> str:
    if node.type in ("fence", "html_block"):
        return _TAG.sub(" ", node.content)
    return "\n".join(_plain(part.token) for part in node.walk() if part.type == "inline" and part.token)


def _items(node: SyntaxTreeNode) -> list[str]:
    """A nested list stays with the item that it belongs to."""
    return [" ".join(_unlabelled(_text_of(item)).split()) for item in node.children]


def _rows(table: SyntaxTreeNode) -> list[str]:
    """Each row as a sentence that names its columns."""
    names, *rows = (
        [" ".join(_text_of(cell).split()) for cell in row.children]
        for row in table.walk()
        if row.type == "tr"
    )
    if not rows or (len(names) == 2 and re.search(r"\d", names[1])):
        # Pairs with no row of names, like days and their hours.
        names, rows = [""] * len(names), [names, *rows]
    sentences = []
    for first, *cells in rows:
        named = [
            f"{_lower(name)}: {cell}" if name else cell
            for name, cell in zip(names[1:], cells, strict=True)
            if cell
        ]
        subject = f"{names[0]} {first}" if names[0] and not first[:1].isalpha() else first
        sentences.append(" – ".join(filter(None, [subject, "; ".join(named)])).rstrip(".") + ".")
    return sentences


def _lower(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:].islower() else name


def sentences_in(text: str) -> list[str]:
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        before, after = text[start : end.start()], text[end.end() :].lstrip('"“¿¡(')
        if end.group() == "\n":
            # A long line was only wrapped; a short one, or one before a label, was ended on purpose.
            ends = len(before.rpartition("\n")[2]) < 50 or bool(re.match(r"[^\n.:]{1,30}: ", after))
        else:
            last_word = before.rsplit(maxsplit=1)[-1].lower().lstrip("(") if before.strip() else ""
            ends = text[end.start()] != "." or last_word not in _abbreviations()
        if ends and not after[:1].islower():
            found.append(text[start : end.end()])
            start = end.end()
    return [" ".join(sentence.split()) for sentence in [*found, text[start:]] if sentence.strip()]


@cache
def _abbreviations() -> frozenset[str]:
    return frozenset(languages.in_every_language("documents", "abbreviations"))


@cache
def _date_stamps() -> tuple[str, ...]:
    return tuple(languages.in_every_language("documents", "date_stamps"))


@cache
def _labels() -> re.Pattern[str]:
    words = "|".join(languages.in_every_language("documents", "labels"))
    return re.compile(rf"^(?:{_LETTER}|{_CLAUSE}|{words}) +", re.MULTILINE)
