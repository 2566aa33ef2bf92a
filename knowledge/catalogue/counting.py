"""Numbers as people write them in a request: in words, in dozens, and beside things that are not counts."""

from decimal import Decimal
from itertools import pairwise

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.lexicon import Grammar, Word
from knowledge.catalogue.terms import Token

QUANTITY_LIMIT = 1_000_000


def with_numbers(tokens: list[Token], language: str) -> list[Token]:
    """Number words become numbers, or measures when a unit follows: "half a kilo", "two dozen"."""
    grammar, found, at = lexicon.grammar(language), list[Token](), 0
    while at < len(tokens):
        value, end = _number_at(tokens, at, grammar)
        unit = end + (
            end < len(tokens) and (grammar.roles.get((tokens[end].text,)) == "a" or tokens[end].text == "-")
        )
        has_unit = unit < len(tokens) and len(tokens[unit].text) > 2 and tokens[unit].text in terms.units()
        if value is None and _is_one_unit(tokens, at, grammar):
            found.append(
                terms.measure_token(
                    terms.number_token("1", tokens[at].start, tokens[at].end), tokens[at].text, tokens[at].end
                )
            )
            at += 1
            continue
        if value is None or (value % 1 and not has_unit):
            found.append(tokens[at])
            at += 1
            continue
        number = terms.number_token(f"{value.normalize():f}", tokens[at].start, tokens[end - 1].end)
        number.text = tokens[end - 1].text
        found.append(terms.measure_token(number, tokens[unit].text, tokens[unit].end) if has_unit else number)
        at = unit + 1 if has_unit else end
    for one, by, other in zip(found, found[1:], found[2:], strict=False):
        if by.text == grammar.by and one.number and other.number:  # "60 by 90" is 60x90
            by.text, by.term, by.start, by.end = "x", "x", one.end, other.start
    return found


def _is_one_unit(tokens: list[Token], at: int, grammar: Grammar) -> bool:
    """As in "a litre" and "bote de litro"."""
    text = tokens[at].text
    is_amount = len(text) > 3 and terms.units().get(text, ("",))[0] in ("g", "ml") and not text.endswith("s")
    return is_amount and at > 0 and grammar.roles.get((tokens[at - 1].text,)) in ("a", "of", "the")


def _number_at(tokens: list[Token], at: int, grammar: Grammar) -> tuple[Decimal | None, int]:
    """The value of the number words that start here, and where they end."""
    value: Decimal | None = None
    end, joined = at, False
    for index in range(at, min(at + 7, len(tokens))):
        text = tokens[index].text
        role = grammar.roles.get((text,))
        if text in grammar.multipliers:
            value = (value or Decimal(1)) * grammar.multipliers[text]
        elif (part := grammar.numbers.get(text)) is not None and value is None and not tokens[at].number:
            value = part
        elif (
            part
            and value
            and end > at
            and value >= 20
            and value % 10 == 0
            and part < (100 if value % 100 == 0 else 10)
        ):
            value += part
        elif part and part < 1 and value and end > at and joined:  # "a dozen and a half"
            value += part * grammar.multipliers.get(tokens[end - 1].text, 1)
        elif index == at and text.isdecimal():
            value = Decimal(text)
            continue
        elif role == "a" or (not joined and value is not None and (role == "and" or text == "-")):
            joined = True
            continue
        else:
            break
        end, joined = index + 1, False
    return (value, end) if end > at else (None, at)


def count_of(word: Word) -> int | None:
    number = word.token.number
    is_count = word.token.kind == "number" and number.isdecimal() and 0 < int(number) <= QUANTITY_LIMIT
    return int(number) if is_count else None


def is_labelled(words: list[Word], at: int) -> bool:
    """Part of a date, a time, a price, or a telephone or order number."""
    word, before = words[at].token, words[at - 1] if at else None
    after = words[at + 1] if at + 1 < len(words) else None
    if (before and before.role == "label") or (after and after.role == "period"):
        return True
    describes = after and not after.role and (after.families or after.is_plural or after.token.number)
    describes = describes or [other.role for other in words[at + 1 : at + 3]] in (
        ["of", "the"],
        ["of", "those"],
    )
    if before and before.role == "when" and not describes:
        return True
    for step in (-1, 1):
        if 0 <= at + 2 * step < len(words) and words[at + step].token.text in (":", "/", "-"):
            other = words[at + 2 * step].token
            if other.kind == "number" and max(other.start - word.end, word.start - other.end) == 1:
                return True
    return False


def is_plainly_no_count(words: list[Word], at: int) -> bool:
    """A sum of money, a length of time, or the first half of a word."""
    end, following = words[at].token.end, words[at + 1 : at + 3]
    if len(following) == 2 and following[0].token.text == "-" and following[1].token.start == end + 1:
        return following[1].token.kind == "word"
    is_priced = at > 0 and words[at - 1].role == "label" and words[at - 1].token.kind == "mark"
    return is_priced or any(word.role == "period" for word in following[:1])


def is_part_of_a_size(words: list[Word], at: int) -> bool:
    """The 30 of 5W30 and 20x30."""
    for step in (1, 2):
        run = [word.token for word in words[max(at - step, 0) : at + 1]]
        is_tight = len(run) > step and all(one.end == other.start for one, other in pairwise(run))
        if is_tight and run[0].number and (step == 1 or run[1].text == "x"):
            return True
    return False


def is_a_year(word: Word) -> bool:
    return word.token.text.isdecimal() and 1990 <= int(word.token.text) < 2050 and word.token.text != "2000"
