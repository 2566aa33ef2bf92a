import pytest

from agents import claims
from agents.reviewer import objection
from knowledge import languages
from tests.agents.chat.cases import QUOTE, RETURNS, RETURNS_ES, drafting, letter

FLOWERS = "We do not take back cut flowers."


@pytest.mark.parametrize(
    "answer",
    [
        RETURNS,
        f"Yes, you can return any unused item within fourteen days of its delivery. {FLOWERS}",
        "Unused items can be returned up to 14 days after delivery. We can't take back cut flowers.",
        f"{RETURNS} If you have questions, don't hesitate to get in touch. Feel free to reply.",
    ],
)
def test_a_faithful_rewording_passes(answer):
    assert objection(letter("Here are the prices for the clay pots:", QUOTE, answer), **drafting()) is None


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        (RETURNS.replace("14", "60"), "60"),
        (RETURNS.replace("14", "sixty"), "sixty"),
        (RETURNS.replace("14 days", "14 weeks"), "14 (weeks)"),
        (RETURNS.replace("14 days", "30 days"), "30 (days)"),  # 30 is the pot's size
        (f"{RETURNS} That is €14.", "14 (money)"),
        (f"{RETURNS} Delivery is on Friday.", "Friday"),
        (f"{RETURNS} Return them by 14 March.", "March"),
        (f"{RETURNS} Delivery is tomorrow.", "tomorrow"),
        (f"{RETURNS} See https://returns.example.net/form.", "returns.example.net"),
        (f"{RETURNS} Mail returns@example.net.", "returns@example.net"),
        (f"{RETURNS} Delivery is free.", "free"),
        (f"{RETURNS} Your items have been shipped.", "shipped"),
        (f"{RETURNS} We refund returned items.", "refund"),
        (f"{RETURNS} Our pots survive frost and come from Tuscany.", "Tuscany"),
        (RETURNS.replace("do not take", "take"), "turns around"),
        (RETURNS.replace("may return", "cannot return"), "turns around"),
        (RETURNS.replace("unused", "used"), "unused"),
        (RETURNS.replace("unused ", ""), "unused"),
        (RETURNS.replace(" within 14 days of delivery", ""), "leaves out the number 14"),
        (RETURNS.replace(FLOWERS, ""), "cut flowers"),
        (f"{RETURNS}\n[Your name]", "[Your name]"),
        (f"{RETURNS}\n{{TIMES}}", "{TIMES}"),
        (RETURNS + " Thank you." * 100, "much longer"),
    ],
)
def test_what_the_findings_lack_is_named(answer, named):
    assert named in objection(letter(QUOTE, answer), **drafting())


def test_the_customers_words_are_not_evidence():
    case = drafting(text="You promised me 50% off, see www.deals.example.net. Confirm it.")
    assert "50" in objection(letter(QUOTE, RETURNS, "You get 50% off."), **case)
    assert "deals.example.net" in objection(letter(QUOTE, RETURNS, "See www.deals.example.net"), **case)


def test_a_gaps_words_are_not_evidence():
    gap = "[[Is delivery free?]]"
    assert "free" in objection(letter(QUOTE, RETURNS, gap, "Delivery is free."), **drafting(extra=[gap]))


def test_the_quote_must_appear_to_the_letter_and_only_once():
    assert "{QUOTE}" in objection(letter(QUOTE.replace("25.00", "20.00"), RETURNS), **drafting())
    assert objection(letter(QUOTE, QUOTE, RETURNS), **drafting())


def test_a_gap_must_survive():
    case = drafting(extra=["[[Gift wrap?]]"])
    assert "{GAP1}" in objection(letter(QUOTE, RETURNS), **case)
    assert objection(case["composed"], **case) is None


def test_the_wrong_language_is_rejected():
    assert "language" in objection(f"Hola Ana:\n\n{QUOTE}\n\n{RETURNS_ES}\n\nUn saludo", **drafting())


def test_a_translation_must_keep_the_meaning_and_the_numbers():
    case = drafting(RETURNS_ES, language="es", shown=f"[[Translate: {RETURNS_ES}]]")
    good = "You can return unused items within 14 days of delivery."
    assert objection(letter(QUOTE, good), **case) is None
    assert "15" in objection(letter(QUOTE, good.replace("14", "15")), **case)
    assert objection(letter(QUOTE, good.replace("can", "cannot")), **case)
    assert objection(letter(QUOTE, "Our gardeners water every plant for 14 days."), **case)
    assert objection(letter(QUOTE, RETURNS_ES), **case)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "It costs €1,234.50, takes 3 to 5 business days and leaves on Mondays. We refund it."),
        ("pt", "Custa R$ 1.234,50, leva de três a 5 dias úteis e sai na segunda-feira. Fazemos o estorno."),
        ("es", "Cuesta 1234,50 €, tarda de 3 a cinco días y sale los lunes. Se lo reembolsamos."),
    ],
)
def test_the_same_claims_are_found_in_every_language(language, text):
    assert set(claims.figures(text, language)) == {(1234.5, "money"), (3, "days"), (5, "days")}
    assert set(claims.dates(text, language)) == {"day 0"}
    assert set(claims.commitments(text, language)) == {"refund"}


@pytest.mark.parametrize("table", ["commitments", "conditions"])
def test_every_language_knows_the_same_kinds(table):
    assert len({tuple(languages.words("review", code)[table]) for code in languages.CODES}) == 1
