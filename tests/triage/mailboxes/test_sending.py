import errno
import os
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from config.errors import MailroomError
from scheduling import changes
from tests.mails import ANA, SHOP
from tests.post import change, days_ago, question, queued, send
from tests.servers import certificates
from tests.servers.proxy import running_proxy
from tests.servers.smtp import DROP, HANG, running_smtp
from triage import intake, mailboxes, outbox
from triage.mailboxes import smtp as transport
from triage.mailboxes.locks import Work, holding
from triage.mailboxes.servers import Server
from triage.models import Approval, Mailbox, Message, Outgoing

BIA = "bia@example.org"


class Killed(BaseException):
    """Stops a send where it stands, with no chance to record anything."""


def die(*_args, **_kwargs):
    raise Killed


def approval_for(parent, findings):
    run = parent.conversation.runs.create(message=parent, graph_version=1)
    approval = Approval.objects.create(conversation=parent.conversation, run=run, state="approved")
    approval.drafts.create(version=0, findings=findings)
    return approval


def test_a_reply_goes_once_threaded_and_joins_its_conversation(sender, smtp):
    change(sender, signature="Casa Aurora\n(11) 5555-0100")
    parent, _ = intake.receive(question(References="<0@example.org>"), enqueue=False)
    file = SimpleUploadedFile("orçamento.pdf", b"%PDF\x00\xff", "application/pdf")
    reply = queued(parent, cc=[BIA, SHOP, ANA], files=[file], body="Olá\n.\n.fim")
    send(reply)
    send(reply)
    [delivery] = smtp.received
    mail = delivery.mail
    assert (delivery.sender, delivery.recipients) == (SHOP, [ANA, BIA])
    assert (mail["Message-ID"], mail["In-Reply-To"]) == (reply.message_id, parent.message_id)
    assert mail["References"].split() == ["<0@example.org>", parent.message_id]
    lines = mail.get_body("plain").get_content().splitlines()
    assert lines == ["Olá", ".", ".fim", "", "-- ", "Casa Aurora", "(11) 5555-0100"]
    files = [(part.get_filename(), part.get_content()) for part in mail.iter_attachments()]
    assert files == [("orçamento.pdf", b"%PDF\x00\xff")]
    assert "Auto-Submitted" not in mail
    assert (reply.state, reply.sent_message.conversation) == ("sent", parent.conversation)


def test_an_approval_has_one_reply_however_often_it_is_queued(shop):
    parent, _ = intake.receive(question(), enqueue=False)
    approval = approval_for(parent, {})
    assert queued(parent, approval=approval) == queued(parent, approval=approval)


def test_an_automatic_reply_says_so(sender, smtp):
    send(queued(automatic=True))
    assert smtp.received[0].mail["Auto-Submitted"] == "auto-replied"


@pytest.mark.parametrize(
    ("to", "fields", "cause"),
    [
        (SHOP.upper(), {}, "own addresses"),
        ("vendas@example.com", {}, "own addresses"),
        ("no-reply@example.org", {}, "machine"),
        ("MAILER-DAEMON@example.org", {}, "machine"),
        (ANA, {"Auto_Submitted": "auto-replied"}, "machine"),
        (f"{ANA}\r\nBcc: {BIA}", {}, "not an e-mail address"),
        ("", {}, "no address"),
    ],
)
def test_machines_and_our_own_addresses_are_never_answered(sender, to, fields, cause):
    change(sender, aliases=["vendas@example.com"])
    with pytest.raises(MailroomError, match=cause):
        queued(intake.receive(question(**fields), enqueue=False)[0], to=to)
    assert not Outgoing.objects.exists()


def test_a_customer_taken_for_a_machine_can_be_answered_once_a_person_corrects_it(shop):
    parent, _ = intake.receive(question(From="alerta.seguranca@example.org"), enqueue=False)
    assert "machine" in outbox.refusal(parent.reply_to, parent)
    parent.corrected_categories = ["product"]
    assert outbox.refusal(parent.reply_to, parent) == ""


