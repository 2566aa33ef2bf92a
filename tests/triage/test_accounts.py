import re
from email import message_from_bytes, policy

import pytest
from django.test import Client
from django.urls import reverse

from config.errors import MailroomError
from tests.conftest import PASSWORD
from triage.accounts import members
from triage.models import ApiToken
from triage.roles import DECIDE, Role, role_of

NEW_PASSWORD = {"new_password1": "a long new phrase", "new_password2": "a long new phrase"}


def log_in(client, name, password=PASSWORD):
    return client.post(reverse("login"), {"username": name, "password": password})


def choose_password(client, link):
    return client.post(client.get(link).url, NEW_PASSWORD)


@pytest.fixture
def mailed(settings, tmp_path, shop):
    """The links in the mail that has been written to the outbox folder."""
    settings.MAILROOM_HOME = tmp_path

    def links():
        mails = [
            message_from_bytes(file.read_bytes(), policy=policy.default) for file in tmp_path.rglob("*.eml")
        ]
        return [re.search(r"http\S+", mail.get_body(["plain"]).get_content())[0] for mail in mails]

    return links


@pytest.mark.django_db
def test_the_first_owner_gets_a_generated_password_once(client):
    name, password = members.create_first_owner()
    assert members.create_first_owner() is None
    assert client.get(log_in(client, name, password).url).url == reverse("setup")


def test_people_log_in_by_name_or_address(client, staff):
    assert log_in(client, "Sergio@Example.com").status_code == 302


def test_five_wrong_passwords_lock_the_account_however_it_is_spelled(client, staff, owner):
    for name in ("sergio", "SERGIO", "sergio@example.com", "Sergio", "sergio"):
        log_in(client, name, "wrong")
    assert log_in(client, "sergio").status_code == 429
    assert log_in(client, "olivia").status_code == 302


def test_an_invited_person_chooses_a_password_once_and_has_their_role(client, owner, django_user_model):
    client.force_login(owner)
    invitation = {"name": "Bia Lopes", "email": "Bia@example.com", "role": "staff"}
    link = client.post(reverse("team"), invitation, follow=True).context["link"]["url"]

    assert choose_password(Client(), link).url == reverse("inbox")
    assert django_user_model.objects.get(username="bia@example.com").has_perm(DECIDE)
    assert b"has expired" in Client().get(link).content
    assert b"already has this address" in client.post(reverse("team"), invitation).content


def test_recovery_mails_one_link_and_tells_a_stranger_nothing(client, staff, mailed, settings):
    answers = {
        client.post(reverse("password_reset"), {"email": email}, HTTP_HOST="localhost").url
        for email in (staff.email, staff.email, "nobody@example.com")
    }
    [link] = mailed()
    assert len(answers) == 1
    assert link.startswith(settings.MAILROOM_URL)
    choose_password(client, link)
    assert log_in(Client(), "sergio", NEW_PASSWORD["new_password1"]).status_code == 302


def test_deactivating_ends_a_login_for_good(client, staff, owner):
    client.force_login(staff)
    ApiToken.objects.create(user=staff)
    members.deactivate(staff)
    members.reactivate(staff)
    assert not ApiToken.objects.exists()
    assert client.get(reverse("profile")).url.startswith(reverse("login"))
    assert log_in(client, "sergio").status_code == 200


def test_the_last_owner_stays(owner, staff):
    with pytest.raises(MailroomError, match="remain an owner"):
        members.change_role(owner, Role.VIEWER)
    with pytest.raises(MailroomError, match="remain an owner"):
        members.deactivate(owner)
    members.change_role(staff, Role.OWNER)
    members.change_role(owner, Role.VIEWER)
    assert role_of(owner) == Role.VIEWER
