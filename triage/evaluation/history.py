"""Turns what people decided in this inbox into labels."""

from django.db.models import Q

from agents.categories import action_for
from agents.state import Findings
from knowledge.models import Product
from triage.evaluation.labels import Expected
from triage.evaluation.scoring import Listed
from triage.models import Approval, Draft, Message

DEFAULT_LIMIT = 200
FACT_CHARACTERS = 80


def decided_mails(limit: int | None) -> list[tuple[Message, Expected]]:
    """The latest mails whose draft a person approved, or whose category a person corrected."""
    by_people = Approval.objects.filter(state=Approval.State.APPROVED, automatic=False)
    decided = Message.objects.filter(
        Q(pk__in=by_people.values("run__message")) | ~Q(corrected_categories=[]), conversation__isnull=False
    )
    latest = decided.defer("full_text", "html", "search").order_by("-pk")[: limit or DEFAULT_LIMIT]
    return [
        (message, _labels(message, by_people.filter(run__message=message).order_by("pk").last()))
        for message in latest
    ]


def catalogue() -> dict[str, Listed]:
    return {
        sku: Listed(price, stock)
        for sku, price, stock in Product.objects.values_list("sku", "price", "stock")
    }


def _labels(message: Message, approval: Approval | None) -> Expected:
    reading = approval.run.reading if approval else {}
    categories = message.corrected_categories or reading["categories"]
    labels = {"categories": categories, "action": action_for(categories)}
    # A correction made after the reply went out disowns that reply's findings.
    if approval is None or set(categories) != set(reading["categories"]):
        return Expected.model_validate(labels | {"only_categories": True})
    labels |= {"language": reading["language"], "urgent": reading["urgent"]}
    return Expected.model_validate(labels | _approved_findings(approval.current_draft()))


def _approved_findings(draft: Draft) -> dict[str, object]:
    findings: Findings = draft.findings
    labels: dict[str, object] = {}
    if quoted := findings.get("inventory"):
        labels["items"] = [{"sku": item["sku"], "quantity": item["quantity"]} for item in quoted["items"]]
        labels["ambiguous"] = bool(quoted["choices"])
    if meeting := findings.get("scheduler"):
        labels["meeting"] = {"start": meeting["requested_start"]}
    answers = findings["researcher"]["answers"] if "researcher" in findings else []
    first = next((answer for answer in answers if answer["passage"]), None)
    # A passage whose words the approver took out was not the answer.
    if first and first["passage"] and (first["needs_translation"] or first["excerpt"] in draft.text):
        labels["policy"] = {"fact": first["passage"]["text"][:FACT_CHARACTERS]}
    return labels
