from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ

from tests.mails import ANA, CASES, SHOP, entity, mail, multipart
from triage import intake
from triage.mail import limits
from triage.models import Approval, Conversation, Message, Outgoing, RawMail, Run

Status = Message.Status
pytestmark = pytest.mark.usefixtures("shop")
LATER = "Mon, 09 Mar 2026 11:00:00 -0300"


def receive(raw, **options):
    return intake.receive(raw, **options)[0]


def from_shop(**fields):
    usual = {
        "From": SHOP,
        "To": ANA,
        "Subject": "Re: Mochila",
        "Message_ID": "<r@example.com>",
        "Date": LATER,
    }
    return mail("Temos.", **usual | fields)


def waiting_draft(message):
    run = Run.objects.create(conversation=message.conversation, message=message, graph_version=1)
    approval = Approval.objects.create(conversation=message.conversation, run=run, version=1)
    approval.drafts.create(version=1, to=ANA)
    return approval


def sent_reply(message):
    return Outgoing.objects.create(
        conversation=message.conversation,
        message_id="<r@example.com>",
        to=[ANA],
        state=Outgoing.State.SENT,
        sent_at=timezone.now(),
    )


def test_a_mail_is_stored_read_and_queued():
    raw = multipart(entity("Segue."), entity("a;b", Content_Type="text/csv; name=lista.csv"))

    message, is_new = intake.receive(raw, source="in/1.eml")

    message.refresh_from_db()
    assert (is_new, message.status, message.text, message.reply_to) == (True, Status.QUEUED, "Segue.", ANA)
    assert bytes(message.raw.content) == raw
    assert [(file.filename, bytes(file.content)) for file in message.attachments.all()] == [
        ("lista.csv", b"a;b")
    ]
    assert message.local_date().isoformat() == "2026-03-09T10:00:00-03:00"
    assert (message.conversation.correspondent_name, OrmQ.objects.count()) == ("Ana Lima", 1)


def test_every_case_is_stored_once():
    for _ in range(2):
        messages = [receive(path.read_bytes()) for path in CASES.glob("*.eml")]
    assert Message.objects.count() == len(messages) == 43
    assert {message.status for message in messages} == {Status.QUEUED}


@pytest.mark.parametrize("fields", [{}, {"Message_ID": None, "Date": None}])
def test_a_copy_by_another_route_is_the_same_message(fields):
    first = receive(mail(**fields))
    copy = b"Received: by mx; Mon, 9 Mar 2026 15:00:00 +0000\n" + mail(**fields).replace(b"\r\n", b"\n")
    assert intake.receive(copy) == (first, False)
    assert (RawMail.objects.count(), OrmQ.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    "other", [mail("Outra"), mail(From="rui@example.org"), mail(Subject="B"), mail(Date=LATER)]
)
def test_a_reused_message_id_with_other_content_is_new_mail(other):
    receive(mail())
    assert intake.receive(other)[1]


def test_mails_that_arrive_together_are_stored_once_in_one_conversation(transactional_db):
    def arrive(raw):
        try:
            return intake.receive(raw)
        finally:
            connection.close()

    copies = [mail()] * 5 + [b"X-Route: %d\r\n" % n + mail() for n in range(3)]
    with ThreadPoolExecutor(10) as pool:
        results = list(
            pool.map(arrive, [*copies, mail("Dois", Message_ID=None), mail("Três", Message_ID=None)])
        )

    assert sum(is_new for _message, is_new in results) == 3
    assert [message.status for message in Message.objects.all()] == [Status.QUEUED] * 3
    assert Conversation.objects.count() == 1


@pytest.mark.parametrize(
    ("fields", "joins"),
    [
        ({"Subject": "Outro assunto", "In_Reply_To": "<1@example.org>"}, True),
        ({"Subject": "Outro assunto", "References": "<1@example.org> <unknown@example.com>"}, True),
        ({"Subject": "RES: ENC: mochila"}, True),
        ({"Subject": "Re: Mochila", "Date": "9 May 2026 10:00 +0000"}, True),
        ({"Subject": "Mochila", "Date": "9 May 2026 10:00 +0000"}, False),
        ({"Subject": "Outro assunto"}, False),
        ({"From": "rui@example.org", "Subject": "Re: Mochila", "In_Reply_To": "<1@example.org>"}, False),
        ({"From": "rui@example.org", "Reply_To": ANA, "In_Reply_To": "<1@example.org>"}, False),
        ({"From": "noreply@forms.example", "Reply_To": ANA}, True),
    ],
)
def test_threading_goes_by_references_then_subject_within_one_correspondent(fields, joins):
    first, second = receive(mail()), receive(mail("Mais", Message_ID="<2@example.org>", **fields))
    assert (second.conversation == first.conversation) == joins


def test_two_visitors_of_one_form_have_a_conversation_each():
    messages = [receive(mail(From=SHOP, Reply_To=address)) for address in (ANA, "rui@example.org")]
    assert [message.conversation.correspondent for message in messages] == [ANA, "rui@example.org"]


def test_mails_without_a_sender_are_never_joined():
    assert receive(mail("a", From=None)).conversation != receive(mail("b", From=None)).conversation


def test_an_answer_read_before_its_question_is_joined_by_it():
    answer = receive(from_shop(Subject="Seu pedido", In_Reply_To="<1@example.org>"), ours=True)
    assert receive(mail()).conversation == answer.conversation


