"""The mail accounts that the inbox works, and how far each has been read."""

import ssl
from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from config.encryption import EncryptedTextField

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PORT = [MinValueValidator(1), MaxValueValidator(65535)]
DAYS = [MaxValueValidator(36500)]
HOST = [
    RegexValidator(
        r"^([\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)\Z",
        _("Give only the server's name, like mail.example.com, without a port or “://”."),
    )
]


def validate_certificate(pem: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, TypeError, ValueError):
        raise ValidationError(_("Paste a certificate that begins -----BEGIN CERTIFICATE-----.")) from None


def validate_encrypted_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" and parts.hostname not in LOOPBACK:
        raise ValidationError(_("This address must begin with https://."))


class Security(models.TextChoices):
    TLS = "tls", _("TLS")
    STARTTLS = "starttls", _("STARTTLS")
    NONE = "none", _("None: the password and the mail travel unencrypted")


class Mailbox(models.Model):
    class Login(models.TextChoices):
        PASSWORD = "password", _("Password or app password")
        GOOGLE = "google", _("Google (OAuth2)")
        MICROSOFT = "microsoft", _("Microsoft 365 (OAuth2)")

    address = models.EmailField(_("e-mail address"), unique=True)
    name = models.CharField(
        _("sender's name"), max_length=200, blank=True, help_text=_("The shop's name if left empty.")
    )
    aliases = ArrayField(
        models.EmailField(),
        verbose_name=_("other addresses"),
        default=list,
        blank=True,
        help_text=_("Your other addresses whose mail arrives here, separated by commas."),
    )
    signature = models.TextField(_("signature"), blank=True, help_text=_("Added below every reply."))

    login = models.CharField(_("sign in with"), max_length=12, choices=Login, default=Login.PASSWORD)
    username = models.CharField(
        _("user name"), max_length=320, blank=True, help_text=_("The e-mail address if left empty.")
    )
    password = EncryptedTextField(_("password"), blank=True)
    ca_certificate = models.TextField(
        _("own certificate authority"),
        blank=True,
        validators=[validate_certificate],
        help_text=_("Only for a server with a private or self-signed certificate, in PEM format."),
    )

    fetching = models.BooleanField(
        _("fetch mail"), default=True, help_text=_("Switch off for a mailbox that only sends.")
    )
    imap_host = models.CharField(_("IMAP server"), max_length=253, blank=True, validators=HOST)
    imap_port = models.PositiveIntegerField(_("IMAP port"), default=993, validators=PORT)
    imap_security = models.CharField(_("IMAP security"), max_length=8, choices=Security, default=Security.TLS)
    inbox_folder = models.CharField(_("folder to read"), max_length=255, default="INBOX")
    sent_folder = models.CharField(
        _("Sent folder"), max_length=255, blank=True, help_text=_("Found by itself if left empty.")
    )
    draft_days = models.PositiveIntegerField(
        _("days of waiting mail to answer"),
        default=2,
        validators=DAYS,
        help_text=_("On first connection, unanswered mail this recent gets drafts. With 0, only new mail."),
    )
    history_days = models.PositiveIntegerField(
        _("days of history"),
        default=30,
        validators=DAYS,
        help_text=_("Older mail, back to this many days, is brought in as history and gets no drafts."),
    )
    mark_answered = models.BooleanField(
        _("mark answered mail on the server"),
        default=False,
        help_text=_("Otherwise Mailroom changes nothing in the folder that it reads."),
    )

    smtp_host = models.CharField(_("SMTP server"), max_length=253, blank=True, validators=HOST)
    smtp_port = models.PositiveIntegerField(_("SMTP port"), default=587, validators=PORT)
    smtp_security = models.CharField(
        _("SMTP security"), max_length=8, choices=Security, default=Security.STARTTLS
    )
    smtp_username = models.CharField(
        _("SMTP user name"), max_length=320, blank=True, help_text=_("Only if sending has its own login.")
    )
    smtp_password = EncryptedTextField(_("SMTP password"), blank=True)
    sends_per_minute = models.PositiveSmallIntegerField(
        _("mails a minute, at most"), default=20, validators=[MinValueValidator(1)]
    )

    oauth_client_id = models.CharField(_("client ID"), max_length=255, blank=True)
    oauth_client_secret = EncryptedTextField(_("client secret"), blank=True)
    oauth_tenant = models.CharField(
        _("Microsoft tenant"),
        max_length=255,
        blank=True,
        validators=[RegexValidator(r"^[\w.-]+\Z")],
        help_text=_("The directory ID, for an application that is registered for one organisation."),
    )
    oauth_consent_url = models.URLField(
        _("authorisation address"),
        blank=True,
        validators=[validate_encrypted_url],
        help_text=_("Only to replace the provider's usual one."),
    )
    oauth_token_url = models.URLField(
        _("token address"),
        blank=True,
        validators=[validate_encrypted_url],
        help_text=_("Only to replace the provider's usual one."),
    )
    refresh_token = EncryptedTextField(blank=True, editable=False)
    access_token = EncryptedTextField(blank=True, editable=False)
    access_expires_at = models.DateTimeField(null=True, editable=False)

    changed_at = models.DateTimeField(default=timezone.now, editable=False, help_text="By the owner.")
    fetched_at = models.DateTimeField(_("last fetched"), null=True, editable=False)
    caught_up_until = models.DateTimeField(null=True, editable=False)
    fetch_error = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("mailbox")
        verbose_name_plural = _("mailboxes")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.address

    @property
    def receives(self) -> bool:
        return self.fetching and bool(self.imap_host)

    @property
    def addresses(self) -> set[str]:
        return {address.lower() for address in (self.address, *self.aliases)}

    @property
    def uses_oauth(self) -> bool:
        return self.login != self.Login.PASSWORD

    @property
    def needs_connecting(self) -> bool:
        return self.uses_oauth and not self.refresh_token


class FolderCursor(models.Model):
    """How far a folder has been read. Its UIDs mean something only together with `numbering`."""

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="cursors")
    sent = models.BooleanField(help_text="The Sent folder, not the inbox.")
    numbering = models.TextField(help_text="The server, user, folder and UIDVALIDITY.")
    last_uid = models.BigIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0, help_text="To fetch the mail after last_uid.")
    backlog_end = models.BigIntegerField(help_text="The last UID that was there when it was first seen.")
    fetch_since = models.DateTimeField(help_text="Backlog older than this stays on the server.")
    draft_since = models.DateTimeField(help_text="Backlog older than this is history.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mailbox", "sent"], name="one_cursor_per_folder")]

    def __str__(self) -> str:
        return f"{self.numbering} at {self.last_uid}"
