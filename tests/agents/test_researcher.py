import pytest

from agents import researcher
from agents.classifier.questions import questions_in
from agents.classifier.sentences import split
from agents.gaps import gaps_in
from agents.lessons import learn_from_approval
from agents.notices import display
from agents.questions import questions_of
from agents.replies.answers import compose
from agents.trace import Trace
from config.errors import MailroomError
from knowledge import encoder
from knowledge.documents import index, store
from knowledge.documents.answers import save_answer
from knowledge.models import Document, SavedAnswer, Translation, UnansweredQuestion
from knowledge.wording import Phrases
from tests.documents import DELIVERY, RETURNS, indexed

REFUND = "When will I get my refund?"
ESTORNO = "Em quanto tempo recebo o estorno?"
EXCERPT = "Refunds reach your card within 14 days. After that, write to us."
TRANSLATED = "O estorno chega ao seu cartão em até 14 dias. Depois disso, escreva para nós."


@pytest.fixture
def policies(db):
    indexed(delivery=DELIVERY, returns=RETURNS)


def read(*questions, language="en", message_id=1):
    mail = {"id": message_id, "subject": "", "text": " ".join(questions)}
    sentences = [{"text": text, "category": "policy"} for text in questions]
    return mail, {"language": language, "questions": list(questions), "sentences": sentences}


def ask(*questions, **options):
    return researcher.investigate(*read(*questions, **options), Trace("researcher"))


def section(finding, language="en"):
    return compose(finding, Phrases(language))


def needs_person(finding):
    return any(remark["needs_person"] for remark in section(finding)["notices"])


def approve(finding, wording):
    drafted = f"Olá, Marta,\n\n{section(finding, 'pt')['text']}\n\nAtenciosamente,\nPadaria"
    approved = drafted.replace(EXCERPT, wording).replace("\n", "\r\n")
    learn_from_approval(
        findings={"researcher": finding}, language="pt", drafted=drafted, approved=approved, message_id=1
    )


def test_each_question_is_answered_in_turn_and_nothing_is_said_twice(policies):
    finding = ask(REFUND, "How much is delivery to Cornwall?", "How long do refunds take?")
    reply = section(finding)
    assert reply["text"] == f"{EXCERPT}\n\nCornwall – time: 2 days; charge: £5."
    assert [fact["label"] for fact in reply["facts"]] == ["returns.md › Refunds", "delivery.md › Charges"]
    assert not reply["notices"]


def test_background_and_short_tails_are_not_questions_of_their_own():
    mail, reading = read("I am paying for it by card today.", "Can I collect my order?", "Is it free?")
    [question] = questions_of(mail, reading)
    assert question.text == "Can I collect my order? Is it free?"
    assert question.context == ("I am paying for it by card today.",)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "¿Cuántos días tengo para devolverlo y cuánto tardan en reembolsar el dinero?"),
        ("pt", "Vocês entregam em Recife e qual é o prazo de troca?"),
        ("es", "¿Qué horario tenéis los sábados? ¿Hay dónde aparcar?"),
        ("en", "Does it come with a warranty, and how long would it take to get to Coimbra?"),
        ("en", "Do you deliver on Saturdays? Any student discount?"),
    ],
)
def test_two_questions_on_different_subjects_are_both_asked(language, text):
    mail, reading = read(*split(text), language=language)
    reading["questions"] = questions_in(reading["sentences"], "", language)
    assert [question.text for question in questions_of(mail, reading)] == split(text)
    assert len(split(text)) == 2


def test_staff_are_told_when_the_charges_go_by_region_and_lack_the_customers(db):
    indexed(envios="# Envíos\n\nEl envío a la península cuesta 7,90 €. No enviamos a Canarias.")
    remarks = {
        town: list(map(display, ask(f"¿Cuánto cuesta el envío a {town}?", language="es")["notices"]))
        for town in ("Mallorca", "Ourense", "Tenerife")
    }
    unlisted = "envios.md does not name the region of Mallorca. Check what applies there."
    assert remarks == {"Mallorca": [unlisted], "Ourense": [], "Tenerife": []}


def test_a_greeting_is_no_question_and_the_sentences_on_both_sides_are_context():
    before, after = "I need a cake for Friday.", "We live in Cornwall, by the way."
    mail, reading = read("Hello, how are you?", before, "What does delivery cost?", after)
    [question] = questions_of(mail, reading)
    assert (question.text, question.context) == ("What does delivery cost?", (before, after))


def test_a_follow_up_that_names_no_subject_joins_its_question_and_an_afterthought_is_none():
    first, more = "Can a receipt be turned into an invoice?", "How long do I have for that?"
    assert [question.text for question in questions_of(*read(first, more))] == [f"{first} {more}"]
    assert [
        question.text for question in questions_of(*read(first, "Just wondering, as I shop around."))
    ] == [first]
    assert len(questions_of(*read(first, "Do you also sharpen scissors?"))) == 2


