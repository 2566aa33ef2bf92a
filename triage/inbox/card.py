"""What the approval card shows."""

from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import quote

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from agents import chat
from agents.state import BUILT_IN, Findings, Item
from knowledge.models import Product, Shop
from knowledge.money import format_money
from triage import outbox
from triage.inbox import drafts, teaching, thread
from triage.models import Approval, Conversation, Draft, Message


@dataclass(frozen=True)
class Card:
    approval: Approval
    draft: Draft
    message: Message | None
    shop: Shop
    drift: list[str]
    corrected_items: list[Item]
    signature: str
    to_folder: bool
    can_redraft: bool

    @property
    def is_open(self) -> bool:
        return self.approval.state == Approval.State.OPEN

    @property
    def is_live(self) -> bool:
        return self.approval.state in Approval.LIVE

    @property
    def shown(self) -> drafts.Shown:
        return drafts.Shown.of(self.draft)

    @property
    def built_in(self) -> bool:
        return self.draft.author == BUILT_IN

    @property
    def other_recipient(self) -> bool:
        return self.message is not None and self.message.from_address.lower() != self.draft.to.lower()

    @property
    def order_url(self) -> str:
        number = self.approval.run.reading.get("order_number")
        return self.shop.order_url.replace("{number}", quote(number, safe="")) if number else ""


def of_conversation(conversation: Conversation) -> Card | None:
    approval = conversation.approvals.filter(state__in=Approval.LIVE).select_related("run").first()
    return of_approval(approval) if approval else None


def of_approval(approval: Approval) -> Card:
    draft, shop = approval.current_draft(), Shop.current()
    is_open = approval.state == Approval.State.OPEN
    message = thread.messages_to_show().filter(pk=approval.run.message_id or 0).first()
    return Card(
        approval=approval,
        draft=draft,
        message=message,
        shop=shop,
        drift=_drift(draft.findings, shop) if is_open else [],
        corrected_items=teaching.corrected_items(draft) if is_open else [],
        signature=outbox.signature_for(approval.conversation, message),
        to_folder=outbox.writes_to_folder(),
        can_redraft=chat.enabled("drafter") and approval.run.message_id is not None,
    )


def money(amount: Decimal | str, currency: str) -> str:
    """In the number format of the person who is looking."""
    language = translation.get_language() or settings.LANGUAGE_CODE
    return format_money(amount, currency, language.partition("-")[0])


def _drift(findings: Findings, shop: Shop) -> list[str]:
    """How today's catalogue differs from the figures that the draft was written with."""
    inventory = findings.get("inventory")
    if inventory is None:
        return []
    options = [item for choice in inventory["choices"] for item in choice["options"]]
    items = {item["product_id"]: item for item in [*inventory["items"], *options]}
    products = Product.objects.filter(active=True).only("price", "stock").in_bulk(items)
    return [line for pk, item in items.items() for line in _differences(item, products.get(pk), shop)]


def _differences(item: Item, product: Product | None, shop: Shop) -> list[str]:
    name = item["name"]
    if product is None:
        return [_("%(name)s is no longer on sale.") % {"name": name}]
    lines = []
    if product.price != Decimal(item["unit_price"]):
        was, now = money(item["unit_price"], shop.currency), money(product.price, shop.currency)
        lines.append(_("%(name)s: price was %(was)s, now %(now)s.") % {"name": name, "was": was, "now": now})
    if product.stock != item["stock"]:
        was, now = (_("unknown") if stock is None else str(stock) for stock in (item["stock"], product.stock))
        lines.append(_("%(name)s: stock was %(was)s, now %(now)s.") % {"name": name, "was": was, "now": now})
    return lines
