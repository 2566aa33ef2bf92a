"""The steps of setting up, and which of them are done."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from agents import chat
from knowledge.models import Document, Product, Shop
from triage.models import Mailbox


@dataclass(frozen=True)
class Step:
    title: str
    why: str
    done: bool
    url: str = ""
    command: str = ""


def steps() -> list[Step]:
    return [
        Step(
            _("Describe your shop"),
            _("Its name signs the replies; its currency and time zone set prices and meetings."),
            Shop.objects.exists(),
            reverse("admin:knowledge_shop_changelist"),
        ),
        Step(
            _("Import your catalogue"),
            _("Upload the spreadsheet that you already have. Quotes take prices and stock from it."),
            Product.objects.exists(),
            reverse("admin:knowledge_product_import"),
        ),
        Step(
            _("Add your documents"),
            _("Delivery, returns, warranty, opening hours: replies say only what these say."),
            Document.objects.exists(),
            reverse("admin:knowledge_document_changelist"),
        ),
        Step(
            _("Connect your mailbox"),
            _("Until then, approved replies are saved as files in the outbox folder instead of being sent."),
            Mailbox.objects.exists(),
            reverse("admin:triage_mailbox_changelist"),
        ),
        Step(
            _("Add a chat model (optional)"),
            _("Mailroom works without one. A local model words replies more freely and translates passages."),
            chat.enabled("drafter"),
            command="mailroom use_model qwen3.5:9b",
        ),
    ]
