import logging
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from django_q.models import OrmQ

from config.errors import MailroomError
from tests.post import change, colleagues_answer, days_ago, question, queued, send
from tests.servers.dovecot import ACCENTED_PASSWORD, PASSWORD
from tests.servers.smtp import DROP
from triage import mailboxes, outbox
from triage.mail import limits
from triage.mail.system import send_notice
from triage.mailboxes import folders
from triage.mailboxes.fetching import fetch_once
from triage.mailboxes.locks import Work, holding
from triage.models import Message, Outgoing


def statuses():
    return dict(Message.objects.values_list("subject", "status"))


def test_mail_is_fetched_once_and_left_as_it_was_on_the_server(mailbox, dovecot):
    raw = question()
    dovecot.deliver(mailbox.username, raw)
    assert (fetch_once(mailbox), fetch_once(mailbox)) == (1, 0)
    message = Message.objects.get()
    assert (message.mailbox, message.status, bytes(message.raw.content)) == (mailbox, "queued", raw)
    assert OrmQ.objects.count() == 1
    assert dovecot.contents(mailbox.username) == [(raw, set())]


def test_first_connection_goes_back_as_far_as_the_owner_chose(mailbox, dovecot):
    for subject, age in (("ancient", 40), ("old", 10), ("recent", 1)):
        dovecot.deliver(mailbox.username, question(subject, age=age), arrived=days_ago(age))
    fetch_once(mailbox)
    assert statuses() == {"old": "history", "recent": "queued"}


def test_old_mail_that_a_person_moves_into_the_inbox_is_answered(mailbox, dovecot):
    fetch_once(mailbox)
    dovecot.deliver(mailbox.username, question("from spam", age=50), arrived=days_ago(50))
    fetch_once(mailbox)
    assert statuses() == {"from spam": "queued"}


def test_a_renumbered_folder_loses_nothing_and_repeats_nothing(mailbox, dovecot):
    change(mailbox, inbox_folder="Loja")
    known = [question("one"), question("two")]
    dovecot.deliver(mailbox.username, *known, folder="Loja")
    fetch_once(mailbox)
    Message.objects.update(status="sent")
    with dovecot.client(mailbox.username) as client:
        client.delete_folder("Loja")
    dovecot.deliver(mailbox.username, question("new"), *known, question("migrated", age=90), folder="Loja")
    fetch_once(mailbox)
    assert statuses() == {"one": "sent", "two": "sent", "new": "queued", "migrated": "history"}
    assert Message.objects.count() == 4


def test_accented_folders_and_passwords_work(mailbox, dovecot):
    change(mailbox, inbox_folder="Orçamentos & Dúvidas", password=ACCENTED_PASSWORD)
    dovecot.deliver(mailbox.username, question(), folder="Orçamentos & Dúvidas")
    assert fetch_once(mailbox) == 1


@pytest.mark.parametrize("folder", ["Saída", "INBOX.Itens Enviados"], ids=["by its flag", "by its name"])
def test_a_colleagues_answer_in_sent_joins_the_conversation(mailbox, dovecot, folder):
    dovecot.deliver(mailbox.username, question(Message_ID="<q@example.org>"))
    dovecot.deliver(mailbox.username, colleagues_answer("<q@example.org>"), folder=folder)
    fetch_once(mailbox)
    assert Message.objects.get(ours=True).conversation == Message.objects.get(ours=False).conversation


@pytest.mark.parametrize("command", [b"LOGIN", b"EXAMINE", b"SEARCH", b"BODY.PEEK"])
@pytest.mark.parametrize("fault", ["cut_at", "hang_at"])
def test_a_broken_connection_is_shown_and_loses_nothing(mailbox, dovecot, proxy, settings, fault, command):
    dovecot.deliver(mailbox.username, question("one"), question("two"))
    getattr(proxy, fault)(command)
    settings.MAILROOM_MAIL_TIMEOUT = 0.3 if fault == "hang_at" else 30
    with pytest.raises(MailroomError, match="in time" if fault == "hang_at" else "broke"):
        fetch_once(mailbox)
    assert not mailboxes.caught_up(mailbox.pk)
    assert "cannot be read" in mailboxes.problems()[0]
    settings.MAILROOM_MAIL_TIMEOUT = 30
    fetch_once(mailbox)
    assert statuses() == {"one": "queued", "two": "queued"}
    assert mailboxes.caught_up(mailbox.pk)
    assert mailboxes.problems() == []


@pytest.mark.parametrize(("cuts", "listed_as"), [(2, "damaged"), (3, "UID 1")])
def test_a_mail_that_cannot_be_fetched_is_listed_and_the_rest_go_on(
    mailbox, dovecot, proxy, monkeypatch, cuts, listed_as
):
    monkeypatch.setattr(folders, "MOST_FAILURES", 2)
    dovecot.deliver(mailbox.username, question("damaged"), question("sound"))
    for _ in range(cuts):
        proxy.cut_at(b"BODY.PEEK")
        with pytest.raises(MailroomError):
            fetch_once(mailbox)
    fetch_once(mailbox)
    assert statuses() == {listed_as: "failed", "sound": "queued"}


