"""The inventory agent: which products a mail asks about, with their price and stock."""

from copy import deepcopy
from datetime import datetime, timedelta
from decimal import Decimal

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from agents import follow_ups, open_questions
from agents.notices import notice
from agents.state import Choice, InventoryFinding, Item, Mail, Notice, Reading, Revision, listed_in
from agents.trace import Trace
from config.errors import MailroomError
from config.queries import prepared
from knowledge.catalogue.matching import Mention, mentions
from knowledge.models import Product, Shop
from knowledge.money import format_money

QUANTITY_LIMIT = 1_000_000

EMPTY = gettext_noop("The catalogue is empty. Import your products to have them quoted.")
NONE_NAMED = gettext_noop("The mail seems to be about a product, but Mailroom could not tell which.")
NOT_CARRIED = gettext_noop("Nothing in the catalogue matches “%(phrase)s”. Check that you do not sell it.")
ONLY_SIMILAR = gettext_noop("No product is exactly “%(phrase)s”. The draft offers the nearest.")
SEVERAL = gettext_noop("“%(phrase)s” fits several products. The draft lists them.")
UNSURE = gettext_noop("Check that “%(phrase)s” means %(name)s.")
FOLLOWS = gettext_noop("This builds on our last quote. Check each line against what the customer wrote.")
ACCEPTED = gettext_noop("The customer wants to buy. Check the lines and place the order: Mailroom cannot.")
NO_PRICE = gettext_noop("%(name)s has a price of zero in the catalogue.")
UNKNOWN_STOCK = gettext_noop("The stock of %(name)s is not known.")
STALE = gettext_noop("The price and stock are %(days)s days old. Import the catalogue again.")
RETIRED = gettext_noop("%(name)s is no longer on sale.")
RENAMED = gettext_noop("%(old)s is now called %(new)s.")
REPRICED = gettext_noop("%(name)s: the price was %(old)s, now %(new)s.")
RESTOCKED = gettext_noop("%(name)s: stock was %(old)s, now %(new)s.")


def investigate(mail: Mail, reading: Reading, trace: Trace) -> InventoryFinding:
    finding = InventoryFinding(confident=False, notices=[], items=[], choices=[], not_carried=[])
    if not _any_on_sale():
        finding["notices"].append(notice(EMPTY, needs_person=True))
        return finding
    with trace.step("find products") as step:
        found = _mentions(mail, reading)
        step["result"] = "; ".join(map(_describe, found)) or "none"
    for mention in found:
        options = [_item(product, mention.quantity, mention.phrase) for product in mention.products]
        if not options:
            finding["not_carried"].append(mention.phrase)
        elif len(options) == 1 and mention.fits:
            finding["items"].append(_with_remarks(options[0], mention))
        else:
            choice = Choice(phrase=mention.phrase, quantity=mention.quantity, options=options)
            finding["choices"].append(choice if mention.fits else {**choice, "nearest": True})
    if described := [mention.phrase for mention in found if mention.is_described]:
        finding["described"] = described
    if questions := open_questions.asked_in(reading):
        finding["questions"] = questions
    if any(mention.carried for mention in found):
        finding["follows"] = True
    if reading.get("accepts") and finding["items"] and not finding["choices"]:
        finding["accepted"] = True
    if items := finding["items"]:
        with trace.step("price and stock") as step:
            step["result"] = "; ".join(
                f"{i['sku']}: {i['unit_price']}, stock {_count(i['stock'])}" for i in items
            )
    return _assessed(finding)


@prepared
def _any_on_sale() -> QuerySet[Product, int]:
    return Product.objects.filter(active=True).values_list("pk", flat=True)[:1]


def _with_remarks(item: Item, mention: Mention) -> Item:
    if not mention.sure:
        item["unsure"] = True
    if mention.pieces:
        item["pieces"] = mention.pieces
    return item


