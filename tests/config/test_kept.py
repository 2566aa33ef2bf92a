"""Settings that are kept between runs must never be older than the run."""

import pytest
from django.db import connection

from config import kept
from knowledge.models import Wording

pytestmark = pytest.mark.django_db


@pytest.fixture
def texts():
    @kept.kept(Wording)
    def texts(language):
        return list(Wording.objects.filter(language=language).order_by("pk").values_list("text", flat=True))

    write("Hello")
    return kept.checked()(texts)


def write(text):
    return Wording.objects.create(language="en", key=text, text=text)


def truncate():
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE knowledge_wording")


def test_an_unchanged_table_is_not_read_again(texts, django_assert_num_queries):
    assert (texts("en"), texts("pt")) == (["Hello"], [])
    with django_assert_num_queries(1), kept.checked():
        assert (texts("en"), texts("pt")) == (["Hello"], [])


@pytest.mark.parametrize(
    ("change", "then"),
    [
        (lambda: write("Bye"), ["Hello", "Bye"]),
        (lambda: Wording.objects.update(text="Hi"), ["Hi"]),
        (lambda: Wording.objects.all().delete(), []),
        (truncate, []),
    ],
)
def test_the_next_run_sees_any_change(texts, change, then):
    assert texts("en") == ["Hello"]
    change()
    assert texts("en") == then


def test_outside_a_run_nothing_is_kept(texts):
    texts("en")
    write("Bye")
    assert texts.__wrapped__("en") == ["Hello", "Bye"]


def test_a_row_that_came_and_went_around_the_reading_is_not_kept(texts):
    with kept.checked():
        brief = write("Bye")
        assert texts("en") == ["Hello", "Bye"]
    brief.delete()
    assert texts("en") == ["Hello"]
