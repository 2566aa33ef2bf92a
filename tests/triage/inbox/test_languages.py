"""What workers store in English reaches each person in their own language."""

import pytest
from django.utils import translation

from triage import outbox
from triage.models import Mailbox, Outgoing
from triage.templatetags.steps import step_result

PORTUGUESE = {"Accept-Language": "pt-BR"}


def test_a_refused_reply_and_the_banner_give_their_causes_in_the_readers_language(desk, receive):
    conversation = receive().conversation
    reply = outbox.queue(conversation, to="ana@example.org", subject="Re: Hello", body="Hello")
    refusal = "smtp.example.com refused the address ana@example.org: 550 No such user"
    Outgoing.objects.update(state=Outgoing.State.FAILED, error=refusal)
    Mailbox.objects.create(
        address="vendas@example.com",
        imap_host="imap.example.com",
        fetch_error="imap.example.com refused the connection on port 993. Check the port.",
    )

    for address in (f"/inbox/{conversation.pk}/", f"/admin/triage/outgoing/{reply.pk}/change/"):
        page = desk.get(address, headers=PORTUGUESE).text
        assert "recusou o endereço ana@example.org: 550 No such user" in page
        assert "imap.example.com recusou a conexão" in page


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            "WEB-1: 120.00, stock 12; KEY-1: 9.50, stock ?",
            "WEB-1: 120.00, estoque 12; KEY-1: 9.50, estoque ?",
        ),
        ("stock pot → not carried", "stock pot → fora do catálogo"),
        ("3 free from 2027-03-09 to 2027-03-12", "3 livres de 2027-03-09 a 2027-03-12"),
        ("book 2027-03-09 15:00: proposed", "marcar a reunião 2027-03-09 15:00: reservado até a aprovação"),
    ],
)
def test_a_steps_result_is_translated_around_the_shops_own_words(stored, shown):
    with translation.override("pt-br"):
        assert step_result({"result": stored, "failed": False}) == shown
