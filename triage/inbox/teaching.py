"""Keeps what an approver put right, so that the next draft needs no correction."""

from django.utils.translation import gettext as _

from agents.gaps import gaps_in
from agents.state import Item
from config.errors import MailroomError
from knowledge.catalogue.aliases import learn_alias
from knowledge.documents.answers import save_answer
from knowledge.models import LearntAlias
from triage.models import Approval, Draft


def corrected_items(draft: Draft) -> list[Item]:
    """Lines for which a person chose the product, and whose words are not yet a name for it."""
    items = _items(draft)
    if draft.version == 1 or not items:
        return []
    known = {(item["phrase"], item["sku"]) for item in _items(draft.approval.drafts.earliest("version"))}
    learnt = LearntAlias.objects.filter(product__in=[item["product_id"] for item in items])
    known |= set(learnt.values_list("phrase", "product__sku"))
    return [item for item in items if item["phrase"] and (item["phrase"], item["sku"]) not in known]


def keep_alias(approval: Approval, sku: str) -> Item:
    item = next((item for item in corrected_items(approval.current_draft()) if item["sku"] == sku), None)
    if item is None:
        raise MailroomError(_("That product is not one that was corrected in this draft."))
    learn_alias(sku, item["phrase"], approval.run.message_id)
    return item


def keep_answer(approval: Approval, *, question: str, answer: str) -> None:
    if gaps_in(answer):
        raise MailroomError(_("Write the answer in place of the gap before you save it."))
    run = approval.run
    save_answer(question=question, answer=answer, language=run.reading["language"], message_id=run.message_id)


def _items(draft: Draft) -> list[Item]:
    return list(draft.findings.get("inventory", {}).get("items", []))
