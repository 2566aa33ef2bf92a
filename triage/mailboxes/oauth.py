"""OAuth2 for Gmail and Microsoft 365: the authorisation-code flow with PKCE, and token refresh."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypedDict
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from triage.mailboxes.errors import LoginError, TemporaryError, quote
from triage.models import Mailbox

EXPIRY_MARGIN = timedelta(minutes=2)
TOKEN_FIELDS = ["refresh_token", "access_token", "access_expires_at"]


@dataclass(frozen=True)
class Authority:
    consent_url: str
    token_url: str
    parameters: dict[str, str]


class Attempt(TypedDict):
    """What the owner's session keeps between leaving for the provider and coming back."""

    mailbox: int
    state: str
    verifier: str
    redirect_uri: str


class GrantWithdrawnError(LoginError):
    """Only connecting again gives a new one."""


def begin(mailbox: Mailbox, redirect_uri: str) -> tuple[str, Attempt]:
    """The provider's consent page, and what `finish` will need."""
    attempt = Attempt(
        mailbox=mailbox.pk,
        state=secrets.token_urlsafe(32),
        verifier=secrets.token_urlsafe(64),
        redirect_uri=redirect_uri,
    )
    authority = _authority(mailbox)
    query = authority.parameters | {
        "response_type": "code",
        "client_id": mailbox.oauth_client_id,
        "redirect_uri": redirect_uri,
        "login_hint": mailbox.username or mailbox.address,
        "state": attempt["state"],
        "code_challenge": urlsafe_base64_encode(hashlib.sha256(attempt["verifier"].encode()).digest()),
        "code_challenge_method": "S256",
    }
    joiner = "&" if "?" in authority.consent_url else "?"
    return f"{authority.consent_url}{joiner}{urlencode(query)}", attempt


def finish(mailbox: Mailbox, attempt: Attempt, code: str) -> None:
    tokens = _request_tokens(
        mailbox,
        grant_type="authorization_code",
        code=code,
        code_verifier=attempt["verifier"],
        redirect_uri=attempt["redirect_uri"],
    )
    if not tokens.get("refresh_token"):
        raise LoginError(_("The provider gave no lasting access. Connect again and allow offline access."))
    _store(mailbox, tokens)
    Mailbox.objects.filter(pk=mailbox.pk).update(changed_at=timezone.now(), fetch_error="")


def access_token(mailbox: Mailbox) -> str:
    with transaction.atomic():
        # One refresh at a time, because a provider may replace the refresh token as it is used.
        current = Mailbox.objects.select_for_update(no_key=True).get(pk=mailbox.pk)
        fresh = current.access_expires_at and current.access_expires_at > timezone.now() + EXPIRY_MARGIN
        if current.refresh_token and not fresh:
            try:
                grant = {"grant_type": "refresh_token", "refresh_token": current.refresh_token}
                _store(current, _request_tokens(current, **grant))
            except GrantWithdrawnError:
                disconnect(current)
    if not current.refresh_token:
        text = _("%(address)s is not connected: its sign-in is missing, has expired or was withdrawn.")
        raise LoginError(text % {"address": mailbox.address})
    return current.access_token


def discard_access_token(mailbox: Mailbox) -> None:
    """The next sign-in then refreshes it, which also shows whether the grant still stands."""
    Mailbox.objects.filter(pk=mailbox.pk).update(access_token="", access_expires_at=None)


def disconnect(mailbox: Mailbox) -> None:
    mailbox.refresh_token, mailbox.access_token, mailbox.access_expires_at = "", "", None
    mailbox.save(update_fields=TOKEN_FIELDS)


def _authority(mailbox: Mailbox) -> Authority:
    if mailbox.login == Mailbox.Login.GOOGLE:
        consent, token = "https://accounts.google.com/o/oauth2/v2/auth", "https://oauth2.googleapis.com/token"
        # Without the prompt, Google gives a refresh token only the first time.
        parameters = {"scope": "https://mail.google.com/", "access_type": "offline", "prompt": "consent"}
    else:
        base = f"https://login.microsoftonline.com/{mailbox.oauth_tenant or 'common'}/oauth2/v2.0"
        consent, token = f"{base}/authorize", f"{base}/token"
        scopes = [f"https://outlook.office.com/{name}" for name in ("IMAP.AccessAsUser.All", "SMTP.Send")]
        parameters = {"scope": " ".join(["offline_access", *scopes])}
    return Authority(mailbox.oauth_consent_url or consent, mailbox.oauth_token_url or token, parameters)


def _request_tokens(mailbox: Mailbox, **grant: str) -> dict[str, Any]:
    # Imported here because the admin loads this module, and most shops never need it.
    import httpx

    url = _authority(mailbox).token_url
    form = grant | {"client_id": mailbox.oauth_client_id}
    if mailbox.oauth_client_secret:
        form["client_secret"] = mailbox.oauth_client_secret
    unreachable = _("%(host)s gave no sign-in token: %(detail)s")
    host = urlsplit(url).hostname
    try:
        response = httpx.post(url, data=form, timeout=settings.MAILROOM_MAIL_TIMEOUT)
        answer = dict(response.json())
    except (httpx.HTTPError, TypeError, ValueError) as error:
        raise TemporaryError(unreachable % {"host": host, "detail": quote(str(error))}) from error
    if response.is_success and answer.get("access_token"):
        return answer
    code = answer.get("error", response.status_code)
    text = unreachable % {"host": host, "detail": quote(f"{code} {answer.get('error_description', '')}")}
    if code in ("invalid_grant", "interaction_required", "consent_required"):
        raise GrantWithdrawnError(text)
    if response.status_code in (400, 401):
        raise LoginError(f"{text} {_('Check the client ID and the client secret.')}")
    raise TemporaryError(text)


def _store(mailbox: Mailbox, tokens: dict[str, Any]) -> None:
    mailbox.access_token = tokens["access_token"]
    mailbox.refresh_token = tokens.get("refresh_token") or mailbox.refresh_token
    mailbox.access_expires_at = timezone.now() + timedelta(seconds=int(tokens.get("expires_in", 3600)))
    mailbox.save(update_fields=TOKEN_FIELDS)
