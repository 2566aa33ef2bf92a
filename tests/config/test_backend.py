import pytest
from django.db import close_old_connections, connection

from config import database

pytestmark = pytest.mark.django_db(transaction=True)


def backend():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return cursor.fetchone()[0]


def test_a_live_connection_is_kept_between_tasks():
    before = backend()
    close_old_connections()
    assert backend() == before


def test_a_connection_that_postgres_ended_is_replaced_before_the_next_task():
    before = backend()
    with database.connect() as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [before])
    close_old_connections()
    assert backend() != before