def topics_in(reading: Reading) -> list[tuple[str, str]]:
    """Each sentence, and whether it is about something else or about nothing."""
    topics: dict[str | None, str] = {"product": "", None: "chatter"}
    return [
        (sentence["text"], topics.get(sentence["category"], "aside")) for sentence in reading["sentences"]
    ]


def _mentions(mail: Mail, reading: Reading) -> list[Mention]:
    last = follow_ups.last_quoting(mail)
    earlier, counted = follow_ups.on_sale(last), last.get("quantities") if last else None
    unanswered = [turn["text"] for turn in mail["history"] if not turn["ours"] and not turn["answered"]]
    text = "\n\n".join([*unanswered, mail["text"]])
    language, subject = reading["language"], mail["subject"]
    found = mentions(
        text,
        language=language,
        earlier=earlier,
        counted=counted,
        sentences=topics_in(reading),
        subject=subject,
    )
    if quote := follow_ups.open_quote(last, earlier):
        found = follow_ups.updated(quote, found, text, language, accepts=reading.get("accepts", False))
    if found:
        return found
    # A chat model's reading only points at the customer's own words, and a person checks the result.
    for wanted in reading.get("wanted", []):
        if wanted["phrase"].casefold() in text.casefold():
            stated = wanted["quantity"] if str(wanted["quantity"]) in text.split() else None
            hinted = mentions(wanted["phrase"], asked=True)
            found += [
                Mention(m.phrase, m.quantity or stated, m.products, m.fits, False)
                for m in hinted
                if m.products
            ]
    return found


def _describe(mention: Mention) -> str:
    return f"{mention.phrase} → {', '.join(product.sku for product in mention.products) or 'not carried'}"


def _count(stock: int | None) -> str:
    return "?" if stock is None else str(stock)


def _item(product: Product, quantity: int | None, phrase: str) -> Item:
    return Item(
        sku=product.sku,
        name=product.name,
        quantity=quantity,
        unit_price=str(product.price),
        stock=product.stock,
        phrase=phrase,
        product_id=product.pk,
        as_of=product.confirmed_at.isoformat(),
    )


def _assessed(finding: InventoryFinding) -> InventoryFinding:
    """The notices follow from the lines, so they go when a line is corrected."""
    notices = [notice(NOT_CARRIED, phrase=phrase) for phrase in finding["not_carried"]]
    notices += [
        notice(ONLY_SIMILAR if c.get("nearest") else SEVERAL, phrase=c["phrase"]) for c in finding["choices"]
    ]
    for item in finding["items"]:
        if item.get("unsure"):
            notices.append(notice(UNSURE, phrase=item["phrase"], name=item["name"]))
        if item["stock"] is None:
            notices.append(notice(UNKNOWN_STOCK, name=item["name"]))
    if finding.get("accepted"):
        notices.append(notice(ACCEPTED, needs_person=True))
    elif finding.get("follows"):
        notices.append(notice(FOLLOWS))
    listed = listed_in(finding)
    notices += [
        notice(NO_PRICE, needs_person=True, name=i["name"]) for i in listed if not Decimal(i["unit_price"])
    ]
    if listed:
        notices += open_questions.notices_of(open_questions.left_by(finding))
        age = timezone.now() - min(datetime.fromisoformat(item["as_of"]) for item in listed)
        if age > timedelta(days=settings.MAILROOM_CATALOGUE_STALE_DAYS):
            notices.append(notice(STALE, days=age.days))
    elif not finding["not_carried"]:
        notices.append(notice(NONE_NAMED))
    return {**finding, "notices": notices, "confident": not notices}


