"""Fills an inbox with SQL, by copying the rows that the agents made of a hundred real mails."""

from django.db import connection
from django.db.models import Model

from benchmarks.speed import shop
from triage import runs
from triage.models import Approval, Conversation, Draft, Message, Run

ORIGINALS = 100
SOURCE = "copy"
REFERENCE_LENGTH = 10
STILL_OPEN = "copy % 20 = 0"  # so the queue of drafts grows with the inbox


def make_originals() -> None:
    for message in shop.receive(ORIGINALS):
        runs.read_mail(message.conversation_id)


def grow_to(size: int) -> None:
    """Each round of copies is an hour older than the next, and most have been answered."""
    rounds = max(1, round((size - Message.objects.count()) / ORIGINALS))
    originals = list(Message.objects.order_by("-pk").values_list("conversation", flat=True)[:ORIGINALS])

    def insert(model: type[Model], conversation: str, **changed: str) -> None:
        columns = {field.column: field for field in model._meta.concrete_fields if not field.generated}
        values = {name: f'original."{name}"' for name in columns}
        for name, field in columns.items():
            if field.primary_key or field.related_model in (Conversation, Message, Run, Approval):
                # The originals are the newest hundred, so the copies' ids follow on with few gaps.
                values[name] += f" + {ORIGINALS} * copy"
            elif field.get_internal_type() == "DateTimeField":
                values[name] += f" - ({rounds + 1} - copy) * interval '1 hour'"
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))}) "
                f"SELECT {', '.join((values | changed).values())} "
                f"FROM generate_series(1, {rounds}) AS copy, {model._meta.db_table} AS original "
                f"WHERE {conversation} IN ({', '.join(map(str, originals))}) ORDER BY copy"
            )

    def answered(column: str, value: str) -> str:
        return f"CASE WHEN {STILL_OPEN} OR {column} = 'filed' THEN {column} ELSE '{value}' END"

    unique = f"md5((id + {ORIGINALS} * copy)::text)"
    insert(Conversation, "id", status=answered("status", "waiting"), correspondent="copy || correspondent")
    insert(
        Message,
        "conversation_id",
        status=answered("status", "sent"),
        source=f"'{SOURCE}'",
        fingerprint=unique,
        message_id=f"'<' || {unique} || '@example.org>'",
        from_address="copy || from_address",
        text=f"text || ' ref' || left({unique}, {REFERENCE_LENGTH})",
    )
    finished = f"CASE WHEN {STILL_OPEN} THEN finished_at ELSE now() END"
    insert(Run, "conversation_id", thread_id="gen_random_uuid()", finished_at=finished)
    insert(Approval, "conversation_id", state=answered("state", "approved"))
    insert(Draft, f"(SELECT conversation_id FROM {Approval._meta.db_table} WHERE id = original.approval_id)")
