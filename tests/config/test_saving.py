"""Saving with SQL that is built once must store what `Model.save` would."""

import pytest
from django.db import DatabaseError

from config.saving import save
from knowledge.models import Correction

pytestmark = pytest.mark.django_db

VALUES = {"subject": "100% 'late'", "text": "Olá %s", "categories": ["order"], "vector": b"\0\1"}


def test_a_new_row_is_stored_whole_and_learns_its_id():
    row = Correction(**VALUES)

    save(row, "subject")

    assert Correction.objects.values("pk", "created_at", "message_id", *VALUES).get() == VALUES | {
        "pk": row.pk,
        "created_at": row.created_at,
        "message_id": None,
    }
    row.save()
    assert Correction.objects.count() == 1


def test_only_the_named_fields_of_that_row_are_written():
    row, other = (Correction.objects.create(**VALUES) for _ in range(2))
    row.subject, row.categories = "Changed", ["meeting"]

    save(row, "categories")

    stored = Correction.objects.order_by("pk").values_list("pk", "subject", "categories")
    assert list(stored) == [(row.pk, "100% 'late'", ["meeting"]), (other.pk, "100% 'late'", ["order"])]


def test_with_no_field_named_all_are_written():
    row = Correction.objects.create(**VALUES)
    row.subject, row.vector = "Changed", None

    save(row)

    assert Correction.objects.values_list("subject", "vector").get() == ("Changed", None)


def test_a_deleted_row_is_an_error_and_does_not_come_back():
    row = Correction.objects.create(**VALUES)
    Correction.objects.all().delete()

    with pytest.raises(DatabaseError, match="has been deleted"):
        save(row)

    assert not Correction.objects.exists()
