"""Adding people, and taking their access away."""

import secrets

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from triage.roles import Role, give_role

FIRST_OWNER = "admin"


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
