"""The published settings of common mail providers. Nothing here touches the network."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from triage.models.mailboxes import Mailbox, Security


@dataclass(frozen=True)
class Provider:
    name: str
    imap_host: str
    smtp_host: str
    smtp_port: int = 587
    domains: tuple[str, ...] = ()
    login: str = Mailbox.Login.PASSWORD
    keeps_sent_copy: bool = False
    advice: StrOrPromise = ""

    def settings(self) -> dict[str, str | int]:
        return {
            "login": self.login,
            "imap_host": self.imap_host,
            "imap_port": 993,
            "imap_security": Security.TLS,
            "smtp_host": self.smtp_host,
            "smtp_port": self.smtp_port,
            "smtp_security": Security.TLS if self.smtp_port == 465 else Security.STARTTLS,
        }


_APP_PASSWORD = _("This provider needs an app password, made in the account's security settings.")
_GOOGLE = _(
    "Gmail does not accept your usual password. Switch on 2-Step Verification, make an app password "
    "at myaccount.google.com/apppasswords, and paste its 16 letters as the password."
)
_MICROSOFT = _("Microsoft accepts no passwords from mail programs: sign in with Microsoft 365 (OAuth2).")
_MICROSOFT_DOMAINS = (
    "outlook.com", "outlook.com.br", "outlook.es", "outlook.pt", "hotmail.com", "hotmail.com.br",
    "hotmail.es", "hotmail.co.uk", "live.com", "msn.com",
)  # fmt: skip

PROVIDERS = (
    Provider(
        "Gmail / Google Workspace", "imap.gmail.com", "smtp.gmail.com", 465, ("gmail.com", "googlemail.com"),
        keeps_sent_copy=True, advice=_GOOGLE,
    ),
    Provider(
        "Microsoft 365", "outlook.office365.com", "smtp.office365.com", 587, ("onmicrosoft.com",),
        Mailbox.Login.MICROSOFT, keeps_sent_copy=True, advice=_MICROSOFT,
    ),
    Provider(
        "Outlook.com / Hotmail", "outlook.office365.com", "smtp-mail.outlook.com", 587, _MICROSOFT_DOMAINS,
        Mailbox.Login.MICROSOFT, keeps_sent_copy=True, advice=_MICROSOFT,
    ),
    Provider(
        "Yahoo", "imap.mail.yahoo.com", "smtp.mail.yahoo.com", 465,
        ("yahoo.com", "yahoo.com.br", "yahoo.com.mx", "yahoo.com.ar", "yahoo.es", "yahoo.co.uk", "ymail.com"),
        advice=_APP_PASSWORD,
    ),
    Provider(
        "iCloud", "imap.mail.me.com", "smtp.mail.me.com", 587, ("icloud.com", "me.com", "mac.com"),
        advice=_APP_PASSWORD,
    ),
    Provider("AOL", "imap.aol.com", "smtp.aol.com", 465, ("aol.com",), advice=_APP_PASSWORD),
    Provider(
        "Fastmail", "imap.fastmail.com", "smtp.fastmail.com", 465, ("fastmail.com",), advice=_APP_PASSWORD
    ),
    Provider("Zoho", "imap.zoho.com", "smtp.zoho.com", 465, ("zoho.com", "zohomail.com")),
    Provider("GMX", "imap.gmx.com", "mail.gmx.com", 587, ("gmx.com", "gmx.es")),
    Provider("UOL", "imap.uol.com.br", "smtps.uol.com.br", 587, ("uol.com.br",)),
    Provider("BOL", "imap.bol.com.br", "smtps.bol.com.br", 587, ("bol.com.br",)),
    Provider("Terra", "imap.terra.com.br", "smtp.terra.com.br", 587, ("terra.com.br",)),
    Provider("SAPO", "imap.sapo.pt", "smtp.sapo.pt", 587, ("sapo.pt",)),
    Provider("Locaweb", "email-ssl.com.br", "email-ssl.com.br", 465),
    Provider("Hostinger", "imap.hostinger.com", "smtp.hostinger.com", 465),
    Provider("Titan", "imap.titan.email", "smtp.titan.email", 465),
    Provider("GoDaddy", "imap.secureserver.net", "smtpout.secureserver.net", 465),
    Provider("IONOS", "imap.ionos.com", "smtp.ionos.com", 465),
    Provider("OVHcloud", "ssl0.ovh.net", "ssl0.ovh.net", 465),
)  # fmt: skip


def suggest(address: str, name: str = "") -> Provider:
    """The provider of this name, else the address's, else a guess at a server of the shop's own."""
    domain = address.rpartition("@")[2].strip().lower()
    for provider in PROVIDERS:
        owns_domain = any(f".{domain}".endswith(f".{known}") for known in provider.domains)
        if provider.name == name or (owns_domain and not name):
            return provider
    advice = _("These servers are a guess. Your mail provider's help pages have the right ones.")
    return Provider(domain, f"mail.{domain}", f"mail.{domain}", advice=advice)


def at_host(host: str) -> Provider | None:
    return next((each for each in PROVIDERS if host.lower() in (each.imap_host, each.smtp_host)), None)
