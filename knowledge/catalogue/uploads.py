"""An uploaded catalogue waits in the database, since another web server may get the confirmation."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from knowledge.catalogue.files.sheets import check_size
from knowledge.catalogue.importing import Report, import_bytes
from knowledge.models import CatalogueUpload
from knowledge.text import storable

KEPT_FOR = timedelta(days=1)


def keep(file: "UploadedFile[Any]", decimal_mark: str) -> CatalogueUpload:
    check_size(file.size or 0)
    CatalogueUpload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    name = storable(file.name or "")
    return CatalogueUpload.objects.create(name=name, content=file.read(), decimal_mark=decimal_mark)


@transaction.atomic
def confirm(upload: CatalogueUpload, *, retire_missing: bool) -> Report:
    report = import_bytes(
        bytes(upload.content), retire_missing=retire_missing, decimal_mark=upload.decimal_mark
    )
    upload.delete()
    return report
