"""Who wrote a mail, and where a reply must go, also when a web form or a mail group passed it on."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from triage.mail.headers import Address, Headers, addresses_in
from triage.mail.vocabulary import folded, pattern

_SITE_ACCOUNT = re.compile(
    r"(?:wordpress|www(?:-data)?|apache|nobody|web(?:site|form|master)?|site|mailer|submissions?"
    r"|form(?:s|ularios?|mail|spree)?)(?:[-+._\d]|$)"
)
_SITE_SOFTWARE = re.compile(r"php|wpmail|wordpress|drupal|joomla|wpcf7", re.I)
_SITE_FIELDS = ("x-php-originating-script", "x-php-script", "x-wpcf7-content-type")
_LIST_FIELDS = (
    "list-id", "list-unsubscribe", "list-post", "mailing-list", "x-mailing-list", "x-mailman-version",
    "x-campaign", "x-campaignid", "x-campaign-id", "x-mailchimp-campaign",
)  # fmt: skip
_SECOND_LEVELS = {"ac", "co", "com", "edu", "gob", "gov", "ne", "net", "or", "org"}
_FORM_LENGTH = 5000


@dataclass(frozen=True)
class Sender:
    author: Address  # the From field
    reply_to: Address
    relayed: bool  # the author only passed on what the person at `reply_to` wrote
    through_our_group: bool  # its list headers come from the shop's own address


def identify(headers: Headers, subject: str, text: str, own_addresses: Collection[str]) -> Sender:
    author = headers.address("from", "sender", "reply-to", "return-path")
    if not headers.addresses("from") and headers.raw("from"):
        # A server may sign with a name alone, such as MAILER-DAEMON.
        author = Address(author.name or headers.text("from").strip('<>" '), author.address)
    group = headers.address("list-post", "mailing-list", "x-beenthere").address
    recipients = {entry.address for entry in headers.addresses("to")}
    is_ours = author.address in own_addresses or (author.address in recipients and not own_addresses)
    is_rewritten = bool(group) and author.address == group
    through_our_group = group in own_addresses or (is_rewritten and is_ours)

    not_them = {author.address, *own_addresses, *([group] if through_our_group else [])}
    fields = (
        ("reply-to", "x-original-from", "x-original-sender") if is_ours or is_rewritten else ("reply-to",)
    )
    named = next((a for name in fields for a in headers.addresses(name) if a.address not in not_them), None)
    by_program = is_ours or author.address in recipients or is_unattended(author) or _is_site(author, headers)
    from_form = is_form(subject, text)
    if named is None and by_program and from_form:
        named = _address_in_form(text, not_them | recipients)
    if named is None or is_unattended(named):
        return Sender(author, author, relayed=False, through_our_group=through_our_group)

    if through_our_group:
        relayed = is_ours or is_rewritten
    elif from_form or author.address in own_addresses:
        relayed = True
    else:
        passed_on = by_program or " via " in author.name
        relayed = (
            passed_on and not has_list_fields(headers) and (is_ours or not _is_its_own_desk(author, named))
        )
    return Sender(author, named, relayed, through_our_group)


def is_unattended(sender: Address) -> bool:
    """An address such as noreply@, which nobody reads."""
    return bool(pattern(r"(?:^|[-+._])<<unattended>>(?:$|[-+._\d])").search(folded(sender.local)))


def has_list_fields(headers: Headers) -> bool:
    return any(name in headers for name in _LIST_FIELDS)


def is_form(subject: str, text: str) -> bool:
    """What a visitor typed into a site's contact form."""
    start = folded(text[:_FORM_LENGTH])
    has_address = pattern(r"^\W{0,4}<<form_address>>\W{0,4}[:\n]").search(start)
    has_message = pattern(r"^\W{0,4}<<form_message>>\W{0,4}[:\n]").search(start)
    return bool(pattern(r"\b<<form_subject>>").search(folded(subject)) or (has_address and has_message))


def _is_site(author: Address, headers: Headers) -> bool:
    return bool(
        _SITE_ACCOUNT.match(author.local)
        or _SITE_SOFTWARE.search(headers.plain("x-mailer"))
        or any(name in headers for name in _SITE_FIELDS)
    )


def _address_in_form(text: str, not_them: set[str]) -> Address | None:
    start = folded(text[:_FORM_LENGTH])
    for value in pattern(r"^\W{0,4}<<form_address>>\W{0,4}[:\n]\s{0,9}(.{3,300})").findall(start):
        if found := [address for address in addresses_in(value.strip("* ")) if address not in not_them]:
            return Address("", found[0])
    return None


def _is_its_own_desk(author: Address, reply_to: Address) -> bool:
    """noreply@bank.example with replies to support@bank.example relays nobody."""
    is_desk = pattern(r"<<desk>>(?:$|[-+._\d])").match(reply_to.local)
    return _organisation(author) == _organisation(reply_to) and bool(is_desk or len(reply_to.local) > 30)


def _organisation(address: Address) -> str:
    labels = address.domain.split(".")[:-1]
    return next((label for label in reversed(labels) if label not in _SECOND_LEVELS), address.domain)
