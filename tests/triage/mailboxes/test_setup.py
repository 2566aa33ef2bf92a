import socket
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.urls import reverse

from config.errors import MailroomError
from config.services.chroma import free_port
from tests.post import change, days_ago, queued, send
from tests.servers import certificates
from tests.servers.dovecot import ACCESS_TOKEN, PASSWORD
from tests.servers.smtp import DROP, running_smtp
from tests.servers.tokens import CLIENT_ID, CLIENT_SECRET, running_token_server
from triage import mailboxes
from triage.mailboxes.fetching import fetch_once
from triage.mailboxes.setup import check_connection
from triage.models import Mailbox, Outgoing

ADD = "admin:triage_mailbox_add"


def page_of(mailbox):
    return reverse("admin:triage_mailbox_change", args=[mailbox.pk])


def submit(client, url, **values):
    """Fills in the form as a browser would: what the page shows, and what is typed over it."""
    form = client.get(url).context["adminform"].form
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    return client.post(url, shown | values, follow=True)


@pytest.fixture
def browser(client, owner):
    client.force_login(owner)
    return client


@pytest.mark.parametrize(
    ("query", "imap_host", "login", "advice"),
    [
        ({"address": "loja@gmail.com"}, "imap.gmail.com", "password", "apppasswords"),
        ({"address": "a@loja.onmicrosoft.com"}, "outlook.office365.com", "microsoft", "OAuth2"),
        ({"address": "a@loja.example", "provider": "Locaweb"}, "email-ssl.com.br", "password", ""),
        ({"address": "a@loja.example"}, "mail.loja.example", "password", "a guess"),
    ],
)
def test_settings_are_suggested_from_the_address(browser, query, imap_host, login, advice):
    page = browser.get(reverse(ADD), query)
    initial = page.context["adminform"].form.initial
    assert (initial["imap_host"], initial["login"]) == (imap_host, login)
    assert advice in page.text


def test_a_gmail_app_password_may_be_pasted_with_its_spaces(browser):
    assert 'name="provider"' in browser.get(reverse(ADD)).text
    submit(browser, reverse(ADD) + "?address=Loja@gmail.com", password="abcd efgh ijkl mnop")
    assert Mailbox.objects.values_list("address", "password").get() == ("loja@gmail.com", "abcdefghijklmnop")


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"password": ""}, "needs the mailbox"),
        ({"imap_host": "imap://mail.example:993"}, "only the server"),
        ({"imap_host": "", "smtp_host": ""}, "Give a server"),
        ({"ca_certificate": "não é"}, "BEGIN CERTIFICATE"),
        ({"login": "google"}, "registered application"),
        ({"oauth_token_url": "http://login.example/token"}, "must begin with https"),
    ],
)
def test_wrong_settings_are_explained_and_not_saved(browser, values, error):
    page = submit(
        browser, reverse(ADD) + "?address=a@loja.example", **({"password": "typed-secret"} | values)
    )
    assert error in page.text
    assert "typed-secret" not in page.text
    assert not Mailbox.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_password_is_encrypted_never_shown_and_kept_when_left_empty(browser, mailbox):
    with connection.cursor() as cursor:
        cursor.execute("SELECT password FROM triage_mailbox")
        assert PASSWORD not in cursor.fetchone()[0]
    page = submit(browser, page_of(mailbox), signature="Aurora", _test="")
    assert "Receiving: connected" in page.text
    assert "Sending: connected" in page.text
    assert PASSWORD not in page.text
    assert Mailbox.objects.values_list("signature", "password").get() == ("Aurora", PASSWORD)


def test_only_owners_set_up_mailboxes(client, staff, sender):
    client.force_login(staff)
    connect = reverse("admin:triage_mailbox_connect", args=[sender.pk])
    assert {client.get(url).status_code for url in (reverse(ADD), page_of(sender), connect)} == {403}


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_certificates_are_verified(mailbox, dovecot, security):
    change(mailbox, imap_security=security, imap_port=dovecot.tls_port if security == "tls" else dovecot.port)
    assert "cannot be trusted" in check_connection(mailbox)[0].text
    change(mailbox, ca_certificate=certificates.authority_pem())
    assert check_connection(mailbox)[0].passed
    change(mailbox, imap_host="localhost")
    assert "mismatch" in check_connection(mailbox)[0].text


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"password": "wrong"}, "or its password"),
        ({"imap_security": "tls"}, "Try STARTTLS"),
        ({"smtp_security": "tls"}, "Try STARTTLS"),
        ({"smtp_security": "starttls"}, "does not offer STARTTLS"),
        ({"inbox_folder": "Entrada"}, "no folder called “Entrada”. The server has: INBOX"),
        ({"sent_folder": "Enviadas"}, "no folder called “Enviadas”"),
    ],
)
def test_the_connection_test_names_the_cause(mailbox, values, cause):
    change(mailbox, **values)
    [failed] = [check for check in check_connection(mailbox) if not check.passed]
    assert cause in failed.text


