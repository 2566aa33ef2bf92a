"""Finds a calculation inside a sentence, and works it out."""

import re
from decimal import Decimal

from babel.numbers import get_decimal_symbol

from agents.ask import Citation, parts
from agents.ask.evidence import Evidence, say
from knowledge import calculator, languages
from knowledge.text import fold

DECIMALS_SHOWN = 10

_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
_OPERAND = rf"(?:\( ?|-(?=[0-9(]))*{_NUMBER}(?: ?%(?! ?[0-9]))?(?: ?\))*"
_EXPRESSION = re.compile(rf"(?<![\w.,:/-]){_OPERAND}(?: ?(?:\*\*|[-−+*/^x×÷%]) ?{_OPERAND})+(?![\w:])")
_ONLY_ARITHMETIC = re.compile(r"[−+*^×÷%]")


def expressions(text: str, language: str) -> tuple[list[str], str]:
    """The calculations in the calculator's notation, and the text that is left without them."""
    plain = re.sub(r"(?:r\$|[$€£]) ?", "", " ".join(fold(text).split()))
    for pattern, notation in languages.in_every_language("ask", "arithmetic"):
        plain = re.sub(pattern.replace("NUMBER", _NUMBER), notation, plain)
    rest = _EXPRESSION.sub(" ", plain)
    # 700x25, 12/03 and 3-5 are also a size, a date and a range: they count when nothing else is asked.
    wanted = parts.has("calculate", rest) or not re.search(
        r"[^\W\d_]", parts.without(rest, "starter", "filler")
    )
    found = [
        expression
        for expression in _EXPRESSION.findall(plain)
        if wanted or _ONLY_ARITHMETIC.search(expression)
    ]
    notated = [
        re.sub(_NUMBER, lambda number: _with_point(number[0], language), _balanced(one)) for one in found
    ]
    return notated, rest if found else text


def calculate(expression: str, language: str) -> Evidence:
    result = calculator.calculate(expression)
    exact = f"{result:f}"
    shown = f"{result:.{DECIMALS_SHOWN}f}".rstrip("0").rstrip(".") if abs(result) >= 1e-6 else exact
    sign = "=" if Decimal(shown) == result else "≈"
    text = f"{expression} {sign} {shown}".replace(".", get_decimal_symbol(languages.locale(language)))
    return Evidence(text, sources=[Citation(label=say(language, "calculator"), url="")])


def _balanced(expression: str) -> str:
    """Without the brackets of the sentence around it."""
    extra = expression.count("(") - expression.count(")")
    return expression.removeprefix("(" * extra).removesuffix(")" * -extra).strip()


def _with_point(number: str, language: str) -> str:
    """1.250 is ambiguous, and goes by the language; 1.25 and 1.250,5 are not."""
    *groups, last = re.split(r"[.,]", number)
    marks = re.findall(r"[.,]", number)
    if not marks:
        return number
    could_group = len(last) == 3 and len(set(marks)) == 1 and groups != ["0"]
    if could_group and (len(marks) > 1 or marks[0] != get_decimal_symbol(languages.locale(language))):
        return "".join(groups) + last
    return f"{''.join(groups)}.{last}"