def test_attachments_past_the_limit_are_refused(shop):
    with pytest.raises(MailroomError, match="25 MB"):
        queued(files=[SimpleUploadedFile("film.mp4", bytes(26 * 2**20))])


def test_with_no_server_a_reply_is_written_privately_to_the_folder(shop, settings, tmp_path):
    settings.MAILROOM_HOME = tmp_path
    assert outbox.writes_to_folder()
    reply = send(queued())
    [file] = (tmp_path / "outbox").iterdir()
    assert (file.suffix, file.stat().st_mode & 0o777) == (".eml", 0o600)
    assert file.read_bytes() == bytes(reply.sent_message.raw.content)
    assert reply.sent_message.from_address == SHOP


def test_a_full_disk_leaves_the_reply_queued_and_no_half_file(shop, settings, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.MAILROOM_HOME = tmp_path
    monkeypatch.setattr(os, "fsync", full)
    reply = send(queued())
    assert (reply.state, list((tmp_path / "outbox").iterdir())) == ("queued", [])
    assert "No space left" in reply.error


def test_mail_with_no_mailbox_goes_by_the_url_then_the_first_mailbox_then_the_one_written_to(
    shop, smtp, settings
):
    settings.MAILROOM_SMTP_URL = smtp.url
    assert not outbox.writes_to_folder()
    for address in ("first@example.com", "second@example.com", "third@example.com"):
        send(queued(intake.receive(question(address, To="second@example.com"), enqueue=False)[0]))
        Mailbox.objects.create(
            address=address, smtp_host="127.0.0.1", smtp_port=smtp.port, smtp_security="none"
        )
    assert [each.sender for each in smtp.received] == [SHOP, "first@example.com", "second@example.com"]


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://localhost:2525", Server("localhost", 2525, "none")),
        ("smtp://relay.example", Server("relay.example", 25, "starttls")),
        ("smtp+insecure://relay.example", Server("relay.example", 25, "none")),
        (
            "smtp+tls://a%40b.example:p%2Fw@b.example",
            Server("b.example", 587, "starttls", "a@b.example", "p/w"),
        ),
        ("smtps://b.example", Server("b.example", 465, "tls")),
    ],
)
def test_a_url_is_unencrypted_only_on_loopback_or_by_choice(url, server):
    assert Server.from_url(url) == server


def test_a_bad_url_is_named_without_its_password(shop, settings):
    settings.MAILROOM_SMTP_URL = "smtp://ana:hunter2@127.0.0.1:port"
    reply = send(queued())
    assert reply.state == "failed"
    assert "MAILROOM_SMTP_URL" in reply.error
    assert "hunter2" not in reply.error


@pytest.mark.parametrize(("security", "without"), [("tls", ["LOGIN"]), ("starttls", ["PLAIN"])])
def test_it_signs_in_over_verified_tls_with_an_accented_password(sender, security, without):
    with running_smtp(security=security, secret="coração", auth_exclude_mechanism=without) as server:
        change(sender, smtp_port=server.port, smtp_security=security, password="wrong")
        reply = send(queued())
        assert (reply.state, "certificate" in reply.error) == ("failed", True)
        change(sender, ca_certificate=certificates.authority_pem())
        outbox.retry(reply, user=None)
        assert "or its password" in send(reply).error
        change(sender, password="coração")
        outbox.retry(reply, user=None)
        assert (send(reply).state, len(server.received)) == ("sent", 1)