def test_a_closed_port_and_an_unknown_name_are_told_apart(sender, monkeypatch):
    def unknown(*_args):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    change(sender, smtp_port=free_port())
    assert "Check the port" in check_connection(sender)[0].text
    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "No server called" in check_connection(sender)[0].text


def test_the_outbox_retries_refused_mail_in_bulk_but_never_uncertain_mail(
    client, staff, viewer, sender, smtp
):
    smtp.faults["DATA"] = ["554 Not today", DROP]
    replies = [send(queued()), send(queued())]
    url = reverse("admin:triage_outgoing_changelist")
    action = {"action": "try_again", "_selected_action": [reply.pk for reply in replies]}
    for user, states in ((viewer, ["failed", "uncertain"]), (staff, ["queued", "uncertain"])):
        client.force_login(user)
        client.post(url, action)
        assert list(Outgoing.objects.order_by("pk").values_list("state", flat=True)) == states
    assert "may or may not" in client.get(url).text
    assert "Temos em azul" in client.get(reverse("admin:triage_outgoing_change", args=[replies[0].pk])).text


@pytest.fixture
def tokens(mailbox, dovecot):
    dovecot.token_owner = mailbox.username
    with running_token_server() as tokens, running_smtp(security="starttls", secret=ACCESS_TOKEN) as smtp:
        change(
            mailbox,
            login="google",
            password="",
            oauth_client_id=CLIENT_ID,
            oauth_client_secret=CLIENT_SECRET,
            oauth_consent_url=f"{tokens.url}/authorize",
            oauth_token_url=f"{tokens.url}/token",
            smtp_port=smtp.port,
            smtp_security="starttls",
            ca_certificate=certificates.authority_pem(),
        )
        yield tokens


def consent_page(browser, mailbox):
    return browser.get(reverse("admin:triage_mailbox_connect", args=[mailbox.pk])).url


def connect(browser, mailbox, tokens):
    return browser.get(tokens.consent(consent_page(browser, mailbox)), follow=True)


@pytest.mark.parametrize(("login", "scope"), [("google", "mail.google.com"), ("microsoft", "offline_access")])
def test_connecting_with_oauth_signs_in_to_both_servers(browser, mailbox, tokens, login, scope):
    change(mailbox, login=login)
    assert scope in parse_qs(urlsplit(consent_page(browser, mailbox)).query)["scope"][0]
    page = connect(browser, mailbox, tokens).text
    assert "Receiving: connected" in page
    assert "Sending: connected" in page
    assert not any(secret in page for secret in (ACCESS_TOKEN, CLIENT_SECRET, tokens.refresh_token))
    assert (send(queued()).state, tokens.issued) == ("sent", 1)


@pytest.mark.django_db(transaction=True)
def test_testing_before_the_first_sign_in_asks_for_it_once(browser, mailbox, tokens):
    page = submit(browser, page_of(mailbox), _test="").text
    assert "Not connected. Sign in with the provider" in page
    assert "was withdrawn" not in page
    assert [check.passed for check in check_connection(Mailbox.objects.get())] == [False]


def test_a_sign_in_that_was_not_started_here_is_refused(browser, mailbox, tokens):
    way_back = tokens.consent(consent_page(browser, mailbox))
    assert "not started here" in browser.get(way_back + "x", follow=True).text
    assert tokens.issued == 0


def test_a_wrong_client_secret_is_named(browser, mailbox, tokens):
    change(mailbox, oauth_client_secret="old")
    assert "Check the client ID" in connect(browser, mailbox, tokens).text


def test_tokens_are_refreshed_and_a_withdrawn_grant_asks_to_reconnect(browser, mailbox, tokens):
    def fetch_with_expired_token():
        Mailbox.objects.update(access_expires_at=days_ago(1))
        fetch_once(Mailbox.objects.get())

    connect(browser, mailbox, tokens)
    fetch_with_expired_token()
    fetch_with_expired_token()
    assert tokens.issued == 3

    tokens.down = True
    with pytest.raises(MailroomError, match="temporarily_unavailable"):
        fetch_with_expired_token()
    assert not Mailbox.objects.get().needs_connecting

    tokens.down, tokens.refresh_token = False, "withdrawn"
    with pytest.raises(MailroomError, match="is not connected"):
        fetch_with_expired_token()
    assert "is not connected" in mailboxes.problems()[0]
    assert "Not connected" in browser.get(reverse("admin:triage_mailbox_changelist")).text
    connect(browser, mailbox, tokens)
    assert mailboxes.problems() == []
