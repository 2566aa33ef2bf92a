"""Keeps the categories that a person gave a mail, for the classifier to follow."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.categories import LABELS
from knowledge.models import Correction
from knowledge.text import storable

CHARACTERS_KEPT = 4000


@transaction.atomic
def remember(*, subject: str, text: str, categories: Sequence[str], message_id: int | None) -> Correction:
    """A second correction of a message replaces the first."""
    if not categories or not set(categories) <= set(LABELS):
        raise MailroomError(_("Choose one or more of: %(names)s.") % {"names": ", ".join(LABELS)})
    if message_id is not None:
        Correction.objects.filter(message_id=message_id).delete()
    return Correction.objects.create(
        subject=storable(subject[:CHARACTERS_KEPT]),
        text=storable(text[:CHARACTERS_KEPT]),
        categories=list(dict.fromkeys(categories)),
        message_id=message_id,
    )
