import uuid

import pytest

from tests.servers import dovecot as dovecot_server
from tests.servers.proxy import running_proxy
from tests.servers.smtp import running_smtp
from triage.models import Mailbox


@pytest.fixture(scope="session")
def dovecot():
    if reason := dovecot_server.why_unavailable():
        pytest.skip(reason)
    with dovecot_server.running_dovecot() as server:
        yield server


@pytest.fixture
def smtp():
    with running_smtp() as server:
        yield server


@pytest.fixture
def sender(shop, smtp):
    """A mailbox that only sends."""
    return Mailbox.objects.create(
        address=shop.address, smtp_host="127.0.0.1", smtp_port=smtp.port, smtp_security="none"
    )


@pytest.fixture
def mailbox(sender, dovecot):
    sender.username, sender.password = uuid.uuid4().hex, dovecot_server.PASSWORD
    sender.imap_host, sender.imap_port, sender.imap_security = "127.0.0.1", dovecot.port, "none"
    sender.save()
    return sender


@pytest.fixture
def proxy(mailbox, dovecot):
    with running_proxy(dovecot.port) as proxy:
        mailbox.imap_port = proxy.port
        mailbox.save()
        yield proxy
