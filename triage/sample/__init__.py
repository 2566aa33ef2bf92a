"""The demo's shop and mail. Every person and company in them is invented."""

import tomllib
from datetime import timedelta
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.utils import timezone

from knowledge.models import Shop
from triage import intake
from triage.models import Message

FOLDER = Path(__file__).parent
MINUTES_APART = 7


def load() -> None:
    """Fill a new home; one that has mail already is left as its user left it."""
    if Message.objects.exists():
        return
    call_command("load_shop", FOLDER / "shop")
    for raw in mails():
        intake.receive(raw, source="sample")


def mails() -> list[bytes]:
    """Oldest first, over the last few hours of today."""
    samples = tomllib.loads((FOLDER / "mails.toml").read_text(encoding="utf-8"))["mail"]
    shop = Shop.current()
    now = timezone.localtime(timezone=shop.zone)
    since_midnight = now - now.replace(hour=0, minute=0, second=0)
    apart = min(timedelta(minutes=MINUTES_APART), since_midnight / len(samples))
    return [
        _as_bytes(sample, shop.address, format_datetime(now - apart * age))
        for age, sample in zip(range(len(samples), 0, -1), samples, strict=True)
    ]


def _as_bytes(sample: dict[str, Any], to: str, date: str) -> bytes:
    message = EmailMessage()
    headers = {"From": sample["from"], "To": to, "Subject": sample["subject"], "Date": date}
    for name, value in {
        **headers,
        "Message-ID": make_msgid(domain="example.org"),
        **sample.get("headers", {}),
    }.items():
        message[name] = value
    message.set_content(sample["text"])
    if html := sample.get("html"):
        message.add_alternative(html, subtype="html")
    for name, content in sample.get("files", {}).items():
        message.add_attachment(content, filename=name)
    return message.as_bytes()
