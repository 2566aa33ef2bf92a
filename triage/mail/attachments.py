"""The files in a mail, their safe names, and which of them are only decoration."""

import mimetypes
import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from triage.mail import mime, saved

_MAX_NAME = 200
# A picture shown in the HTML is a logo if it is this light, or is drawn this small.
_LOGO_BYTES = 20_000
_LOGO_HEIGHT = 150
_IMAGE_TAG = re.compile(r"<img\b[^<>]{0,2000}", re.I)
_CONTENT_ID = re.compile(r"""cid:([^\s"'<>)\]]{1,300})""", re.I)
_HEIGHT = re.compile(r"""(?<![\w-])height\s?[=:]\s?["']?(\d{1,5})(?:px)?(?![\d.%a-z])""", re.I)
_CAMERA_NAME = re.compile(r"(?:img|dsc|pxl|photo|screen|captura|whatsapp)[\w -]{0,20}\d{4}", re.I)
_DIRECTION_MARKS = re.compile("[\x00-\x1f\u200e\u200f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class File:
    filename: str
    content_type: str
    content: bytes
    content_id: str = ""
    inline: bool = False  # a logo or another ornament of the HTML


def from_part(part: mime.Part) -> File:
    name = part.filename
    if not name and part.content_type in mime.ATTACHED_MAIL:
        subject = saved.headers_of(part.content).text("subject").replace("/", "-").replace("\\", "-")
        name = f"{subject[:100] or 'message'}.eml"
    content_id = part.headers.plain("content-id").strip("<> ")[:300]
    return File(safe_name(name, part.content_type), part.content_type, part.content, content_id)


def from_bytes(name: str, content: bytes) -> File:
    content_type = mimetypes.guess_type(safe_name(name, ""))[0] or "application/octet-stream"
    return File(safe_name(name, content_type), content_type, content)


def safe_name(name: str, content_type: str) -> str:
    """The name without a folder, and without the marks that can disguise its extension."""
    name = re.split(r"[/\\]", _DIRECTION_MARKS.sub("", name))[-1].strip()
    if not name.strip("."):
        return f"attachment{mimetypes.guess_extension(content_type) or ''}"
    return name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 20] + name[-20:]


def mark_ornaments(files: list[File], html: str) -> list[File]:
    """A photo pasted into the text is shown in the HTML just as a logo is, but the sender means it."""
    if not any(file.content_id for file in files):
        return files
    heights: dict[str, int | None] = dict.fromkeys(map(unquote, _CONTENT_ID.findall(html)))
    for tag in _IMAGE_TAG.findall(html):
        if (source := _CONTENT_ID.search(tag)) and (height := _HEIGHT.search(tag)):
            heights[unquote(source[1])] = int(height[1])
    return [
        replace(file, inline=True)
        if file.content_id in heights and _is_ornament(file, heights[file.content_id])
        else file
        for file in files
    ]


def _is_ornament(file: File, height: int | None) -> bool:
    is_picture = (mimetypes.guess_type(file.filename)[0] or file.content_type).startswith("image/")
    if not is_picture or _CAMERA_NAME.match(file.filename):
        return False
    if "logo" in file.filename.lower():
        return True
    return len(file.content) <= _LOGO_BYTES if height is None else height <= _LOGO_HEIGHT
