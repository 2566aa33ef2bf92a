"""Turns a file of any supported kind into Markdown."""

import io
import logging
import re
import unicodedata
import zipfile
from collections.abc import Callable
from pathlib import PurePath

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.text import as_utf8, storable

LIMIT_BYTES = 50 * 2**20
# Offered more code pages, the detector takes short Western texts for Baltic or Mac ones.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a DOCX that has a password
FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+---\n")
NOT_CONTENT = (
    "head, script, style, noscript, template, nav, svg, iframe, select, textarea, dialog, img, del, s, "
    "[role=navigation], [role=dialog], [id*=cookie-banner], [class*=cookie-banner]"
)

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


class UnreadableDocument(MailroomError):
    pass


def read(content: bytes, name: str, *, content_type: str = "") -> str:
    """The kind is told by the content's first bytes, else by its type, else by its name."""
    check_size(len(content))
    suffix = SUFFIX_OF_TYPE.get(content_type) or PurePath(name).suffix.lower()
    if content.startswith(b"%PDF-"):
        suffix = ".pdf"
    if suffix not in READERS:
        raise UnreadableDocument(
            _("Only Markdown, text, HTML, PDF and DOCX can be read. Save it as one of those.")
        )
    text = tidy(READERS[suffix](content))
    if not any(char.isalnum() for char in text):
        raise UnreadableDocument(_("There is no text in it."))
    return text


def check_size(size: int) -> None:
    if size > LIMIT_BYTES:
        raise _too_large()


def _too_large() -> UnreadableDocument:
    return UnreadableDocument(
        _("It is larger than the limit of %(size)d MB, unpacked size counted.")
        % {"size": LIMIT_BYTES // 2**20}
    )


def tidy(text: str) -> str:
    """One spelling for line ends, accents and invisible marks, however the text was saved."""
    text = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u00ad\x1a]", "", storable(text)))
    text = "\n".join(line.rstrip() for line in text.replace("\u00a0", " ").splitlines())
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


def decode(content: bytes) -> str:
    if (text := as_utf8(content)) is not None:
        return text
    best = from_bytes(content, cp_isolation=ENCODINGS, threshold=0.5).best()
    if best is None:
        raise UnreadableDocument(_("It is not text in any usual encoding. Save it as UTF-8."))
    return str(best)


def _text(content: bytes) -> str:
    return FRONT_MATTER.sub("", tidy(decode(content)) + "\n")


def _html(content: bytes) -> str:
    # Declared charsets are wrong too often to go by.
    return _markdown_of(decode(content))


def _markdown_of(html: str) -> str:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for element in page.select(NOT_CONTENT):
        element.extract()
    # The questions of a folding FAQ, and the terms of a list, head what follows them.
    for element in page.select("summary, dt"):
        element.name = "h6"
    for element in page.select("dd"):
        element.name = "div"
    # A table that only lays the page out would flatten everything in it to one row.
    for table in page.select("table:has(table, h1, h2, h3)"):
        for part in [table, *table.select("tbody, thead, tr, td, th")]:
            if part is table or part.find_parent("table") in (table, None):
                part.name = "div"
    converter = MarkdownConverter(
        heading_style="atx", bullets="-", strip=["a"], table_infer_header=True, escape_underscores=False
    )
    try:
        return str(converter.convert_soup(page.select_one("main, [role=main]") or page))
    except RecursionError as error:
        raise UnreadableDocument(_("Its elements are nested too deeply to be read.")) from error


def _docx(content: bytes) -> str:
    import mammoth

    if content.startswith(OLD_OFFICE):
        raise UnreadableDocument(
            _("It is locked with a password, or in Word's old format. Save a plain DOCX.")
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(entry.file_size for entry in archive.infolist()))
        html = mammoth.convert_to_html(
            io.BytesIO(content), convert_image=lambda _image: [], style_map="p.Title => h1:fresh"
        ).value
    except UnreadableDocument:
        raise
    except Exception as error:  # damage shows as any error of the zip and XML layers
        raise UnreadableDocument(_("It is damaged, or is not a Word document.")) from error
    return _markdown_of(html)


def _pdf(content: bytes) -> str:
    from pypdf import PasswordType, PdfReader
    from pypdf.errors import LimitReachedError

    try:
        pdf = PdfReader(io.BytesIO(content))
        if pdf.is_encrypted and pdf.decrypt("") == PasswordType.NOT_DECRYPTED:
            raise UnreadableDocument(_("This PDF is locked with a password. Save a copy without one."))
        unpacked = 0
        for page in pdf.pages:
            if (stream := page.get_contents()) is not None:
                unpacked += len(stream.get_data())
                check_size(unpacked)
        lines = [line.strip() for page in pdf.pages for line in page.extract_text().splitlines()]
    except UnreadableDocument:
        raise
    except LimitReachedError as error:
        raise _too_large() from error
    except Exception as error:  # pypdf lets damage surface as any built-in error
        raise UnreadableDocument(_("It is damaged, or is not a PDF.")) from error
    if not any(lines):
        raise UnreadableDocument(
            _("This PDF has no text: it seems to be scanned. Run it through OCR, or paste its text here.")
        )
    return _paragraphs([line for line in lines if line])


def _paragraphs(lines: list[str]) -> str:
    """A PDF has only lines. One that stops well short of the margin ends its paragraph."""
    width = max(sorted(map(len, lines))[len(lines) * 9 // 10], 60)
    text = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        ends = len(line) < 0.75 * width or (line[-1] in ".!?:" and len(following) < 0.5 * width)
        if following[:1].islower() and line[-1] not in ".!?:":
            text.append(line if line.endswith("-") else f"{line} ")
        else:
            text.append(f"{line}\n\n" if ends else f"{line}\n")
    return "".join(text)


READERS: dict[str, Callable[[bytes], str]] = {
    ".md": _text,
    ".markdown": _text,
    ".txt": _text,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _docx,
}
SUFFIX_OF_TYPE = {
    "text/markdown": ".md",
    "text/plain": ".txt",
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
