import pytest

from config.errors import MailroomError
from knowledge import languages
from knowledge.documents.search import read_document, search
from knowledge.documents.terms import terms_in
from knowledge.models import Document
from tests.documents import DELIVERY, RETURNS, indexed

pytestmark = pytest.mark.django_db


def test_a_question_in_any_language_gets_the_part_that_answers():
    indexed(delivery=DELIVERY, returns=RETURNS)
    refund = "Refunds reach your card within 14 days. After that, write to us."
    cornwall = "Cornwall – time: 2 days; charge: £5."
    expected = {
        "How much is delivery to Cornwall?": cornwall,
        "How much is delivery?": f"- Scotland – time: 4 days; charge: £9.\n- {cornwall}",
        "Em quanto tempo recebo o estorno?": refund,
        "¿Cuándo me llega el reembolso?": refund,
    }
    best = {question: search(question)[0] for question in expected}
    assert {question: hit.excerpt for question, hit in best.items()} == expected
    assert all(hit.answers and hit.text in DELIVERY + RETURNS for hit in best.values())


def test_it_does_not_answer_what_the_documents_never_mention():
    indexed(delivery=DELIVERY, returns=RETURNS)
    for question in [
        "Can I pay for my order in bitcoin?",
        "Vocês embrulham para presente?",
        "Who founded it?",
        "",
        "\0'%",
    ]:
        assert not any(hit.answers for hit in search(question)), question


def test_a_country_finds_the_rule_for_its_region():
    indexed(envios="# Envíos\n\n- A Europa, 20 €.\n- A Sudamérica, 45 €.\n- Recogida en tienda, gratis.")
    assert search("How much is shipping to Chile?")[0].excerpt == "A Sudamérica, 45 €."


def test_words_that_only_look_alike_across_languages_do_not_meet():
    assert terms_in("parcelar", "pt").isdisjoint(terms_in("parcel", "en"))
    assert terms_in("devolucoes", "pt") == terms_in("devolução", "pt")


def test_every_language_has_the_same_glossary_keys():
    keys = [
        {(name, key) for name, section in languages.words("policies", code).items() for key in section}
        for code in languages.CODES
    ]
    assert all(entry == keys[0] for entry in keys)


def test_only_the_shops_own_documents_can_be_read(tmp_path):
    Document.objects.create(name="loja/trocas-e-devolucoes.md", text="Sete dias.")
    assert read_document("Trocas e devoluções") == "Sete dias."
    (outside := tmp_path / "notes.md").write_text("Private.")
    with pytest.raises(MailroomError, match="No document"):
        read_document(str(outside))
