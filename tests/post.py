"""Mail dated from now, and replies to it, for the tests of mailboxes and the outbox."""

from datetime import timedelta
from email.utils import format_datetime, make_msgid

from django.utils import timezone

from tests.mails import ANA, SHOP, mail
from triage import intake, outbox
from triage.models import Outgoing


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def question(subject="Mochila", *, age=0, **fields):
    dated = {"Date": format_datetime(days_ago(age)), "Message_ID": make_msgid(domain="example.org")}
    return mail(Subject=subject, **(dated | fields))


def colleagues_answer(message_id):
    return question("Re: Mochila", body="Temos, sim.", From=SHOP, To=ANA, In_Reply_To=message_id)


def queued(parent=None, **options):
    parent = parent or intake.receive(question(), enqueue=False)[0]
    letter = {"to": parent.reply_to, "subject": "Re: Mochila", "body": "Olá, Ana!\n\nTemos em azul."}
    return outbox.queue(parent.conversation, parent=parent, **(letter | options))


def send(outgoing):
    """As when its wait is over."""
    Outgoing.objects.filter(pk=outgoing.pk).update(send_at=timezone.now())
    outbox.send(outgoing.pk)
    outgoing.refresh_from_db()
    return outgoing


def change(mailbox, **values):
    for name, value in values.items():
        setattr(mailbox, name, value)
    mailbox.save()
