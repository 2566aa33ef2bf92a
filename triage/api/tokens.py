"""Makes and checks API tokens. Only a token's hash is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from triage.models import ApiToken

PREFIX = "mr_"
_USE_RECORDED_EVERY = timedelta(minutes=1)


def issue(token: ApiToken) -> str:
    """Save a new token and give its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    token.digest, token.hint = _digest(secret), secret[: len(PREFIX) + 5]
    token.save()
    return secret


def user_of(secret: str) -> User | None:
    token = (
        ApiToken.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    )
    if token is None:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > _USE_RECORDED_EVERY:
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token.user


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no slow password hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
