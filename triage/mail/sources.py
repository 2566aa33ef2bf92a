"""Finds the mails in .eml files, mbox files, Maildirs and folders, holding one in memory at a time."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from config.errors import MailroomError
from triage.mail import charsets, limits, saved

_MAIL_SUFFIXES = {".eml", ".emlx", ".mbox", ".mbx", ".msg"}
_SNIFF = 8192
_LINE = 65_536
_SEPARATOR = re.compile(r"From (?:\S*\s*$|.{0,400}?\d:\d\d.{0,40}$)")
_FIELD = re.compile(r">From |[A-Za-z][\w.-]{0,100}:")
_ESCAPED_FROM = re.compile(r">+From ")


def mails_in(path: str | Path) -> Iterator[tuple[str, bytes]]:
    """Each mail's label and bytes. One that is too large is cut off just past the limit."""
    for file in files_in(path):
        yield from mails_in_file(file)


def files_in(path: str | Path) -> list[Path]:
    path = Path(path).expanduser()
    with _explained(path):
        files = list(_files_below(path)) if path.is_dir() else [path]
        if not files:
            raise MailroomError(f"{path}: this folder holds no mail (.eml files, mbox files or a Maildir).")
        path.stat()
    return files


def mails_in_file(path: Path, advance: Callable[[int], None] = lambda _: None) -> Iterator[tuple[str, bytes]]:
    """`advance` is told the size of each mail as it is read."""
    with _explained(path), path.open("rb", buffering=_LINE) as file:
        assert isinstance(file, io.BufferedReader)
        start = file.peek(_SNIFF)
        codec = charsets.wide_codec(start)
        if re.match(r"\s*From (?! *:)", start.decode(codec or "utf-8-sig", "replace")):
            # Latin-1 gives every byte back unchanged.
            lines = io.TextIOWrapper(file, codec or "latin-1", "replace", newline="")
            mails = _split_mbox(lines, "utf-8" if codec else "latin-1")
        else:
            mails = iter([(file.read(limits.MAX_BYTES + 1), True)])
        for number, (raw, is_last) in enumerate(mails, 1):
            yield (str(path) if number == 1 and is_last else f"{path}#{number}"), raw
            advance(len(raw))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MailroomError(f"{error.filename or path}: {error.strerror or error}.") from error


def _files_below(folder: Path) -> Iterator[Path]:
    is_maildir = _is_maildir(folder)
    for entry in sorted(folder.iterdir()):
        # A Maildir's own subfolders are hidden ones, such as .Sent.
        if entry.name.startswith(".") and not _is_maildir(entry):
            continue
        if entry.is_dir():
            if is_maildir and entry.name in ("cur", "new"):
                yield from sorted(file for file in entry.glob("[!.]*") if file.is_file())
            elif not entry.is_symlink() and not (is_maildir and entry.name == "tmp"):
                yield from _files_below(entry)
        elif entry.is_file() and _holds_mail(entry):
            yield entry


def _is_maildir(folder: Path) -> bool:
    return (folder / "cur").is_dir() or ((folder / "new").is_dir() and (folder / "tmp").is_dir())


def _holds_mail(path: Path) -> bool:
    if path.suffix.lower() in _MAIL_SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return saved.looks_like_mail(file.read(_SNIFF))
    except OSError:
        return True  # so that reading it reports the error


def _split_mbox(file: io.TextIOWrapper, encoding: str) -> Iterator[tuple[bytes, bool]]:
    """Each mail, and whether it is the last.

    `mailbox.mbox` reads the whole file before its first mail, and splits at any line that starts
    with "From ", which many programs leave unescaped in a body.
    """
    while (line := file.readline(_LINE)) and "From " not in line:
        pass
    mail = bytearray()
    line = file.readline(_LINE)
    while line:
        following = file.readline(_LINE)
        if line.startswith("From ") and _SEPARATOR.match(line) and _FIELD.match(following):
            yield _finished(mail), False
        elif len(mail) <= limits.MAX_BYTES + 2:
            mail += (line[1:] if line[0] == ">" and _ESCAPED_FROM.match(line) else line).encode(encoding)
        line = following
    yield _finished(mail), True


def _finished(mail: bytearray) -> bytes:
    """Empty the buffer, leaving out the blank line that the mbox put after the mail."""
    if mail.endswith((b"\n\n", b"\n\r\n")):
        del mail[-2 if mail.endswith(b"\r\n") else -1 :]
    raw = bytes(mail)
    mail.clear()
    return raw
