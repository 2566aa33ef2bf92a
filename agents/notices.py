"""Remarks for the approver, stored untranslated so that each reader sees their own language."""

from django.utils.translation import gettext

from agents.state import Notice


def notice(text: str, *, needs_person: bool = False, **values: object) -> Notice:
    """Mark `text` with `gettext_noop`, and name its values like `%(sku)s`."""
    return Notice(text=text, values={k: str(v) for k, v in values.items()}, needs_person=needs_person)


def display(remark: Notice) -> str:
    return gettext(remark["text"]) % remark["values"]