def refresh(finding: InventoryFinding, trace: Trace) -> tuple[InventoryFinding, list[Notice]]:
    """The current figures, and whichever changes make the drafted text untrue."""
    if not (listed := listed_in(finding)):
        return finding, []
    with trace.step("price and stock") as step:
        products = Product.objects.filter(active=True).in_bulk([item["product_id"] for item in listed])
        changes = [change for item in listed for change in _changes(item, products.get(item["product_id"]))]
        step["result"] = f"{len(changes)} changed" if changes else "unchanged"

    def current(items: list[Item]) -> list[Item]:
        kept = [item for item in items if item["product_id"] in products]
        return [{**old, **_item(products[old["product_id"]], old["quantity"], old["phrase"])} for old in kept]

    fresh = deepcopy(finding)
    fresh["items"] = current(finding["items"])
    fresh["not_carried"] += [item["name"] for item in finding["items"] if item["product_id"] not in products]
    for choice in fresh["choices"]:
        choice["options"] = current(choice["options"])
    fresh["not_carried"] += [choice["phrase"] for choice in fresh["choices"] if not choice["options"]]
    fresh["choices"] = [choice for choice in fresh["choices"] if choice["options"]]
    return _assessed(fresh), changes


def _changes(item: Item, product: Product | None) -> list[Notice]:
    name = item["name"]
    if product is None:
        return [notice(RETIRED, name=name)]
    changes = []
    if product.name != name:
        changes.append(notice(RENAMED, old=name, new=product.name))
    if product.price != Decimal(item["unit_price"]):
        shop = Shop.current()
        old, new = (
            format_money(p, shop.currency, shop.language) for p in (item["unit_price"], product.price)
        )
        changes.append(notice(REPRICED, name=name, old=old, new=new))
    if _promised(item["stock"], item["quantity"]) != _promised(product.stock, item["quantity"]):
        changes.append(notice(RESTOCKED, name=name, old=_count(item["stock"]), new=_count(product.stock)))
    return changes


def _promised(stock: int | None, quantity: int | None) -> int | None:
    """All that a quote says about stock. It never tells how much more there is than was asked for."""
    return None if stock is None else min(stock, quantity or 1)


def revise(finding: InventoryFinding, revision: Revision, trace: Trace) -> InventoryFinding:
    """Apply an approver's correction of one line, or their pick among the options."""
    if "line" not in revision and "choice" not in revision:
        return finding
    revised = deepcopy(finding)
    if not 0 <= revision.get("quantity", 0) <= QUANTITY_LIMIT:
        raise MailroomError(_("A quantity is between 0 and %(limit)s.") % {"limit": QUANTITY_LIMIT})
    with trace.step("change the quote") as step:
        line, sku, quantity, phrase = _take_out(revised, revision)
        sku, quantity = revision.get("sku") or sku, revision.get("quantity", quantity)
        if quantity != 0:
            if (product := Product.objects.filter(sku=sku, active=True).first()) is None:
                raise MailroomError(_("No product on sale has the SKU “%(sku)s”.") % {"sku": sku})
            _put_in(revised["items"], line, _item(product, quantity, phrase))
        step["result"] = f"{sku}: {'removed' if quantity == 0 else quantity or 1}"
    return _assessed(revised)


def _take_out(finding: InventoryFinding, revision: Revision) -> tuple[int, str, int | None, str]:
    """Remove what is being replaced. Gives its place, SKU, quantity and the customer's words."""
    items, choices, line = finding["items"], finding["choices"], revision.get("line", -1)
    if 0 <= revision.get("choice", -1) < len(choices):
        choice = choices.pop(revision["choice"])
        return len(items), "", choice["quantity"], choice["phrase"]
    if 0 <= line < len(items):
        item = items.pop(line)
        return line, item["sku"], item["quantity"], item["phrase"]
    if line != len(items):
        raise MailroomError(_("That line is no longer in the quote."))
    # A product added beside the one thing that was not found is that thing.
    return line, "", None, finding["not_carried"].pop() if len(finding["not_carried"]) == 1 else ""


def _put_in(items: list[Item], line: int, new: Item) -> None:
    if same := next((item for item in items if item["sku"] == new["sku"]), None):
        same["quantity"] = (same["quantity"] or 1) + (new["quantity"] or 1)
    else:
        items.insert(line, new)
