"""Tells the owner, once, that an urgent mail has arrived."""

import logging
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.models import Shop
from triage import queues
from triage.mail.system import send_notice
from triage.mailboxes import own_addresses
from triage.mailboxes.errors import TemporaryError
from triage.models import Alert, Message

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=2)
TOO_LATE_AFTER = timedelta(days=1)


def alert_urgent(message_pk: int) -> None:
    shop = Shop.current()
    message = Message.objects.filter(pk=message_pk).first()
    if not (message and shop.alert_address) or _could_loop(message, shop):
        return
    Alert.objects.get_or_create(message=message, defaults={"due_at": timezone.now()})
    alert = Alert.objects.filter(message=message)
    if not alert.exclude(due_at=None).update(due_at=None):
        return
    try:
        with translation.override(shop.language):
            send_notice(shop.alert_address, *_wording(message))
    except MailroomError as error:
        logger.warning("The alert for message %s was not sent: %s", message_pk, error)
        if isinstance(error, TemporaryError) and timezone.now() - message.received_at < TOO_LATE_AFTER:
            alert.update(due_at=timezone.now() + RETRY_AFTER)


def enqueue_due() -> None:
    """Alerts that met a temporary refusal."""
    now = timezone.now()
    Alert.objects.filter(due_at__lte=now, message__received_at__lt=now - TOO_LATE_AFTER).update(due_at=None)
    for message_pk in Alert.objects.filter(due_at__lte=now).values_list("pk", flat=True):
        if Alert.objects.filter(pk=message_pk, due_at__lte=now).update(due_at=now + RETRY_AFTER):
            queues.enqueue("triage.alerts.alert_urgent", message_pk)


def _could_loop(message: Message, shop: Shop) -> bool:
    """An alert may come back: forwarded, bounced, or answered by the person alerted."""
    writer = (message.reply_to or message.from_address).lower()
    return bool(message.ours or message.machine) or writer in own_addresses() | {shop.alert_address.lower()}


def _wording(message: Message) -> tuple[str, str]:
    values = {
        "sender": message.reply_to or message.from_address,
        "subject": Truncator(message.subject).chars(150),
        "link": settings.MAILROOM_URL + reverse("conversation", args=[message.conversation_id]),
    }
    body = _("An urgent mail from %(sender)s is waiting.\n\nSubject: %(subject)s\n\n%(link)s")
    return _("Urgent: %(subject)s") % values, body % values
