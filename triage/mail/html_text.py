"""The text that a reader sees in an HTML mail, with quoted blocks marked by ">" as in plain mail."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from html import unescape
from itertools import islice
from typing import Any, cast

from lxml import etree

_UNSEEN = {"script", "style", "title", "template", "xml", "svg", "select", "object", "iframe"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "pre", "blockquote"}
_BLOCKS = _PARAGRAPHS | {
    "address", "article", "aside", "caption", "center", "dd", "details", "div", "dt", "fieldset",
    "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "nav", "section", "tr",
}  # fmt: skip
_HIDDEN = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|opacity:0(?:\.0+)?(?![.\d])"
    r"|max-height:0(?:px)?(?![.\d])(?=.{0,200}overflow:hidden))"
)
_FONT_SIZE = re.compile(r"(?:^|;)font-size:(?:([\d.]+)|\w)")
_QUOTE_CLASS = re.compile(
    r"yahoo_quoted|protonmail_quote|tutanota_quote|zmail_extra(?!_)|OLK_SRC_BODY_SECTION"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u034f\0"))
_RULE = "_" * 32
# libxml2 searches the open elements for every end tag, which is quadratic without a bound.
_MAX_OPEN = 400
_MAX_TAGS = 100_000


class _TooDeepError(Exception):
    pass


@dataclass(frozen=True)
class _Context:
    hidden: bool = False
    tiny: bool = False  # unlike hiding, a zero font size is undone by a child that sets its own
    preformatted: bool = False
    quotes: int = 0
    breaks: int = 0  # line ends around this element
    link: str = ""


class _Renderer:
    """An lxml parser target."""

    def __init__(self) -> None:
        self._open = [_Context()]
        self._lines: list[str] = []
        self._words: list[str] = []
        self._links: list[str] = []  # written after their line, so as not to break its sentence
        self._quotes = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _MAX_OPEN:
            raise _TooDeepError
        context = _context(self._open[-1], tag, attributes)
        self._open.append(context)
        if context.hidden:
            return
        self._break(context.breaks)
        if tag == "br":
            self._end_line()
        elif tag == "hr":
            self._write(_RULE)
        elif tag == "li":
            self._write("- ")
        elif tag in ("td", "th"):
            self._write(" ")
        elif "@" in tag:
            self._write(f"<{tag}>")  # an address whose brackets were not escaped
        elif tag == "img" and "emoji" in " ".join([*attributes, attributes.get("class", "")]).lower():
            self._write(attributes.get("alt", ""))

    def end(self, _tag: str) -> None:
        context = self._open.pop() if len(self._open) > 1 else self._open[0]
        if context.hidden:
            return
        if context.link and self._words and not re.search(r"\w[./]\w", "".join(self._words[-3:])[-200:]):
            self._links.append(f" <{context.link}>")
        self._break(context.breaks)

    def data(self, text: str) -> None:
        context = self._open[-1]
        if context.hidden or context.tiny:
            return
        first, *rest = text.split("\n") if context.preformatted else [text]
        self._write(first)
        for line in rest:
            self._end_line()
            self._write(line)

    def close(self) -> str:
        self._break(1)
        return "\n".join(self._lines)

    def _write(self, text: str) -> None:
        if self._words or text.strip(" \t\r\n"):
            self._words.append(text)
            self._quotes = self._open[-1].quotes if text.strip() else self._quotes

    def _end_line(self) -> None:
        line = " ".join("".join([*self._words, *self._links]).translate(_INVISIBLE).split())
        self._lines.append(f"{'>' * self._quotes} {line}".lstrip() if line else "")
        self._words, self._links = [], []

    def _break(self, count: int) -> None:
        if count and self._words and self._words != ["- "]:
            self._end_line()
        if count > 1 and self._lines and self._lines[-1]:
            self._lines.append("")


def _context(parent: _Context, tag: str, attributes: Mapping[str, str]) -> _Context:
    breaks = (tag in _BLOCKS) + (tag in _PARAGRAPHS)
    if not attributes and tag not in _UNSEEN and tag not in ("pre", "blockquote"):
        return replace(parent, breaks=breaks, link="")
    style = "".join(attributes.get("style", "")[:2000].lower().split())
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    # Gmail's "indent" button writes a blockquote without a border.
    indented = "border:none" in style and "border-left" not in style and attributes.get("type") != "cite"
    quoted = (tag == "blockquote" and not indented) or bool(_QUOTE_CLASS.search(names))
    size = _FONT_SIZE.search(style)
    href = attributes.get("href", "") if tag == "a" else ""
    return _Context(
        hidden=parent.hidden or tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN.search(style)),
        tiny=bool(size[1] and not size[1].strip("0.")) if size else parent.tiny,
        preformatted=parent.preformatted or tag == "pre" or "white-space:pre" in style,
        quotes=min(parent.quotes + quoted, 10),
        # Outlook writes each line as a paragraph with no margin.
        breaks=min(breaks, 1) if "Mso" in names else breaks,
        link=href if re.fullmatch(r"https?://\S{1,200}", href) else "",
    )


def to_text(html: str) -> str:
    html = re.sub(r"<(title|script|style|iframe|textarea)\s{0,9}/>", "", html, flags=re.I)
    try:
        return _render(html)
    except _TooDeepError:
        return _render(_flattened(html))


def _render(html: str) -> str:
    if surplus := next(islice(re.finditer("<", html), _MAX_TAGS, None), None):
        html = html[: surplus.start()]
    # The stubs promise a target bytes as well as text, which Python 3's lxml never sends.
    parser = etree.HTMLParser(target=cast(Any, _Renderer()), encoding="utf-8", huge_tree=True)
    content = html.encode() or b" "
    try:
        for start in range(0, len(content), 16_384):
            parser.feed(content[start : start + 16_384])
        return str(parser.close())
    except etree.LxmlError:
        return unescape(re.sub(r"<[^<>]*>", " ", html))


def _flattened(html: str) -> str:
    """The same words with no nesting, for HTML that never closes its tags."""

    def flat(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        return tag[0] if name in ("script", "style", "title", "br") else "<br>" if name in _BLOCKS else ""

    return re.sub(r"</?([A-Za-z][^\s<>/]*+)[^<>]*+>?", flat, html)