def test_accented_addresses_are_delivered_or_refused_with_the_reason(sender, smtp):
    send(queued(to="joão@ação.example"))
    assert smtp.received[0].recipients == ["joão@xn--ao-siap.example"]
    with running_smtp(enable_SMTPUTF8=False) as old:
        change(sender, smtp_port=old.port)
        assert send(queued(to="ana@ação.example")).state == "sent"
        assert "SMTPUTF8" in send(queued(to="joão@example.org")).error


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("MAIL", "421 4.7.0 Try again later"),
        ("MAIL", DROP),
        (ANA, "450 4.2.0 Greylisted"),
        (ANA, DROP),
        (ANA, "550 Domain has exceeded the max emails per hour"),
        ("DATA", "451 4.3.0 Local error"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
    ],
)
def test_temporary_refusals_back_off_and_then_go_once(sender, smtp, step, answer):
    smtp.faults[step] = [answer, answer]
    reply = queued()
    waits = [send(reply).send_at - reply.attempted_at for _ in range(2)]
    assert timedelta(seconds=10) <= waits[0] < waits[1]
    outbox.send(reply.pk)
    assert (reply.state, outbox.due(), smtp.received) == ("queued", [], [])
    assert (send(reply).state, len(smtp.received)) == ("sent", 1)


@pytest.mark.parametrize("command", [b"ehlo", b"rcpt", b"Message-ID"])
def test_a_connection_cut_before_the_mail_is_whole_is_safe_to_repeat(sender, smtp, command):
    with running_proxy(smtp.port) as proxy:
        change(sender, smtp_port=proxy.port)
        proxy.cut_at(command)
        # Too large for the sockets' buffers, so that a cut in the body is felt before its end.
        reply = queued(files=[SimpleUploadedFile("photo.jpg", bytes(8 * 2**20 * (command == b"Message-ID")))])
        assert (send(reply).state, smtp.received) == ("queued", [])
        assert (send(reply).state, len(smtp.received)) == ("sent", 1)


def test_a_long_delay_is_shown_and_given_up_after_days(sender, smtp):
    smtp.faults["MAIL"] = ["451 Busy"] * 2
    reply = send(queued())
    Outgoing.objects.update(released_at=days_ago(4))
    assert "451 Busy" in mailboxes.problems()[0]
    assert send(reply).state == "failed"


@pytest.mark.parametrize("step", ["MAIL", ANA, "DATA"])
def test_a_permanent_refusal_waits_for_a_person_to_retry(sender, smtp, staff, step):
    smtp.faults[step] = ["550 5.7.1 Not wanted"]
    reply = send(queued(cc=[BIA]))
    assert (send(reply).state, smtp.received) == ("failed", [])
    assert "550 5.7.1 Not wanted" in reply.error
    outbox.retry(reply, user=staff)
    assert send(reply).state == "sent"
    assert [each.mail["Message-ID"] for each in smtp.received] == [reply.message_id]


@pytest.mark.parametrize(("answer", "state"), [("550 No such user", "failed"), ("450 Later", "queued")])
def test_when_one_recipient_is_refused_only_that_one_is_tried_again(sender, smtp, answer, state):
    smtp.faults[BIA] = [answer]
    reply = send(queued(cc=[BIA]))
    assert (reply.state, BIA in reply.error, reply.sent_message is not None) == (state, True, True)
    outbox.retry(reply, user=None)
    assert send(reply).state == "sent"
    assert [each.recipients for each in smtp.received] == [[ANA], [BIA]]


@pytest.mark.parametrize("fault", [DROP, HANG])
def test_no_answer_after_the_body_is_uncertain_and_never_resent(sender, smtp, settings, fault):
    settings.MAILROOM_MAIL_TIMEOUT = 0.5
    smtp.faults["DATA"] = [fault]
    reply = send(queued())
    outbox.sweep()
    assert (send(reply).state, reply.sent_message, len(smtp.received)) == ("uncertain", None, 1)
    outbox.mark_sent(reply, user=None)
    outbox.sweep()
    assert (send(reply).state, reply.sent_message.ours, len(smtp.received)) == ("sent", True, 1)


