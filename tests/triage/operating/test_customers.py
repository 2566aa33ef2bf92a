import json
import zipfile
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from knowledge.catalogue.aliases import learn_alias
from knowledge.catalogue.updates import update_product
from knowledge.documents import index, store
from knowledge.documents.answers import save_answer
from knowledge.models import SearchIndex
from tests import flow
from triage.models import Conversation, Message, Run, StaffQuestion
from triage.operating import customers, retention

pytestmark = pytest.mark.django_db(transaction=True)

ZULEIDE = "Zuleide Prado <zuleide@example.org>"


@pytest.fixture(autouse=True)
def catalogue(shop, settings, tmp_path):
    settings.MAILROOM_HOME = tmp_path
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)


def tables_holding(word):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            query = f'SELECT 1 FROM "{table}" t WHERE t::text ILIKE %s OR t::text LIKE %s'
            cursor.execute(query, [f"%{word}%", f"%{word.encode().hex()}%"])
            found |= {table} if cursor.fetchone() else set()
    return found


def test_a_customer_is_exported_and_then_erased_everywhere(tmp_path):
    other = flow.approval_of(flow.arrive("How much is one webcam?"))
    first = flow.arrive("How much are 3 webcams?", sender=ZULEIDE, subject="Prices")
    flow.approve(flow.approval_of(first))
    flow.arrive("Can we meet next Tuesday at 3 pm?", sender=ZULEIDE, subject="A meeting")
    save_answer(question="Is it for Zuleide?", answer="Yes, Zuleide.", language="en", message_id=first.pk)
    learn_alias("WEB-1", "zuleide camera", first.pk)
    index.update()
    assert {"checkpoint_blobs", "triage_rawmail", "scheduling_calendarchange"} <= tables_holding("zuleide")

    call_command("customer", "export", "zuleide@example.org", tmp_path / "her.zip")
    with zipfile.ZipFile(tmp_path / "her.zip") as archive:
        data = json.loads(archive.read("data.json"))
        assert len(archive.namelist()) == 4
    assert {message["subject"] for message in data["messages"]} == {"Prices", "Re: Prices", "A meeting"}
    assert data["learnt"]["savedanswer"][0]["answer"] == "Yes, Zuleide."

    with pytest.raises(CommandError, match=r"3 messages.*--yes"):
        call_command("customer", "erase", "zuleide@example.org")
    call_command("customer", "erase", "Zuleide@example.org", "--yes")

    assert tables_holding("zuleide") == set()
    assert not list(tmp_path.glob("outbox/*.eml"))
    for kind in store.KINDS:
        with store.opened(SearchIndex.objects.get(), kind) as vectors:
            assert vectors.size() == 0
    assert flow.approve(other).state == "approved"


@pytest.mark.parametrize("address", ["zuleide@work.example.net", "zuleide@example.org"])
def test_a_customer_who_asks_for_replies_elsewhere_is_found_by_either_address(address, tmp_path):
    as_written = {"sender": "zuleide@work.example.net", "Reply_To": "zuleide@example.org"}
    flow.approve(flow.approval_of(flow.arrive("How much are 3 webcams?", **as_written)))
    flow.arrive("Can we meet next Tuesday at 3 pm?", subject="A meeting", **as_written)
    assert list(tmp_path.glob("outbox/*.eml"))

    assert customers.count_messages(address) == 3
    customers.erase(address)

    assert tables_holding("zuleide") == set()
    assert not list(tmp_path.glob("outbox/*.eml"))


def test_erasing_spares_what_names_only_a_similar_address(admin_user):
    others = ["Who is joana@example.org?", "And ana@example.org.br?", "And b.ana@example.org?"]
    for text in [*others, "Ana@example.org", "Write to <ana@example.org>.", "It is ana@example.org."]:
        StaffQuestion.objects.create(asked_by=admin_user, text=text)
    StaffQuestion.objects.create(asked_by=admin_user, text="Who?", reply={"text": "She:\nana@example.org"})

    customers.erase("ana@example.org")

    assert sorted(StaffQuestion.objects.values_list("text", flat=True)) == sorted(others)


def test_retention_removes_only_old_mail_that_nobody_waits_on(settings):
    answered, waiting = (flow.arrive("How much is a webcam?", sender=f"{name}@example.org") for name in "ab")
    flow.approve(flow.approval_of(answered))
    long_ago = timezone.now() - timedelta(days=400)
    Message.objects.update(received_at=long_ago)
    Conversation.objects.update(last_message_at=long_ago)

    retention.prune()
    assert Conversation.objects.count() == 2
    settings.MAILROOM_KEEP_DAYS = 365
    retention.prune()

    assert Conversation.objects.get() == waiting.conversation
    thread = Run.objects.get().thread
    assert "checkpoints" in tables_holding(thread)
    Run.objects.update(finished_at=timezone.now())
    retention.prune()
    assert "checkpoints" not in tables_holding(thread)


@pytest.mark.parametrize("command", [["backup"], ["customer", "export", "zuleide@example.org"]])
def test_a_missing_folder_does_not_become_a_file(command, tmp_path):
    flow.arrive("Quanto custa a webcam?", sender=ZULEIDE)
    with pytest.raises(CommandError, match="no folder"):
        call_command(*command, f"{tmp_path}/absent/")
    assert not (tmp_path / "absent").exists()
