"""Makes a stranger's HTML safe to show. The frame's sandbox and policy are a second and third fence."""

import base64
import re
from urllib.parse import unquote

import nh3
from django.utils.html import format_html

from triage.models import Message

# No SVG: it is a document, not a picture.
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# A picture that a mail uses many times is embedded each time, so the total needs a limit.
EMBEDDED_BYTES = 20_000_000
_LAYOUT = {"style", "align", "valign", "bgcolor", "width", "height", "dir", "title"}
_STYLES = {
    "background-color", "border", "border-bottom", "border-collapse", "border-color", "border-left",
    "border-radius", "border-right", "border-style", "border-top", "border-width", "color", "display",
    "font-family", "font-size", "font-style", "font-weight", "height", "line-height", "margin",
    "margin-bottom", "margin-left", "margin-right", "margin-top", "max-width", "padding", "padding-bottom",
    "padding-left", "padding-right", "padding-top", "text-align", "text-decoration", "vertical-align",
    "white-space", "width",
}  # fmt: skip


def content_policy(*, remote_images: bool) -> str:
    return (
        f"default-src 'none'; img-src data:{' https: http:' if remote_images else ''}; "
        "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        "sandbox allow-popups allow-popups-to-escape-sandbox"
    )


def original(message: Message, *, remote_images: bool) -> str:
    """The whole mail as HTML, quoted history included."""
    if not message.html:
        return format_html("<pre>{}</pre>", message.full_text or message.text)
    return nh3.clean(
        message.html,
        tags=nh3.ALLOWED_TAGS | {"font", "tfoot"},
        clean_content_tags={"script", "style", "title"},
        attributes={
            **nh3.ALLOWED_ATTRIBUTES,
            "*": _LAYOUT,
            "font": {"color", "face", "size"},
            "table": {"border", "cellpadding", "cellspacing"},
        },
        attribute_filter=_Addresses(message, remote_images),
        filter_style_properties=_STYLES,
        url_schemes={"http", "https", "mailto", "tel", "cid", "data"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


class _Addresses:
    """Decides where links may lead and where pictures may come from."""

    def __init__(self, message: Message, remote_images: bool) -> None:
        pictures = message.attachments.filter(content_type__in=IMAGE_TYPES).exclude(content_id="")
        self.pictures = {picture.content_id.strip("<>"): picture for picture in pictures}
        self.remote_images = remote_images
        self.room = EMBEDDED_BYTES

    def __call__(self, _tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return value if re.match(r"\s*(https?://|mailto:|tel:)", value, re.IGNORECASE) else None
        return self._picture(value.strip()) if attribute == "src" else value

    def _picture(self, source: str) -> str | None:
        if source.lower().startswith(tuple(f"data:{kind};" for kind in IMAGE_TYPES)):
            return source
        if re.match(r"(https?:)?//", source, re.IGNORECASE):
            return source if self.remote_images else None
        picture = self.pictures.get(unquote(source[4:])) if source.lower().startswith("cid:") else None
        if picture is None or picture.size > self.room:
            return None
        self.room -= picture.size
        # Embedded, because a sandboxed frame sends no login cookie with its requests.
        return f"data:{picture.content_type};base64,{base64.b64encode(picture.content).decode()}"
