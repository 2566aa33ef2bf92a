"""The fetcher and the outbox with real threads, processes and commits."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from config.models import Heartbeat
from config.services.chroma import free_port
from knowledge.models import Product
from tests import flow
from tests.installation import eventually
from tests.mails import ANA
from tests.post import colleagues_answer, question, queued
from tests.servers.dovecot import PASSWORD
from tests.servers.smtp import HANG
from triage import mailboxes, outbox, runs
from triage.mailboxes.fetching import fetch_once
from triage.mailboxes.setup import save_settings
from triage.models import Approval, Mailbox, Message, Outgoing

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def process(code):
    """Another Mailroom process, on the test database."""
    database = connection.settings_dict
    prelude = (
        "import django; from django.conf import settings; "
        f"settings.DATABASES['default']['NAME'] = {database['NAME']!r}; django.setup()\n"
    )
    variables = {"DJANGO_SETTINGS_MODULE": "config.settings", "MAILROOM_FETCH_SECONDS": "0.1"}
    child = subprocess.Popen([sys.executable, "-c", prelude + code], env=os.environ | variables)
    try:
        yield child
    finally:
        child.kill()
        child.wait()


def broken_mailbox():
    return Mailbox.objects.create(address="velha@example.com", imap_host="127.0.0.1", imap_port=free_port())


def test_mail_in_dovecot_is_drafted_approved_and_received_once(mailbox, dovecot, smtp):
    Product.objects.create(sku="MOC-1", name="Mochila Serra", price="120.00", stock=9)
    dovecot.deliver(mailbox.username, question(body="Olá! Qual é o preço de 3 unidades da Mochila Serra?"))
    fetch_once(mailbox)
    message = Message.objects.get()
    runs.read_mail(message.conversation_id)
    fetch_once(mailbox)
    approval = flow.approve(flow.approval_of(message))
    flow.carry_out(approval)
    [delivery] = smtp.received
    assert (delivery.recipients, delivery.mail["In-Reply-To"]) == ([ANA], message.message_id)
    assert "360,00" in delivery.mail.get_body("plain").get_content()


def test_an_answer_from_a_phone_withdraws_the_waiting_draft(mailbox, dovecot):
    dovecot.deliver(mailbox.username, question(body="Olá! Qual é o preço da mochila? Tem em estoque?"))
    fetch_once(mailbox)
    message = Message.objects.get()
    runs.read_mail(message.conversation_id)
    dovecot.deliver(mailbox.username, colleagues_answer(message.message_id), folder="Saída")
    fetch_once(mailbox)
    assert Approval.objects.get().state == "superseded"


def test_approving_in_a_terminal_reads_the_sent_folder_first(mailbox, dovecot, smtp):
    dovecot.deliver(mailbox.username, question(body="Olá! Qual é o preço da mochila? Tem em estoque?"))
    fetch_once(mailbox)
    message = Message.objects.get()
    runs.read_mail(message.conversation_id)
    dovecot.deliver(mailbox.username, colleagues_answer(message.message_id), folder="Saída")
    Mailbox.objects.update(caught_up_until=None)
    with pytest.raises(CommandError, match="withdrawn"):
        call_command("approvals", "approve", Approval.objects.get().pk)
    assert smtp.received == []


def test_fetching_once_goes_on_past_a_broken_mailbox(dovecot, request):
    broken_mailbox()
    dovecot.deliver(request.getfixturevalue("mailbox").username, question())
    with pytest.raises(CommandError, match=r"velha@example\.com.*Check the port"):
        call_command("fetch_mail", "--once")
    assert Message.objects.count() == 1


def test_the_fetcher_outlasts_every_fault_and_stops_cleanly(mailbox, dovecot, proxy):
    def arrives(subject):
        dovecot.deliver(mailbox.username, question(subject))
        eventually(Message.objects.filter(subject=subject, status="queued").exists)

    broken_mailbox()
    Mailbox.objects.filter(pk=mailbox.pk).update(password="wrong")
    with process("from django.core.management import call_command; call_command('fetch_mail')") as fetcher:
        eventually(Mailbox.objects.filter(fetch_error__contains="password").exists)
        mailbox.password = PASSWORD
        save_settings(mailbox, ["password"])
        arrives("after the owner mended the password")

        proxy.cut_at(b"BODY.PEEK")
        arrives("after a cut")

        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        Heartbeat.objects.all().delete()
        arrives("after Postgres dropped every connection")
        eventually(Heartbeat.objects.filter(part="fetcher").exists)

        eventually(lambda: mailboxes.caught_up(mailbox.pk))
        fetcher.terminate()
        assert fetcher.wait(30) == 0
    assert not mailboxes.caught_up(mailbox.pk)
    assert Message.objects.count() == 3


def test_racing_workers_send_a_reply_once(sender, smtp):
    def worker(outgoing_id):
        try:
            outbox.send(outgoing_id)
            outbox.sweep()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(worker, [queued().pk] * 6))
    assert (len(smtp.received), Outgoing.objects.get().state) == (1, "sent")


def test_a_worker_killed_after_the_body_leaves_the_reply_uncertain(sender, smtp):
    def swept():
        outbox.sweep()
        return Outgoing.objects.get().state

    smtp.faults["DATA"] = [HANG]
    with process(f"from triage import outbox; outbox.send({queued().pk})"):
        eventually(lambda: smtp.received)
        assert swept() == "sending"
    eventually(lambda: swept() == "uncertain")
    assert outbox.due() == []
