"""The quote in a reply: a line for each product, which reads the same in any font."""

from collections.abc import Collection
from datetime import datetime
from decimal import Decimal

from babel.lists import format_list
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from agents import open_questions
from agents.gaps import gap
from agents.state import Choice, Fact, InventoryFinding, Item, Section
from knowledge.languages import locale
from knowledge.models import Shop
from knowledge.money import format_count, format_money
from knowledge.wording import Phrases

OPTIONS_SHOWN = 6


def compose(
    finding: InventoryFinding, phrases: Phrases, *, answered: bool = False, documented: Collection[str] = ()
) -> Section:
    """`answered`: the documents answer the mail, so one that names no product need not be asked for it.

    `documented` is what they speak of and the catalogue lacks, such as gift cards.
    """
    writer = _Writer(phrases, Shop.current())
    items, choices = finding["items"], finding["choices"]
    listed = [*items, *(option for choice in choices for option in choice["options"][:OPTIONS_SHOWN])]
    missing = [words for words in finding["not_carried"] if words not in documented]
    described = finding.get("described", [])
    paragraphs = [
        *writer.quote(items, is_whole=not choices, is_accepted=finding.get("accepted", False)),
        *(writer.options(choice, is_described=choice["phrase"] in described) for choice in choices),
    ]
    if named := [phrases("quote.quoted", words=words) for words in missing if words not in described]:
        paragraphs.append(
            phrases("quote.not_carried", words=format_list(named, "or", locale=locale(phrases.language)))
        )
    if len(named) < len(missing):
        paragraphs.append(phrases("quote.not_recognised"))
    if any(question["sure"] for question in open_questions.left_by(finding)):
        paragraphs.append(gap(phrases("letter.missing_detail")))
    if finding.get("accepted"):
        paragraphs.append(gap(phrases("letter.missing_next_step")))
    elif listed:
        paragraphs.append(phrases("quote.footer"))
    elif any(remark["needs_person"] for remark in finding["notices"]):
        paragraphs.append(gap(phrases("letter.missing_inventory")))
    elif not (missing or answered):
        paragraphs.append(phrases("quote.which"))
    text = "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph.strip())
    return Section(text=text, facts=[writer.fact(item) for item in listed], notices=[])


class _Writer:
    def __init__(self, phrases: Phrases, shop: Shop) -> None:
        self.phrases, self.shop = phrases, shop

    def money(self, amount: Decimal | str) -> str:
        return format_money(amount, self.shop.currency, self.phrases.language)

    def count(self, count: int) -> str:
        return format_count(count, self.shop.currency, self.phrases.language)

    def quote(self, items: list[Item], *, is_whole: bool, is_accepted: bool) -> list[str]:
        if not items:
            return []
        say = self.phrases
        if (
            len(items) == 1
            and (items[0]["quantity"] or 1) == 1
            and "pieces" not in items[0]
            and not is_accepted
        ):
            [item] = items
            key = {None: "single_unknown", 0: "single_sold_out"}.get(item["stock"], "single")
            return [say(f"quote.{key}", name=item["name"], price=self.money(item["unit_price"]))]
        counted = any(item["quantity"] for item in items)
        all_there = all((item["stock"] or 0) >= (item["quantity"] or 1) for item in items)
        paragraphs = [
            say(
                "quote.intro_accepted" if is_accepted else "quote.intro" if counted else "quote.intro_prices"
            ),
            "\n".join(map(self.line, items)),
        ]
        available = [item for item in items if item["stock"] != 0]
        if counted and len(items) > 1 and available:
            total = sum(Decimal(item["unit_price"]) * (item["quantity"] or 1) for item in available)
            key = "total_available" if len(available) < len(items) else "total" if is_whole else "subtotal"
            paragraphs.append(say(f"quote.{key}", total=self.money(Decimal(total))))
        paragraphs += [
            say("quote.in_packs", name=item["name"], pieces=self.count(item["pieces"]))
            for item in items
            if "pieces" in item
        ]
        if all_there:
            paragraphs.append(say("quote.all_in_stock" if len(items) > 1 else "quote.in_stock"))
        return paragraphs

    def line(self, item: Item) -> str:
        price, quantity, stock = Decimal(item["unit_price"]), item["quantity"], item["stock"]
        values = {"name": item["name"], "price": self.money(price)}
        if not quantity:
            line = self.phrases("quote.line_price", **values)
        else:
            values |= {"quantity": self.count(quantity), "total": self.money(price * quantity)}
            line = self.phrases("quote.line" if quantity > 1 and stock != 0 else "quote.line_one", **values)
        return f"{line} {self.shortage(item)}".rstrip()

    def shortage(self, item: Item) -> str:
        stock = item["stock"]
        if stock is None:
            return self.phrases("quote.stock_unknown")
        if stock == 0:
            return self.phrases("quote.sold_out")
        return self.phrases("quote.short", stock=self.count(stock)) if stock < (item["quantity"] or 1) else ""

    def options(self, choice: Choice, *, is_described: bool) -> str:
        say, options = self.phrases, choice["options"]
        prices = [
            (say("quote.line_price", name=item["name"], price=self.money(item["unit_price"])), item)
            for item in options[:OPTIONS_SHOWN]
        ]
        if choice.get("nearest"):  # the quantity was of something else
            prices = [(price, {**item, "quantity": None}) for price, item in prices]
        lines = [f"{price} {self.shortage(item)}".rstrip() for price, item in prices]
        if is_described:
            intro = say("quote.as_described")
        else:
            words = say("quote.quoted", words=choice["phrase"])
            intro = say("quote.nearest" if choice.get("nearest") else "quote.options", words=words)
        question = "more" if len(options) > OPTIONS_SHOWN else "pick" if len(options) > 1 else "would_it_do"
        return "\n\n".join([intro, "\n".join(lines), say(f"quote.{question}")])

    def fact(self, item: Item) -> Fact:
        as_of = datetime.fromisoformat(item["as_of"]).astimezone(self.shop.zone)
        stock = "?" if item["stock"] is None else self.count(item["stock"])
        values = {"sku": item["sku"], "price": self.money(item["unit_price"]), "stock": stock}
        values["date"] = f"{as_of:%Y-%m-%d %H:%M}"
        with translation.override(self.shop.language):
            detail = _("%(sku)s: %(price)s, stock %(stock)s, as of %(date)s") % values
        return Fact(
            kind="product",
            label=item["name"],
            detail=detail,
            url=reverse("admin:knowledge_product_change", args=[item["product_id"]]),
        )
