"""Tags and filters that any page may use."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from babel.dates import format_skeleton, format_timedelta
from django import template
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.messages.storage.base import Message
from django.utils import timezone, translation
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents import notices
from agents.state import Notice
from config import stored_text
from knowledge import categories
from triage import navigation
from triage.roles import DECIDE

_STORED_TIME = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?")

register = template.Library()
register.filter("translated", stored_text.translated)


@register.filter
def notice(remark: Notice) -> str:
    values = {name: _for_the_reader(name, value) for name, value in remark["values"].items()}
    return notices.display({**remark, "values": values})


def _for_the_reader(name: str, value: str) -> str:
    """A notice is stored before its reader's language is known."""
    if name == "cause":
        return stored_text.translated(value)
    if name in ("when", "old", "day") and _STORED_TIME.fullmatch(value):
        with suppress(ValueError):  # "old" may also be a product's name
            when = timezone.make_aware(datetime.fromisoformat(value))
            return day(when) if name == "day" else moment(when)
    return value


@register.inclusion_tag("shell/sidebar.html", takes_context=True)
def sidebar(context: template.RequestContext) -> dict[str, Any]:
    user = context["request"].user
    return {
        "user": user,
        "may_write": user.has_perm(DECIDE),
        "queues": navigation.queue_links(user, current=context.get("current_queue") or ""),
        "groups": navigation.groups(user, path=context["request"].path),
    }


@register.simple_tag
def icon(name: str) -> SafeString:
    """A Material Symbol, hidden from screen readers."""
    return format_html('<span class="symbol" data-symbol="{}" aria-hidden="true"></span>', name)


@register.simple_tag
def avatar(name: str, size: str = "") -> SafeString:
    words = re.findall(r"[^\W\d_]+", name.partition("@")[0])
    initials = "".join(word[0] for word in words[:1] + words[1:][-1:]).upper() or "?"
    return format_html(
        '<span class="avatar {}" data-initials="{}" aria-hidden="true"></span>', size, initials
    )


@register.filter
def name_of(user: User | None) -> str:
    return user.get_full_name() or user.get_username() if user else "Mailroom"


@register.filter
def category_label(category: str) -> str:
    return str(categories.LABELS.get(category, category))


@register.filter
def day(when: datetime) -> str:
    skeleton = "MMMEd" if timezone.localdate(when).year == timezone.localdate().year else "yMMMd"
    return format_skeleton(skeleton, timezone.localtime(when), locale=_locale())


@register.filter
def moment(when: datetime | str) -> str:
    """Like "Tue, 9 Mar, 15:00", in the reader's language and the shop's time zone."""
    local = timezone.localtime(_as_datetime(when))
    return f"{day(local)}, {local:%H:%M}"


@register.filter
def ago(when: datetime | str) -> str:
    """Like "5 min ago" or "in 2 days"."""
    distance = _as_datetime(when) - timezone.now()
    if abs(distance) < timedelta(minutes=1):
        return translation.gettext("now")
    return format_timedelta(distance, threshold=1, add_direction=True, format="short", locale=_locale())


@register.filter
def undo_offer(message: Message) -> str:
    """The address that undoes what the message reports; see `triage.views.responses.offer_undo`."""
    tags = message.extra_tags or ""
    return tags.removeprefix("undo:") if tags.startswith("undo:") else ""


@register.filter
def seconds_shown(message: Message) -> str:
    if undo_offer(message):
        return str(settings.MAILROOM_UNDO_SECONDS)
    return "20" if message.level >= messages.WARNING else "6"


def _as_datetime(when: datetime | str) -> datetime:
    return datetime.fromisoformat(when) if isinstance(when, str) else when


def _locale() -> str:
    return translation.to_locale(translation.get_language() or settings.LANGUAGE_CODE)
