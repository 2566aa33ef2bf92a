"""Queries that are compiled once."""

import pytest
from django.db import DataError, connection
from django.db.models import F
from django.db.models.functions import Upper

from config.queries import AnyOf, prepared
from knowledge.models import Correction

pytestmark = pytest.mark.django_db


@prepared
def about(subject):
    return Correction.objects.filter(subject=subject).defer("text")


def correct(subject, **more):
    return Correction.objects.create(subject=subject, text="Hello", categories=["order"], **more)


def test_rows_are_the_instances_that_the_orm_would_give():
    saved = correct("100% 'late'", vector=b"\0\1")

    (found,) = about("100% 'late'")

    assert found == saved
    assert (found.categories, found.vector, found.created_at) == (["order"], b"\0\1", saved.created_at)
    assert found.get_deferred_fields() == {"text"}
    found.save()
    assert Correction.objects.get().text == "Hello"


def test_each_call_reads_the_rows_as_they_are_now_with_its_own_arguments():
    assert about("a") == []
    first, second = correct("a"), correct("b")
    assert (about("a"), about("b")) == ([first], [second])


def test_a_query_is_built_once_for_each_number_of_arguments():
    built = []

    @prepared
    def subjects_but(*subjects):
        built.append(len(subjects))
        others = Correction.objects.all()
        for subject in subjects:
            others = others.exclude(subject=subject)
        return others.values_list("subject", flat=True)

    correct("a"), correct("b"), correct("c")

    assert [subjects_but("a"), subjects_but("a", "c"), subjects_but("b")] == [["c", "b"], ["b"], ["c", "a"]]
    assert built == [1, 2]


def test_instances_carry_their_annotations():
    correct("late")
    (found,) = prepared(lambda: Correction.objects.annotate(loud=Upper("subject")).only("text"))()
    assert (found.text, found.loud) == ("Hello", "LATE")


def test_one_query_takes_a_list_of_any_length():
    among = prepared(lambda ids: Correction.objects.filter(AnyOf(F("pk"), ids)).order_by("pk"))
    first, _second, third = correct("a"), correct("b"), correct("c")
    assert [among([third.pk, first.pk]), among([first.pk]), among([])] == [[first, third], [first], []]


def test_postgres_keeps_the_plan():
    for _ in range(3):
        about("a")
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert any("knowledge_correction" in statement for (statement,) in cursor)


def test_errors_are_djangos_own():
    with pytest.raises(DataError):
        about("\0")


def test_a_kind_of_row_that_it_cannot_make_is_refused():
    with pytest.raises(TypeError, match="values_list"):
        prepared(lambda: Correction.objects.values("subject"))()
