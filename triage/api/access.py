"""Who is calling, and whether their role allows it."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from triage.api import tokens


class Token(HttpBearer):
    """A bearer token whose user has this permission."""

    def __init__(self, permission: str) -> None:
        super().__init__()
        self._permission = permission

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = tokens.user_of(token.strip())
        if user and not user.has_perm(self._permission):
            raise HttpError(403, "The role of this token's user does not allow this.")
        return user
