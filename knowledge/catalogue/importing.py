"""Brings the catalogue in line with a file: all of it, or none of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from babel.numbers import get_currency_precision, get_decimal_symbol
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from knowledge import languages
from knowledge.catalogue import terms
from knowledge.catalogue.files import entries, sheets
from knowledge.catalogue.files.entries import Contents, Entry
from knowledge.catalogue.files.problems import CatalogueError
from knowledge.catalogue.updates import EDITABLE_FIELDS, announce
from knowledge.models import CatalogueWord, Product, Shop

BATCH = 2000
IMPORT_LOCK = 0x636174616C6F67


class Change(NamedTuple):
    entry: Entry
    before: dict[str, Any]  # the old values of the fields that differ


@dataclass
class Report:
    """What an import did, or would do."""

    contents: Contents
    added: list[Entry] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)  # SKU -> name, on sale but not in the file
    retired: bool = False

    def summary(self) -> str:
        counts = {"added": len(self.added), "changed": len(self.changed), "unchanged": len(self.unchanged)}
        counts["retired"] = len(self.missing) if self.retired else 0
        return _("%(added)s new, %(changed)s changed, %(unchanged)s unchanged, %(retired)s retired.") % counts


def import_file(
    path: Path | str, *, dry_run: bool = False, retire_missing: bool = False, decimal_mark: str = ""
) -> Report:
    try:
        sheets.check_size(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            content = file.read(sheets.BYTE_LIMIT + 1)
    except OSError as error:
        values = {"path": path, "reason": error.strerror}
        raise CatalogueError(_("Cannot read %(path)s: %(reason)s.") % values) from error
    return import_bytes(content, dry_run=dry_run, retire_missing=retire_missing, decimal_mark=decimal_mark)


def import_bytes(
    content: bytes, *, dry_run: bool = False, retire_missing: bool = False, decimal_mark: str = ""
) -> Report:
    contents = entries.read(content, decimal_mark=decimal_mark or _mark_without_cents())
    if dry_run:
        return _compare(contents, retire_missing)
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [IMPORT_LOCK])
        report = _compare(contents, retire_missing)
        _apply(report)
    return report


def _mark_without_cents() -> str:
    """Where money has no cents, as in Chile, 12.990 can only be thousands."""
    shop = Shop.current()
    return (
        "" if get_currency_precision(shop.currency) else get_decimal_symbol(languages.locale(shop.language))
    )


def _compare(contents: Contents, retire_missing: bool) -> Report:
    report = Report(contents, retired=retire_missing)
    new = {entry.sku: entry for entry in contents.entries}
    for old in Product.objects.values("sku", *EDITABLE_FIELDS).iterator(BATCH):
        stored: dict[str, Any] = dict(old)
        if (entry := new.pop(stored["sku"], None)) is None:
            if stored["active"]:
                report.missing[stored["sku"]] = stored["name"]
            continue
        # A column that the file lacks says nothing about what is stored.
        entry.stock = entry.stock if entry.has_stock else stored["stock"]
        entry.aliases = stored["aliases"] if entry.aliases is None else entry.aliases
        if before := {name: stored[name] for name in EDITABLE_FIELDS if stored[name] != getattr(entry, name)}:
            report.changed.append(Change(entry, before))
        else:
            report.unchanged.append(entry.sku)
    report.added = list(new.values())
    return report


def _apply(report: Report) -> None:
    written = [*report.added, *(change.entry for change in report.changed)]
    for start in range(0, len(written), BATCH):
        _write(written[start : start + BATCH])
    retired = list(report.missing) if report.retired else []
    _update(report.unchanged, confirmed_at=timezone.now())
    _update(retired, active=False)
    if len(written) >= BATCH:
        # Until the planner knows of the new rows, it would read them all for each look-up.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {Product._meta.db_table}")
    announce([*(entry.sku for entry in written), *retired])


def _update(skus: list[str], **values: object) -> None:
    for start in range(0, len(skus), BATCH):
        Product.objects.filter(sku__in=skus[start : start + BATCH]).update(**values)


def _write(batch: list[Entry]) -> None:
    products, words = [], dict[str, str]()
    for entry in batch:
        product = Product(sku=entry.sku, **{name: getattr(entry, name) for name in EDITABLE_FIELDS})
        product.aliases = entry.aliases or []
        product.terms, spellings = terms.of_product(product.sku, product.name, product.aliases)
        words |= spellings
        products.append(product)
    Product.objects.bulk_create(
        products,
        update_conflicts=True,
        unique_fields=["sku"],
        update_fields=[*EDITABLE_FIELDS, "terms", "confirmed_at"],
    )
    CatalogueWord.add(words)