def interrupt(reply, monkeypatch, module, step):
    with monkeypatch.context() as patch:
        patch.setattr(module, step, die)
        with pytest.raises(Killed):
            send(reply)
    outbox.sweep()
    reply.refresh_from_db()


@pytest.mark.parametrize(
    ("module", "step", "state", "deliveries"),
    [
        (transport, "_sign_in", "sent", 1),
        (transport, "_commit", "uncertain", 0),
        (intake, "receive", "sent", 1),
    ],
)
def test_what_follows_a_workers_death_depends_on_how_far_it_got(
    sender, smtp, monkeypatch, module, step, state, deliveries
):
    reply = queued()
    interrupt(reply, monkeypatch, module, step)
    assert (send(reply).state, len(smtp.received)) == (state, deliveries)
    assert Message.objects.filter(outgoing=reply).count() == deliveries


def test_a_mail_that_keeps_killing_its_worker_is_set_aside(sender, monkeypatch):
    reply = queued()
    for _ in range(3):
        interrupt(reply, monkeypatch, transport, "_sign_in")
    assert reply.state == "failed"


def test_the_sweep_leaves_a_living_worker_alone(sender):
    reply = queued()
    Outgoing.objects.update(state="sending")
    with holding(Work.SENDING, reply.pk):
        outbox.sweep()
    assert Outgoing.objects.get().state == "sending"


def test_a_worker_that_was_taken_for_dead_does_not_finish_its_send(sender, smtp, monkeypatch):
    reply = queued()
    with monkeypatch.context() as patch:
        patch.setattr(transport, "_sign_in", lambda *_: Outgoing.objects.update(state="queued"))
        assert (send(reply).state, smtp.received) == ("queued", [])
    assert (send(reply).state, len(smtp.received)) == ("sent", 1)


def test_sending_is_paced_per_mailbox(sender, smtp):
    change(sender, sends_per_minute=2)
    first, _second, third = (send(queued()) for _ in range(3))
    assert (len(smtp.received), third.state) == (2, "queued")
    assert third.send_at == first.attempted_at + timedelta(minutes=1)
    Outgoing.objects.filter(pk=first.pk).update(attempted_at=timezone.now() - timedelta(seconds=61))
    assert send(third).state == "sent"


def test_a_cancelled_reply_never_goes_and_its_mail_needs_a_person_again(sender, smtp, staff):
    reply = queued()
    Message.objects.update(status="sent")
    outbox.cancel(reply, user=staff)
    assert (send(reply).state, smtp.received) == ("cancelled", [])
    assert reply.conversation.status == "needs_person"
    with pytest.raises(MailroomError, match="too late"):
        outbox.cancel(send(queued()), user=staff)


def test_a_bounce_is_shown_and_a_retry_goes_only_where_it_came_back_from(sender, smtp):
    reply = send(queued(cc=[BIA]))
    assert outbox.record_bounce("<unknown@example.org>", "550") is None
    outbox.record_bounce(reply.message_id, f"550 <{BIA}>: no such user")
    assert send(reply).state == "bounced"
    outbox.retry(reply, user=None)
    assert send(reply).state == "sent"
    assert [each.recipients for each in smtp.received] == [[ANA, BIA], [BIA]]


def test_the_calendar_learns_whether_its_invitation_arrived(sender, smtp, monkeypatch):
    notes = []
    monkeypatch.setattr(changes, "note_confirmation", lambda change, failed: notes.append((change, failed)))
    parent, _ = intake.receive(question(), enqueue=False)
    approval = approval_for(parent, {"scheduler": {"change_id": 7}})
    smtp.faults["DATA"] = ["554 No"]
    reply = send(
        queued(parent, approval=approval, invitation={"method": "REQUEST", "ics": "BEGIN:VCALENDAR"})
    )
    outbox.retry(reply, user=None)
    outbox.record_bounce(send(reply).message_id, "550 Gone")
    assert notes == [(7, True), (7, False), (7, True)]
