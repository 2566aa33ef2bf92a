import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.ask import arithmetic, parts
from config.errors import MailroomError


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Quanto é 2 + 2 e depois resuma o garantia.md", ["Quanto é 2 + 2", "resuma o garantia.md"]),
        ("What is 3*4? Then summarise terms.txt.", ["What is 3*4?", "Then summarise terms.txt."]),
        ("¿Cuánto cuesta el timbre y cuántos quedan?", ["¿Cuánto cuesta el timbre", "cuántos quedan?"]),
        (
            "What are the price and stock of mugs and plates?",
            ["What are the price and stock of mugs and plates?"],
        ),
        ("A mug came broken. What do we do? Thanks.", ["A mug came broken. What do we do? Thanks."]),
        ("1. What is 1+1\n2. How many mugs are left", ["What is 1+1", "How many mugs are left"]),
    ],
)
def test_a_question_splits_where_a_new_one_begins(question, expected):
    assert parts.split(question) == expected


@pytest.mark.parametrize(
    ("question", "language", "result"),
    [
        ("Use a calculadora para 1234 * 5678, por favor.", "pt", "7006652"),
        ("I need 1234*5678.", "en", "7006652"),
        ("Quanto é 1.250,50 vezes 2?", "pt", "2501"),
        ("What is 1,250 times 1.5?", "en", "1875"),
        ("Quanto é 15% de R$ 200?", "pt", "30"),
        ("¿Cuánto es 12 por 12?", "es", "144"),
        ("¿Cuánto es 7 entre 2?", "es", "3,5"),
        ("What is 100 - 58?", "en", "42"),
        ("How much is 144/12?", "en", "12"),
        ("Quanto é 12 x 12?", "pt", "144"),
        ("What is the sum of 19 and 23?", "en", "42"),
        ("Work it out (I think it is (2 + 3) * 4)", "en", "20"),
        ("What is 2 ** 10 minus 24?", "en", "1000"),
        ("1/3", "en", "0.3333333333"),
        ("5 * 0", "en", "0"),
    ],
)
def test_a_calculation_is_found_inside_a_sentence(question, language, result):
    [expression], _rest = arithmetic.expressions(question, language)
    assert arithmetic.calculate(expression, language).text.split()[-1] == result


@pytest.mark.parametrize(
    "question", ["How much is the 700x25 tyre?", "Which times are free on 12/03?", "Does it take 3-5 days?"]
)
def test_sizes_dates_and_ranges_are_not_calculations(question):
    assert arithmetic.expressions(question, "en") == ([], question)


@given(st.text("0123456789+-*/^x%().,? ¿ße", max_size=60))
def test_any_text_gives_a_result_or_a_clear_refusal(text):
    for part in parts.split(text):
        for expression in arithmetic.expressions(part, "pt")[0]:
            try:
                said = arithmetic.calculate(expression, "pt").text
            except MailroomError as error:
                said = str(error)
            assert said
