"""Numbers as people write them in a request: in words, in dozens, and beside things that are not counts."""

from decimal import Decimal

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
        if value is None or (value % 1 and not has_unit):
            found.append(tokens[at])
            at += 1
            continue
        number = terms.number_token(f"{value.normalize():f}", tokens[at].start, tokens[end - 1].end)
        number.text = tokens[end - 1].text
        found.append(terms.measure_token(number, tokens[unit].text, tokens[unit].end) if has_unit else number)
        at = unit + 1 if has_unit else end
    return found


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
        elif index == at and text.isdecimal():
            value = Decimal(text)
            continue
        elif not joined and (role == "a" or (value is not None and (role == "and" or text == "-"))):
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
    if before and before.role == "when" and not describes:
        return True
    for step in (-1, 1):
        if 0 <= at + 2 * step < len(words) and words[at + step].token.text in (":", "/", "-"):
            other = words[at + 2 * step].token
            if other.kind == "number" and max(other.start - word.end, word.start - other.end) == 1:
                return True
    return False
