import pytest
from django.core.mail import send_mail
from django.utils import timezone
from django_q.models import OrmQ

from tests.mails import SHOP
from tests.post import change, question
from tests.servers.smtp import DROP
from triage import intake, outbox
from triage.alerts import alert_urgent
from triage.models import Alert

OWNER = "olivia@example.net"


@pytest.fixture
def urgent(shop, sender):
    change(shop, alert_address=OWNER, language="en")
    return intake.receive(question("Chegou quebrado"), enqueue=False)[0]


def test_the_owner_is_alerted_once_with_a_link(urgent, smtp, settings):
    alert_urgent(urgent.pk)
    alert_urgent(urgent.pk)
    [alert] = smtp.received
    assert (alert.recipients, alert.mail["Subject"]) == ([OWNER], "Urgent: Chegou quebrado")
    assert alert.mail["Auto-Submitted"] == "auto-generated"
    assert settings.MAILROOM_URL + "/inbox/" in alert.mail.get_body("plain").get_content()


def test_an_alert_that_comes_back_raises_no_other(urgent, smtp):
    alert_urgent(urgent.pk)
    for raw in (smtp.received[0].raw, question("Fwd: Urgent", From=OWNER)):
        alert_urgent(intake.receive(raw, enqueue=False)[0].pk)
    assert len(smtp.received) == 1


@pytest.mark.parametrize(("fault", "retries"), [("451 Busy", 1), (DROP, 0)])
def test_an_alert_is_repeated_only_when_it_surely_did_not_go(urgent, smtp, fault, retries):
    smtp.faults["DATA"] = [fault]
    alert_urgent(urgent.pk)
    Alert.objects.exclude(due_at=None).update(due_at=timezone.now())
    outbox.sweep()
    outbox.sweep()
    assert OrmQ.objects.count() == retries
    alert_urgent(urgent.pk)
    assert len(smtp.received) == 1


def test_djangos_own_mail_leaves_through_the_mailbox(sender, smtp, settings):
    settings.EMAIL_BACKEND = "triage.mail.system.NoticeBackend"
    assert send_mail("Password reset", "A link", None, [OWNER]) == 1
    assert [(each.sender, each.recipients) for each in smtp.received] == [(SHOP, [OWNER])]
