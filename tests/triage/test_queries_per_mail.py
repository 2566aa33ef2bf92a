"""Queries are most of what a mail costs beside the encoder, so their number must not creep up."""

from decimal import Decimal

import psycopg
import pytest

from knowledge.catalogue.updates import update_product
from tests import flow
from triage import intake, runs


@pytest.fixture
def queries(monkeypatch):
    """On every connection: the checkpointer and the MCP server's threads have their own."""
    made, execute = [], psycopg.Cursor.execute

    def counted(cursor, query, *args, **kwargs):
        made.append(cursor)
        return execute(cursor, query, *args, **kwargs)

    monkeypatch.setattr(psycopg.Cursor, "execute", counted)
    return made


@pytest.mark.django_db(transaction=True)
def test_a_mail_takes_few_queries_and_few_of_them_are_planned_anew(shop, queries):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    limits = {
        "Hello, what is the price of 3 webcams?": ("awaiting_approval", 29, 4),
        "Could we have a meeting next week?": ("awaiting_approval", 27, 2),
        "Thank you, everything arrived safely!": ("filed", 23, 2),
    }
    for number, (text, (status, in_all, planned_anew)) in enumerate(limits.items()):
        flow.arrive(text, sender=f"first{number}@example.org")  # connects, and reads what a process keeps
        message, _is_new = intake.receive(flow.eml(text, sender=f"second{number}@example.org"), enqueue=False)
        queries.clear()

        runs.read_mail(message.conversation_id)

        assert len(queries) <= in_all, text
        assert sum(isinstance(cursor, psycopg.ClientCursor) for cursor in queries) <= planned_anew, text
        message.refresh_from_db()
        assert message.status == status
