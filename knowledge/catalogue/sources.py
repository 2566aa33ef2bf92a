"""Imports on a schedule, from a file or a web address."""

import logging
from datetime import timedelta

from django.utils import timezone

from config.errors import MailroomError
from knowledge.catalogue import importing
from knowledge.catalogue.files.sheets import BYTE_LIMIT
from knowledge.models import CatalogueSource

logger = logging.getLogger(__name__)


def import_due() -> None:
    """The periodic task. A source that fails keeps its message, and the others go on."""
    now = timezone.now()
    for source in CatalogueSource.objects.filter(enabled=True):
        if source.tried_at and now < source.tried_at + timedelta(minutes=source.minutes):
            continue
        # Of several workers that get here at once, one changes the row.
        if CatalogueSource.objects.filter(pk=source.pk, tried_at=source.tried_at).update(tried_at=now):
            _import(source)


def _import(source: CatalogueSource) -> None:
    from knowledge.fetch import fetch

    row = CatalogueSource.objects.filter(pk=source.pk)
    retire, mark = source.retire_missing, source.decimal_mark
    try:
        if source.is_url:
            content = fetch(source.location, limit_bytes=BYTE_LIMIT).content
            importing.import_bytes(content, retire_missing=retire, decimal_mark=mark)
        else:
            importing.import_file(source.location, retire_missing=retire, decimal_mark=mark)
    except MailroomError as error:
        logger.warning("Scheduled catalogue import %s failed; the admin shows why.", source.pk)
        row.update(problem=str(error))
    else:
        row.update(problem="", imported_at=timezone.now())


def problems() -> list[str]:
    """One line for each scheduled import that is failing."""
    failing = CatalogueSource.objects.filter(enabled=True).exclude(problem="")
    return [f"{source}: {source.problem.splitlines()[0]}" for source in failing]
