"""A mail, its reading and its findings, as the chat model and the reviewer receive them."""

from agents.notices import notice

QUOTE = "2 × Clay pot 30 cm: €12.50 each, €25.00\nTotal: €25.00"
RETURNS = "You may return unused items within 14 days of delivery. We do not take back cut flowers."
RETURNS_ES = "Puede devolver los artículos sin usar en un plazo de 14 días desde la entrega."


def mail(text="How much are 2 clay pots? Can I send them back?", **changes):
    return {
        "id": 1,
        "correspondent": "ana@example.org",
        "sender_name": "Ana Souza",
        "subject": "Pots",
        "text": text,
        "date": "2027-03-01T09:00:00+00:00",
        "machine": None,
        "attachments": [],
        "calendar": "",
        "history": [],
    } | changes


def reading(**changes):
    return {
        "language": "en",
        "categories": ["product", "policy"],
        "action": "respond",
        "urgent": False,
        "confident": True,
        "reason": notice("Because."),
        "sentences": [],
        "questions": [],
        "order_number": None,
        "assignee": None,
        "reader": "built-in",
    } | changes


def letter(*paragraphs):
    return "\n\n".join(
        ["Hello Ana,", "Thank you for your message.", *paragraphs, "Kind regards,\nCasa Aurora"]
    )


def drafting(excerpt=RETURNS, *, language="en", shown=None, extra=(), **mail_changes):
    """The arguments that the writer and the reviewer share."""
    passage = {"file": "returns.md", "heading": "Returns", "text": excerpt, "language": language, "url": ""}
    answer = {
        "question": "Can I send them back?",
        "passage": passage,
        "excerpt": excerpt,
        "needs_translation": language != "en",
        "related": [],
    }
    sure = {"confident": True, "notices": []}
    return {
        "mail": mail(**mail_changes),
        "reading": reading(),
        "findings": {
            "researcher": sure | {"answers": [answer]},
            "inventory": sure | {"items": [{"name": "Clay pot 30 cm"}], "choices": [], "not_carried": []},
        },
        "sections": {
            "inventory": {"text": QUOTE, "facts": [], "notices": []},
            "researcher": {"text": shown or excerpt, "facts": [], "notices": []},
        },
        "composed": letter(QUOTE, shown or excerpt, *extra),
    }
