"""Adding people, and taking their access away."""

import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from config.errors import MailroomError
from triage.mail.system import send_notice
from triage.models import ApiToken, Conversation
from triage.roles import Role, give_role

FIRST_OWNER = "admin"


def known_as(name_or_address: str) -> QuerySet[User]:
    return User.objects.filter(Q(username__iexact=name_or_address) | Q(email__iexact=name_or_address))


def create_first_owner() -> tuple[str, str] | None:
    """The name and generated password, if nobody could log in before."""
    if User.objects.exists():
        return None
    try:
        with transaction.atomic():
            give_role(User(username=FIRST_OWNER), Role.OWNER)
            return new_password(FIRST_OWNER)
    except IntegrityError:  # another machine started at the same moment
        return None


def new_password(username: str) -> tuple[str, str]:
    user, password = User.objects.get(username=username), secrets.token_urlsafe(12)
    user.set_password(password)
    user.save(update_fields=["password"])
    return username, password


def invite(*, email: str, name: str, role: Role) -> User:
    """They log in with their address, once they have followed `password_link`."""
    first_name, _space, last_name = name.partition(" ")
    user = User(username=email.lower(), email=email, first_name=first_name, last_name=last_name)
    user.set_unusable_password()
    give_role(user, role)
    return user


def password_link(user: User) -> str:
    """Works once, for a few days."""
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return settings.MAILROOM_URL + reverse("password_reset_confirm", args=arguments)


def send_link(user: User, template: str) -> None:
    """The template's first line is the subject."""
    text = render_to_string(template, {"user": user, "link": password_link(user)})
    subject, _newline, body = text.strip().partition("\n")
    send_notice(user.email, subject, body.strip())


@transaction.atomic
def change_role(user: User, role: Role) -> None:
    if role != Role.OWNER:
        _keep_an_owner(without=user)
    give_role(user, role)


@transaction.atomic
def deactivate(user: User) -> None:
    """Ends their logins and tokens. What they approved and wrote keeps their name."""
    _keep_an_owner(without=user)
    user.is_active = False
    # Sessions are signed with the password's hash, so none comes back to life on reactivation.
    user.set_unusable_password()
    user.save(update_fields=["is_active", "password"])
    ApiToken.objects.filter(user=user).delete()
    Conversation.objects.filter(assignee=user).exclude(status=Conversation.Status.CLOSED).update(
        assignee=None
    )


def reactivate(user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])


def _keep_an_owner(*, without: User) -> None:
    owners = User.objects.select_for_update().filter(is_superuser=True, is_active=True).order_by("pk")
    if not any(owner != without and owner.has_usable_password() for owner in owners):
        raise MailroomError(_("Someone must remain an owner. Make another person an owner first."))
