"""When mail, colleagues, delays and corrections cross: nobody is left unanswered, or answered twice."""

from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from agents import inventory
from config.errors import MailroomError
from knowledge.catalogue.updates import update_product
from scheduling.models import Meeting
from tests import flow
from triage import approvals, intake, locks, outbox, reconciling, rereading, runs, status, tasks
from triage.inbox import teamwork, writing
from triage.models import Approval, AutoReplyRule, Conversation, Message, Outgoing, Run

pytestmark = pytest.mark.django_db(transaction=True)

WEBCAMS = "Hello, what is the price of 3 webcams?"
KEYBOARDS = "And what is the price of 2 keyboards?"
MEETING = f"{WEBCAMS} Can we have a meeting on Tuesday next week at 3pm?"


@pytest.fixture(autouse=True)
def catalogue(shop):
    update_product("WEB-1", name="Webcam Full HD", price=Decimal("120.00"), stock=12)
    update_product("KEY-1", name="Keyboard USB", price=Decimal("150.00"), stock=40)


def ago(minutes):
    return timezone.localtime() - timedelta(minutes=minutes)


def queue():
    return Conversation.objects.get().status


def colleague_answers(message, **details):
    headers = {"sender": "loja@example.com", "To": "ana@example.org", "In_Reply_To": message.message_id}
    return intake.receive(flow.eml("It is 360.", **headers, **details), ours=True)[0]


def answer_by_hand(message, user):
    letter = writing.Letter(uuid4(), ["ana@example.org"], [], "Re: Hello", "For you, 300.")
    writing.send(letter, conversation=message.conversation, user=user)


def stuck_in_the_outbox(message):
    approval = flow.approval_of(message)
    approvals.approve(approval, version=approval.version, user=None, at_once=True)
    runs.carry_out(approval.pk)
    Outgoing.objects.update(checked_at=ago(120))


def price_rises_before_it_leaves():
    update_product("WEB-1", price=Decimal("130.00"))
    tasks.send(Outgoing.objects.get().pk)
    runs.read_mail(Conversation.objects.get().pk)
    return Approval.objects.get(state="open")


def test_a_draft_does_not_answer_a_later_mail_that_needs_a_person():
    first = flow.arrive(WEBCAMS, date=ago(10))
    later, _new = intake.receive(flow.eml("See my CV.", In_Reply_To=first.message_id, date=ago(5)))
    rereading.recategorise(later, ["business"], user=None)
    runs.read_mail(later.conversation_id)
    assert flow.approval_of(first).needs_person
    flow.approve(flow.approval_of(first))
    assert queue() == "needs_person"


def test_a_reply_to_a_colleague_gets_a_draft_though_its_clock_is_behind():
    answer = colleague_answers(flow.arrive(WEBCAMS, date=ago(30)), date=ago(10))
    assert queue() == "waiting"
    follow_up = flow.arrive(KEYBOARDS, In_Reply_To=answer.message_id, date=ago(60))
    assert flow.approval_of(follow_up).current_draft().skus == ["KEY-1"]


def test_a_colleagues_answer_during_a_claim_holds_the_reply_back():
    message = flow.arrive(WEBCAMS, date=ago(30))
    approval = flow.approval_of(message)
    approvals.approve(approval, version=1, user=None, at_once=True)
    Approval.objects.update(state="claimed")
    colleague_answers(message)
    assert "colleague answered" in flow.carry_out(approval).outgoing.error


def test_correcting_the_category_of_an_answered_mail_drafts_nothing(staff):
    message = flow.arrive(WEBCAMS, date=ago(5))
    answer_by_hand(message, staff)
    rereading.recategorise(message, ["product"], user=staff)
    runs.read_mail(message.conversation_id)
    assert Run.objects.count() == 1


def test_a_mail_that_a_person_sent_back_is_never_answered_automatically(staff):
    message = flow.arrive(WEBCAMS, date=ago(5))
    AutoReplyRule.objects.update_or_create(category="product", defaults={"enabled": True})
    rereading.retry(message, user=staff)
    runs.read_mail(message.conversation_id)
    assert flow.approval_of(message).state == "open"


def test_a_late_reply_joins_a_newer_draft_instead_of_replacing_it():
    first = flow.arrive(WEBCAMS, date=ago(30))
    stuck_in_the_outbox(first)
    newer = flow.approval_of(flow.arrive(KEYBOARDS, In_Reply_To=first.message_id, date=ago(5)))
    approvals.save_edit(newer, version=1, text=newer.current_draft().text + "\nPS", user=None)

    draft = price_rises_before_it_leaves().current_draft()

    assert sorted(draft.skus) == ["KEY-1", "WEB-1"]
    assert draft.text.endswith("\nPS")


def test_a_late_confirmation_is_shown_as_unsent_and_another_time_moves_the_meeting():
    stuck_in_the_outbox(flow.arrive(MEETING))
    returned = price_rises_before_it_leaves()
    booked = Meeting.objects.get()
    assert booked.confirmation_failed

    an_hour_later = booked.start + timedelta(hours=1)
    flow.approve(flow.revise(returned, start=an_hour_later.isoformat()))

    assert list(Meeting.objects.values_list("start", "confirmation_failed")) == [(an_hour_later, False)]


def test_a_late_reply_that_cannot_be_checked_says_so(monkeypatch):
    stuck_in_the_outbox(flow.arrive(WEBCAMS))
    monkeypatch.setattr(inventory, "refresh", lambda *_: 1 / 0)
    tasks.send(Outgoing.objects.get().pk)
    assert "cannot be checked" in Outgoing.objects.get(state="queued").error
    assert outbox.due() == []


def test_a_cc_that_may_not_be_written_to_is_refused_before_anything_is_booked():
    approval = flow.approval_of(flow.arrive(MEETING))
    with pytest.raises(MailroomError, match="machine"):
        approvals.approve(approval, version=1, user=None, cc=["noreply@example.org"])
    assert Approval.objects.get().state == "open"


def test_a_bounce_reopens_a_closed_conversation(staff):
    sent = flow.approve(flow.approval_of(flow.arrive(WEBCAMS, date=ago(5)))).outgoing
    teamwork.close(sent.conversation_id, user=staff)
    outbox.record_bounce(sent.message_id, "550 no such user")
    assert queue() == "failed"


def test_a_failed_mail_leaves_the_failed_queue_once_a_person_has_answered():
    message, _new = intake.receive(flow.eml(WEBCAMS, date=ago(5)), enqueue=False)
    with status.changing(message.conversation_id):
        Message.objects.update(status="failed")
    assert queue() == "failed"
    colleague_answers(message)
    assert queue() == "waiting"


def test_losing_the_checkpointer_after_the_reply_is_queued_does_not_call_it_failed(monkeypatch):
    approval, send = flow.approval_of(flow.arrive(WEBCAMS)), reconciling._send

    def send_and_cut(*arguments):
        send(*arguments)
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(%s, 2000)", [locks._session().connection.info.backend_pid]
            )

    monkeypatch.setattr(reconciling, "_send", send_and_cut)
    with pytest.raises(psycopg.OperationalError):
        flow.approve(approval)
    assert (flow.carry_out(approval).state, queue()) == ("approved", "waiting")


def test_a_run_paused_under_another_graph_returns_to_the_queue_and_can_be_approved():
    approval = flow.approval_of(flow.arrive(WEBCAMS))
    Run.objects.update(graph_version=0)
    returned = flow.approve(approval)
    assert (returned.state, returned.version) == ("open", 2)
    assert "360.00" in flow.approve(returned).outgoing.body