def test_an_oversize_mail_is_listed_without_its_body(mailbox, dovecot, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    dovecot.deliver(mailbox.username, question("huge", body="photo " * 500), question("small"))
    fetch_once(mailbox)
    assert statuses() == {"huge": "failed", "small": "queued"}
    huge = Message.objects.get(subject="huge")
    assert "larger than the limit" in huge.error
    assert b"photo" not in bytes(huge.raw.content)


def test_a_second_fetcher_leaves_the_mailbox_to_the_first(mailbox, dovecot, capsys):
    dovecot.deliver(mailbox.username, question())
    with holding(Work.FETCHING, mailbox.pk):
        assert fetch_once(mailbox) is None
        call_command("fetch_mail", "--once")
        assert "0 read, because a running fetcher" in capsys.readouterr().out
    assert fetch_once(mailbox) == 1


def test_logs_hold_no_secret_or_body_even_when_debugging(mailbox, dovecot, caplog):
    dovecot.deliver(mailbox.username, question(body="private words"))
    with caplog.at_level(logging.DEBUG):
        fetch_once(mailbox)
    assert PASSWORD not in caplog.text
    assert "private words" not in caplog.text


def test_a_notice_that_lands_in_the_mailbox_stays_out_of_the_shared_inbox(mailbox, dovecot, smtp):
    send_notice("olivia@example.org", "Reset your password", "https://mailroom.example/reset/abc")
    dovecot.deliver(mailbox.username, smtp.received[0].raw, folder="Saída")
    dovecot.deliver(mailbox.username, question("lookalike", Message_ID="<notice.12.34@example.com>"))
    fetch_once(mailbox)
    assert statuses() == {"lookalike": "queued"}


@pytest.fixture
def reply(mailbox, dovecot):
    dovecot.deliver(mailbox.username, question(Message_ID="<q@example.org>"))
    fetch_once(mailbox)
    return queued(Message.objects.get())


def fetch_with_copies(mailbox):
    Outgoing.objects.exclude(copy_at=None).update(copy_at=timezone.now())
    fetch_once(mailbox)


def test_after_downtime_a_reply_waits_for_the_mailbox_and_says_why(reply, mailbox, smtp):
    an_hour_ago = timezone.now() - timedelta(hours=1)
    change(mailbox, fetched_at=an_hour_ago, caught_up_until=an_hour_ago)
    assert (send(reply).state, smtp.received) == ("queued", [])
    assert mailbox.address in reply.error
    assert "not up to date" in mailboxes.problems()[0]
    fetch_once(mailbox)
    assert (send(reply).state, reply.error) == ("sent", "")


def test_switching_fetching_off_lets_replies_go(reply, mailbox):
    change(mailbox, caught_up_until=None, fetching=False)
    assert send(reply).state == "sent"


def test_a_waiting_reply_is_held_if_a_colleague_answered_until_someone_insists(reply, mailbox, dovecot, smtp):
    dovecot.deliver(mailbox.username, colleagues_answer("<q@example.org>"), folder="Saída")
    fetch_once(mailbox)
    assert (send(reply).state, smtp.received) == ("failed", [])
    assert "colleague answered" in reply.error
    outbox.retry(reply, user=None)
    assert send(reply).state == "sent"


@pytest.mark.parametrize("mark_answered", [True, False])
def test_a_reply_is_copied_to_sent_once(reply, mailbox, dovecot, smtp, mark_answered):
    change(mailbox, mark_answered=mark_answered, caught_up_until=days_ago(-1))
    send(reply)
    fetch_with_copies(mailbox)
    fetch_with_copies(mailbox)
    assert dovecot.contents(mailbox.username, "Sent") == [(smtp.received[0].raw, {rb"\Seen"})]
    assert dovecot.contents(mailbox.username)[0][1] == ({rb"\Answered"} if mark_answered else set())
    assert Message.objects.filter(ours=True).count() == 1


def test_no_copy_is_made_where_the_server_made_one(reply, mailbox, dovecot, smtp):
    send(reply)
    dovecot.deliver(mailbox.username, b"Received: by the server\r\n" + smtp.received[0].raw, folder="Saída")
    fetch_with_copies(mailbox)
    assert len(dovecot.contents(mailbox.username, "Saída")) == 1
    assert Message.objects.filter(ours=True).count() == 1


def test_a_failed_copy_is_repeated_and_the_send_is_not(proxy, reply, mailbox, dovecot, smtp):
    send(reply)
    proxy.cut_at(b"APPEND")
    with pytest.raises(MailroomError):
        fetch_with_copies(mailbox)
    outbox.sweep()
    fetch_with_copies(mailbox)
    assert (send(reply).state, reply.copy_at, len(smtp.received)) == ("sent", None, 1)
    assert len(dovecot.contents(mailbox.username, "Sent")) == 1


def test_the_servers_own_copy_settles_an_uncertain_send(reply, mailbox, dovecot, smtp):
    smtp.faults["DATA"] = [DROP]
    assert send(reply).state == "uncertain"
    dovecot.deliver(mailbox.username, smtp.received[0].raw, folder="Saída")
    fetch_once(mailbox)
    assert (send(reply).state, len(smtp.received)) == ("sent", 1)
