"""From a customer's mail to the calendar and the outbox, with every agent and approval in between."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from email import message_from_bytes, policy

import icalendar
import pytest
from django.db import connection
from django.utils import timezone

from scheduling.models import CalendarChange, Meeting
from tests import flow
from tests.meetings import BEN, THU, TUE, WRITTEN, at
from triage import approvals, locks
from triage.models import Approval, Outgoing

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("shop")]

CONVERSATIONS = {
    "en": [
        ("Could we set up a meeting next week, in the morning?", "These times are free"),
        ("The second one works for me, thanks.", "You're booked for Tuesday"),
        ("Something came up. Can we move our meeting to Thursday at 4pm?", "moved our meeting to Thursday"),
        ("I'm sorry, I have to cancel our meeting.", "cancelled our meeting on Thursday"),
    ],
    "pt": [
        ("Podemos marcar uma reunião na semana que vem, de manhã?", "Temos estes horários livres"),
        ("Pode ser a segunda opção, obrigada.", "está marcada para terça-feira"),
        ("Tive um imprevisto. Podemos remarcar a reunião para quinta às 16h?", "passou para quinta-feira"),
        ("Desculpe, preciso cancelar a nossa reunião.", "cancelada a nossa reunião de quinta-feira"),
    ],
    "es": [
        ("¿Podemos tener una reunión la semana que viene por la mañana?", "Tenemos libres estos horarios"),
        ("La segunda opción me viene bien, gracias.", "confirmada para el martes"),
        ("Me ha surgido algo. ¿Podemos cambiar la reunión al jueves a las 4?", "reunión pasa al jueves"),
        ("Lo siento, tengo que cancelar nuestra reunión.", "cancelada nuestra reunión del jueves"),
    ],
}


def ask(text, **details):
    return flow.approval_of(flow.arrive(text, date=WRITTEN, **details))


def invitation_in(outgoing):
    parts = message_from_bytes(bytes(outgoing.sent_message.raw.content), policy=policy.default).walk()
    calendars = [part for part in parts if part.get_content_type() == "text/calendar"]
    return icalendar.Calendar.from_ical(calendars[0].get_content()) if calendars else None


@pytest.mark.parametrize("language", CONVERSATIONS)
def test_request_offer_choice_invitation_move_and_cancellation(language):
    sent, booked, thread = [], [], {}
    for text, answer in CONVERSATIONS[language]:
        before = list(Meeting.objects.values())
        approval = ask(text, **thread)
        assert answer in approval.current_draft().text
        assert list(Meeting.objects.values()) == before

        assert flow.approve(approval).state == Approval.State.APPROVED
        sent.append(Outgoing.objects.get(approval=approval))
        booked.append([meeting.start for meeting in Meeting.objects.filter(status="booked")])
        thread = {"In_Reply_To": f"<{sent[-1].message_id.strip('<>')}>"}

    second = datetime.fromisoformat(sent[0].approval.current_draft().findings["scheduler"]["slots"][1])
    assert booked == [[], [second], [at(THU, 16)], []]
    offer, *invitations = map(invitation_in, sent)
    assert offer is None
    assert [(each["method"], each.events[0]["sequence"]) for each in invitations] == [
        ("REQUEST", 0),
        ("REQUEST", 1),
        ("CANCEL", 2),
    ]
    assert {each.events[0]["uid"] for each in invitations} == {str(Meeting.objects.get().uid)}


def test_two_approvals_racing_for_one_time_book_one_and_the_other_returns_with_alternatives():
    waiting = []
    for sender in ("ana@example.org", BEN):
        waiting.append(ask("Can we have a meeting on Tuesday at 3pm?", sender=sender))
        CalendarChange.objects.update(held_until=timezone.now())

    def approve(approval):
        try:
            return flow.approve(approval)
        finally:
            connection.close()
            locks.disconnect()

    with ThreadPoolExecutor(2) as pool:
        won, lost = sorted(pool.map(approve, waiting), key=lambda approval: approval.state)

    assert (won.state, lost.state) == (Approval.State.APPROVED, Approval.State.OPEN)
    assert Meeting.objects.get().attendee == won.conversation.correspondent
    assert Outgoing.objects.get().approval == won
    assert "nearest times we can offer" in lost.current_draft().text


def test_a_held_time_is_kept_from_others_until_it_is_rejected():
    first = ask("Can we have a meeting on Tuesday at 3pm?")
    second = ask("Can we have a meeting on Tuesday at 3pm?", sender=BEN)
    assert second.current_draft().findings["scheduler"]["intent"] == "offer"

    approvals.reject(first, version=first.version, user=None, at_once=True)
    flow.carry_out(first)
    flow.approve(flow.revise(second, start=at(TUE, 15).isoformat()))

    assert list(Meeting.objects.values_list("attendee", "start")) == [(BEN, at(TUE, 15))]
    assert "You're booked for Tuesday" in Outgoing.objects.get().body


def test_a_newer_mail_frees_the_time_that_the_older_one_asked_for():
    first = flow.arrive("Can we have a meeting on Tuesday at 3pm?", date=WRITTEN)

    ask("Sorry, could we meet on Thursday at 4pm?", In_Reply_To=f"<{first.message_id.strip('<>')}>")

    assert [hold.start for hold in CalendarChange.objects.holding()] == [at(THU, 16)]