@pytest.mark.parametrize(("fields", "reopens"), [({}, True), ({"Auto_Submitted": "auto-replied"}, False)])
def test_only_a_person_reopens_a_conversation(fields, reopens):
    conversation = receive(mail()).conversation
    Conversation.objects.update(closed_at=timezone.now(), snoozed_until=timezone.now() + timedelta(days=1))

    receive(mail("Mais", In_Reply_To="<1@example.org>", **fields))

    conversation.refresh_from_db()
    assert (conversation.closed_at is None, conversation.snoozed_until is None) == (reopens, reopens)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, Approval.State.SUPERSEDED),
        ({"Date": "Mon, 09 Mar 2026 09:00:00 -0300"}, Approval.State.OPEN),
        ({"Auto_Submitted": "auto-replied", "In_Reply_To": "<1@example.org>"}, Approval.State.OPEN),
    ],
)
def test_a_colleagues_later_answer_withdraws_the_draft(fields, state):
    approval = waiting_draft(receive(mail()))

    answer = receive(from_shop(**fields), ours=True)

    approval.refresh_from_db()
    assert (answer.conversation, answer.status, approval.state) == (approval.conversation, Status.SENT, state)


def test_a_colleagues_answer_to_the_reply_to_address_joins():
    question = receive(mail(Reply_To="rui@example.net"))
    answer = receive(from_shop(To="rui@example.net", In_Reply_To="<1@example.org>"), ours=True)
    assert answer.conversation == question.conversation


def test_the_outboxs_own_reply_is_kept_once_and_withdraws_nothing():
    question = receive(mail())
    outgoing, approval = sent_reply(question), waiting_draft(question)

    sent = receive(from_shop(), ours=True)
    rewritten_by_server = receive(from_shop() + b"\r\nDisclaimer", ours=True)

    outgoing.refresh_from_db()
    approval.refresh_from_db()
    assert outgoing.sent_message == sent == rewritten_by_server
    assert approval.state == Approval.State.OPEN


@pytest.mark.parametrize(
    ("raw", "status"),
    [
        (mail(From=SHOP), Status.FILED),
        (from_shop(), Status.SENT),
        (mail("Telefone: 5555-0100", From=SHOP, Subject="Contato pelo site"), Status.NEEDS_PERSON),
    ],
)
def test_mail_from_our_own_address_is_never_given_to_the_agents(raw, status):
    assert (receive(raw).status, OrmQ.objects.count()) == (status, 0)


def test_a_forms_copy_in_the_sent_folder_is_still_the_customers_mail():
    message = receive(mail(From=SHOP, Reply_To=ANA), ours=True)
    assert (message.ours, message.status) == (False, Status.QUEUED)


def test_history_gets_no_task():
    message = receive(mail(), history=True)
    assert (message.status, OrmQ.objects.count()) == (Status.HISTORY, 0)


@pytest.mark.parametrize(
    ("subject", "state"), [("failure notice", Outgoing.State.BOUNCED), ("Delayed mail", Outgoing.State.SENT)]
)
def test_a_bounce_marks_the_reply_and_a_delay_does_not(subject, state):
    outgoing = sent_reply(receive(mail()))
    text = "550 5.1.1 No such user\n\nMessage-ID: <r@example.com>"

    bounce = receive(mail(text, From="mailer-daemon@example.org", Subject=subject))

    outgoing.refresh_from_db()
    assert outgoing.state == state
    assert (
        (bounce.conversation == outgoing.conversation)
        == ("No such user" in outgoing.error)
        == (state == "bounced")
    )


def test_a_refused_mail_is_kept_and_listed_with_its_sender_and_reason():
    raw = multipart(*[entity("x")] * 1001)
    message = receive(raw)
    assert (message.status, message.error, message.from_address) == (
        Status.FAILED,
        limits.TOO_MANY_PARTS,
        ANA,
    )
    assert (bytes(message.raw.content), message.conversation.status) == (raw, Conversation.Status.FAILED)
    assert intake.receive(raw) == (message, False)


def test_a_mail_too_large_to_fetch_is_listed_once():
    first, second = (intake.refuse(mail(""), limits.TOO_LARGE, source="INBOX") for _ in range(2))
    assert (first, first.status, first.subject) == (second, Status.FAILED, "Mochila")


def test_a_fault_in_the_parser_fails_that_mail_only(monkeypatch):
    monkeypatch.setattr(intake, "parse", lambda *_: 1 / 0)
    message = receive(mail())
    assert (message.status, message.subject) == (Status.FAILED, "Mochila")
    assert "ZeroDivisionError" in message.error


def die(*_):
    raise SystemExit


def test_a_mail_survives_a_crash_while_it_is_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "parse", die)
        with pytest.raises(SystemExit):
            receive(mail())

    intake.read_stored(Message.objects.get(status=Status.STORED).pk)

    assert (Message.objects.get().status, OrmQ.objects.count()) == (Status.QUEUED, 1)


def test_a_mail_that_keeps_crashing_is_set_aside(monkeypatch):
    monkeypatch.setattr(intake, "parse", die)
    for _ in range(intake.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            receive(mail())

    intake.read_stored(Message.objects.get().pk)

    assert Message.objects.values_list("status", "error").get() == (Status.FAILED, intake.GAVE_UP)
