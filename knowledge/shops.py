"""Loads a shop from a folder: `shop.json`, `catalog.csv` and `policies/`."""

import json
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction

from config.errors import MailroomError
from knowledge.documents import library, reading
from knowledge.models import Shop
from knowledge.text import storable

PROFILE_KEYS = ("name", "address", "currency", "timezone", "language", "order_url", "alert_address")
CATALOGUES = ("catalog.csv", "catalog.tsv", "catalog.xlsx")


def load_shop(folder: Path | str) -> None:
    """Read the shop and index its documents, here and now."""
    from knowledge.documents import index

    report = read_shop(Path(folder))
    index.update()
    if report.problems:
        raise MailroomError("\n".join(report.problems))


@transaction.atomic
def read_shop(folder: Path) -> library.Report:
    """A bad profile or catalogue changes nothing. A bad document is reported, and the rest go on."""
    from knowledge.catalogue.importing import import_file

    if not folder.is_dir():
        raise MailroomError(f"{folder} is not a folder.")
    _profile(folder / "shop.json").save()
    if catalogue := next((folder / name for name in CATALOGUES if (folder / name).is_file()), None):
        import_file(catalogue)
    report = library.Report()
    if (folder / "policies").is_dir():
        library.replace_shop_documents(folder / "policies", report)
    return report


def _profile(path: Path) -> Shop:
    shop = Shop.current()
    for key, value in _read_json(path).items():
        if key in PROFILE_KEYS and value is not None:
            if not isinstance(value, str):
                raise MailroomError(f'{path}: "{key}" must be text in quotes.')
            setattr(shop, key, storable(value).strip())
    shop.currency = shop.currency.upper()
    shop.language = shop.language.lower().replace("_", "-").partition("-")[0]  # pt-BR is pt
    try:
        shop.full_clean()
    except ValidationError as error:
        faults = (f'"{key}": {" ".join(messages)}' for key, messages in error.message_dict.items())
        raise MailroomError(f"{path}: {' '.join(faults)}") from error
    return shop


def _read_json(path: Path) -> dict[str, object]:
    try:
        profile = json.loads(reading.decode(path.read_bytes()))
    except OSError as error:
        raise MailroomError(f"Cannot read {path}: {error.strerror}.") from error
    except reading.UnreadableDocument as error:
        raise MailroomError(f"{path}: {error}") from error
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise MailroomError(f"{path} is not valid JSON at {where}: {error.msg}.") from error
    if not isinstance(profile, dict):
        raise MailroomError(f'{path} must hold an object, like {{"name": "…", "address": "…"}}.')
    return profile