def test_the_question_is_found_when_only_its_scene_was_picked_out():
    scene, asked = "I have a bad back.", "Would your driver bring it indoors?"
    mail, reading = read(scene)
    reading["sentences"].append({"text": asked, "category": "product"})
    [question] = questions_of(mail, reading)
    assert (question.text, question.context) == (asked, (scene,))


def test_a_second_question_that_the_documents_do_not_answer_is_a_gap_of_its_own(policies):
    finding = ask("How much is delivery to Cornwall?", "Do you also sharpen scissors?")
    assert [bool(answer["passage"]) for answer in finding["answers"]] == [True, False]


def test_what_the_documents_do_not_say_is_a_gap_and_is_recorded_once(policies):
    ask("Do you offer gift wrapping?")
    finding = ask("Do you offer gift wrapping?")
    assert gaps_in(section(finding)["text"]) == ["Answer question 1 here"]
    assert needs_person(finding)
    assert not finding["confident"]
    assert UnansweredQuestion.objects.get().message_id == 1


def test_a_shop_with_no_documents_gets_a_gap(db):
    assert gaps_in(section(ask(REFUND))["text"])


def test_a_saved_answer_serves_the_next_customer_but_not_its_own_mail(policies):
    answer = "Yes: all our sponges can be made without eggs.\nJust say so when you order."
    reworded = "My son can't eat egg. Is there an egg-free cake?"
    assert ask(reworded, message_id=2)["answers"][0]["passage"] is None
    save_answer(question="Do you make cakes without eggs?", answer=answer, language="en", message_id=1)
    index.update()
    assert section(ask(reworded, message_id=2))["text"] == answer
    assert ask(reworded, message_id=1)["answers"][0]["passage"] is None
    assert section(ask(REFUND, message_id=2))["text"] == EXCERPT

    finding = ask(reworded, message_id=2)
    SavedAnswer.objects.update(answer="No longer.")
    assert researcher.refresh(finding, Trace("researcher"))[0]["answers"][0]["excerpt"] == "No longer."


def test_the_approvers_translation_is_kept_until_the_source_changes(policies):
    first = ask(ESTORNO, language="pt")
    assert section(first)["text"] == EXCERPT
    assert needs_person(first)
    approve(first, TRANSLATED)

    second = ask("Quando cai o reembolso no cartão?", language="pt", message_id=2)
    assert section(second)["text"] == TRANSLATED
    assert not needs_person(second)
    assert needs_person(ask(ESTORNO, language="pt", message_id=1))

    indexed(returns=RETURNS.replace("14", "21"))
    assert needs_person(ask(ESTORNO, language="pt", message_id=3))


def test_wording_that_is_not_plainly_a_translation_is_not_kept(policies):
    finding = ask(ESTORNO, language="pt")
    for wording in [
        EXCERPT,
        TRANSLATED.replace("14", "10"),
        f"Marta, o{TRANSLATED[1:]}",
        f"No seu caso o{TRANSLATED[1:]}",
        f"{TRANSLATED} Já avisei o banco.",
        TRANSLATED.replace("O estorno", "O estorno do pedido 5521"),
        "El reembolso llega a su tarjeta en 14 días. Después, escríbanos.",
        "São 14 dias.",
    ]:
        approve(finding, wording)
        assert not Translation.objects.exists(), wording


def test_refresh_notices_changes_from_postgres_alone(policies, monkeypatch):
    finding = ask(REFUND)
    monkeypatch.delattr(encoder, "encode")
    monkeypatch.delattr(store, "opened")
    returns = Document.objects.filter(name="returns.md")

    def refreshed():
        fresh, changes = researcher.refresh(finding, Trace("researcher"))
        return section(fresh)["text"], [display(change) for change in changes]

    returns.update(text=f"{RETURNS}\n## Parking\n\nThere is none.")
    assert refreshed() == (EXCERPT, [])
    changed = ["The passage “Refunds” of returns.md has changed."]
    returns.update(text=RETURNS.replace("14", "21"))
    assert refreshed() == (EXCERPT.replace("14", "21"), changed)
    returns.update(text=f"{RETURNS}Sale goods get no refund.")
    assert refreshed() == (f"{EXCERPT} Sale goods get no refund.", changed)
    returns.delete()
    text, changes = refreshed()
    assert gaps_in(text)
    assert "no longer there" in changes[0]


def test_the_approver_picks_another_passage_or_none(policies):
    finding, trace = ask(REFUND), Trace("researcher")
    other = finding["answers"][0]["related"][0]
    revised = researcher.revise(finding, {"answer": 0, "related": 0}, trace)
    assert section(revised)["text"] == other["excerpt"]
    assert section(researcher.revise(revised, {"answer": 0, "related": 0}, trace))["text"] == EXCERPT
    assert gaps_in(section(researcher.revise(finding, {"answer": 0, "related": -1}, trace))["text"])
    with pytest.raises(MailroomError):
        researcher.revise(finding, {"answer": 3, "related": 0}, trace)
