"""A mail's way through the real graph, the checkpointer and the outbox."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection, connections
from django.utils import timezone
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from agents import inventory, supervisor
from agents.gaps import gaps_in
from agents.notices import display
from config.errors import MailroomError
from knowledge.catalogue.updates import update_product
from tests import flow
from triage import approvals, clock, intake, locks, outcomes, reconciling, rereading, runs, tasks
from triage.models import Approval, Message, Outgoing, Run

pytestmark = pytest.mark.django_db(transaction=True)

ASKING = "Hello, what is the price of 3 webcams?"


@pytest.fixture(autouse=True)
def catalogue(shop):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    update_product("KEY-1", name="Keyboard USB", price=Decimal("150.00"), stock=40)


@pytest.fixture
def waiting():
    return flow.approval_of(flow.arrive(ASKING))


def checkpoints():
    with connection.cursor() as cursor:
        cursor.execute("SELECT DISTINCT thread_id FROM checkpoints")
        return {thread for (thread,) in cursor}


def queued_tasks():
    return [SignedPackage.loads(row.payload)["name"] for row in OrmQ.objects.order_by("lock")]


def test_nothing_leaves_until_a_person_approves_and_then_exactly_that_text(waiting, staff):
    draft = waiting.current_draft()
    assert "360.00" in draft.text
    assert waiting.conversation.status == "to_approve"
    assert {step["agent"] for step in waiting.run.steps} >= {
        "classifier",
        "supervisor",
        "inventory",
        "reviewer",
    }
    assert waiting.run.thread in checkpoints()
    assert not Outgoing.objects.exists()

    done = flow.approve(waiting, user=staff, text=draft.text + "\nPS: we open at nine.")

    assert (done.state, done.outgoing.state) == ("approved", "sent")
    assert done.outgoing.body == draft.text + "\nPS: we open at nine."
    assert done.outgoing.sent_message.in_reply_to == waiting.run.message.message_id
    assert done.conversation.status == "waiting"
    assert "+PS: we open at nine." in done.conversation.events.get(kind="approved", actor=staff).diff
    assert waiting.run.thread not in checkpoints()


def test_two_people_and_two_workers_cause_one_reply(waiting, staff, owner):
    def decide(user):
        try:
            approvals.approve(Approval.objects.get(), version=1, user=user, at_once=True)
            return "approved"
        except approvals.StaleDraftError:
            return "too late"
        finally:
            runs.carry_out(waiting.pk)
            locks.disconnect()
            connections.close_all()

    with ThreadPoolExecutor(2) as people:
        assert sorted(people.map(decide, [staff, owner])) == ["approved", "too late"]
    assert Outgoing.objects.count() == 1


def test_a_decision_can_be_undone_until_it_is_claimed(waiting, staff):
    approvals.approve(waiting, version=1, user=staff)
    assert flow.carry_out(waiting).state == "decided"
    approvals.undo(waiting, user=staff)
    assert not Outgoing.objects.exists()

    flow.approve(waiting)
    with pytest.raises(approvals.StaleDraftError, match="too late"):
        approvals.undo(waiting, user=staff)


def test_a_rejected_draft_sends_nothing_and_leaves_the_mail_with_a_person(waiting):
    approvals.reject(waiting, version=1, user=None, at_once=True)
    done = flow.carry_out(waiting)
    assert (outcomes.of_approval(done)["status"], done.conversation.status) == ("rejected", "needs_person")
    assert not Outgoing.objects.exists()


def test_a_price_that_changed_returns_the_draft_with_the_edit_kept(waiting, staff):
    update_product("WEB-1", price=Decimal("130.00"))
    returned = flow.approve(waiting, user=staff, text=waiting.current_draft().text.replace("Hello", "Dear"))

    draft = returned.current_draft()
    assert (returned.state, returned.version, draft.edited_by) == ("open", 2, staff)
    assert draft.text.startswith("Dear Ana")
    assert "390.00" in draft.text
    assert "360.00" not in draft.text
    assert "130" in display(draft.changes[0])
    assert not Outgoing.objects.exists()
    with pytest.raises(approvals.StaleDraftError, match="newer version"):
        approvals.approve(returned, version=1, user=staff)
    assert flow.approve(returned).outgoing.body == draft.text


def test_a_catalogue_change_refreshes_only_the_drafts_that_it_makes_untrue(waiting):
    update_product("WEB-1", stock=11)
    assert f"triage.tasks.refresh_draft:{waiting.pk}" in queued_tasks()
    tasks.refresh_draft(waiting.pk)
    assert flow.carry_out(waiting).version == 1

    update_product("WEB-1", stock=2)
    tasks.refresh_draft(waiting.pk)
    assert flow.carry_out(waiting).version == 2


def test_the_approver_can_swap_the_product(waiting, staff):
    revised = flow.revise(waiting, user=staff, line=0, sku="KEY-1", quantity=2)
    assert revised.current_draft().skus == ["KEY-1"]
    assert "300.00" in revised.current_draft().text


def test_a_follow_up_supersedes_the_draft_answers_both_and_keeps_the_edit(waiting, staff):
    approvals.save_edit(waiting, version=1, text=waiting.current_draft().text + "\nSergio", user=staff)
    parent = waiting.run.message
    follow_up = flow.arrive("And how much are 2 keyboards?", In_Reply_To=parent.message_id)

    draft = flow.approval_of(follow_up).current_draft()
    assert sorted(draft.skus) == ["KEY-1", "WEB-1"]
    assert draft.text.endswith("\nSergio")
    assert outcomes.of_message(parent)["status"] == "superseded"
    with pytest.raises(approvals.StaleDraftError, match="withdrawn"):
        approvals.approve(waiting, version=1, user=staff)
    tasks.prune(waiting.run_id)
    assert waiting.run.thread not in checkpoints()


def test_an_out_of_office_leaves_the_waiting_draft_alone(waiting):
    parent = waiting.run.message.message_id
    away = flow.arrive("I am away until Monday.", In_Reply_To=parent, Auto_Submitted="auto-replied")
    assert away.status == "filed"
    assert flow.carry_out(waiting).state == "open"
    assert away.conversation.categories == ["product"]


def test_a_failing_specialist_leaves_a_gap_that_blocks_sending(monkeypatch):
    monkeypatch.setattr(inventory, "investigate", lambda *_: 1 / 0)
    approval = flow.approval_of(flow.arrive(ASKING))
    assert approval.needs_person
    assert gaps_in(approval.current_draft().text)
    with pytest.raises(MailroomError, match="gap"):
        flow.approve(approval)


def test_facts_that_cannot_be_checked_are_not_sent(waiting, monkeypatch):
    monkeypatch.setattr(inventory, "refresh", lambda *_: 1 / 0)
    returned = flow.approve(waiting)
    assert returned.state == "open"
    assert "could not be checked" in display(returned.current_draft().changes[0])


def die(*_arguments):
    raise SystemExit


def test_a_mail_that_keeps_killing_its_worker_is_set_aside_and_can_be_retried(monkeypatch):
    message, _new = intake.receive(flow.eml(ASKING), enqueue=False)
    with monkeypatch.context() as patch:
        patch.setattr(supervisor.classifier, "read", die)
        for _try in range(3):
            with pytest.raises(SystemExit):
                runs.read_mail(message.conversation_id)
        runs.read_mail(message.conversation_id)
    message = Message.objects.get(pk=message.pk)
    assert (message.status, message.conversation.status) == ("failed", "failed")
    assert "3 times" in message.error

    rereading.retry(message, user=None)
    runs.read_mail(message.conversation_id)
    assert outcomes.of_message(message)["status"] == "awaiting_approval"


def test_a_worker_that_dies_between_checkpoint_and_rows_causes_one_reply(waiting, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(reconciling, "reconcile", die)
        with pytest.raises(SystemExit):
            flow.approve(waiting)
    clock.tick()
    assert f"triage.tasks.carry_out:{waiting.pk}" in queued_tasks()
    assert flow.carry_out(waiting).state == flow.carry_out(waiting).state == "approved"
    assert Outgoing.objects.get().state == "sent"


def test_a_backlog_of_decisions_costs_the_clock_no_query_each(monkeypatch, django_assert_num_queries):
    for number in range(3):
        approval = flow.approval_of(flow.arrive(ASKING, sender=f"buyer{number}@example.org"))
        approvals.approve(approval, version=1, user=None, at_once=True)
    clock.tick()
    monkeypatch.setattr(clock, "AGAIN_AFTER_SECONDS", 0)
    with django_assert_num_queries(3):  # the decisions, the queue and the outbox
        clock.tick()

    OrmQ.objects.all().delete()
    clock.tick()
    assert len(queued_tasks()) == 3


def test_a_lost_checkpoint_returns_the_draft_instead_of_losing_it(waiting):
    locks.threads().delete(waiting.run.thread)
    returned = flow.approve(waiting, text="Three webcams come to R$360.00.")
    assert (returned.state, returned.current_draft().text) == ("open", "Three webcams come to R$360.00.")
    assert flow.approve(returned).outgoing.state == "sent"


@pytest.mark.parametrize(("price", "state"), [("120.00", "sent"), ("130.00", "cancelled")])
def test_a_reply_delayed_over_an_hour_is_checked_again(waiting, price, state):
    approvals.approve(waiting, version=1, user=None, at_once=True)
    runs.carry_out(waiting.pk)
    Outgoing.objects.update(checked_at=timezone.now() - timedelta(minutes=61))
    update_product("WEB-1", price=Decimal(price))

    tasks.send(Outgoing.objects.get().pk)
    runs.read_mail(waiting.conversation_id)

    assert Outgoing.objects.get().state == state
    reopened = Approval.objects.filter(state="open")
    assert ["390.00" in approval.current_draft().text for approval in reopened] == [True] * (state != "sent")


def test_the_sweeper_wakes_mail_whose_task_was_lost():
    message, _new = intake.receive(flow.eml(ASKING))
    OrmQ.objects.all().delete()
    clock.sweep()
    assert queued_tasks() == [f"triage.tasks.read_mail:{message.conversation_id}"]


def test_a_corrected_category_withdraws_the_draft_and_reads_the_mail_again(waiting, staff):
    message = waiting.run.message
    rereading.recategorise(message, ["business"], user=staff)
    runs.read_mail(message.conversation_id)
    outcome = outcomes.of_message(message)
    assert (outcome["categories"], outcome["status"], outcome["approval"]) == (
        ["business"],
        "needs_person",
        None,
    )
    assert not Run.objects.filter(finished_at=None).exists()


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("Where is my order 48213? It has not arrived yet.", "order 48213"),
        ("Meu pedido ainda não chegou. Quando será entregue?", "número do pedido"),
    ],
)
def test_an_order_is_acknowledged_and_left_to_a_person(text, wording):
    approval = flow.approval_of(flow.arrive(text))
    assert approval.needs_person
    assert wording in approval.current_draft().text
