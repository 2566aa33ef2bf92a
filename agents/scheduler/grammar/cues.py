"""What a fitted model is told about each mention: the words around it, and what the rules made of it."""

from collections.abc import Iterator

from agents.scheduler.grammar.mentions import Mention
from agents.scheduler.grammar.roles import Context, Role
from agents.scheduler.grammar.tokens import Token

STEM = 5
NEAR = 3
_CLAUSE, _SENTENCE = ("stop", "comma", "pause"), ("stop",)


def cues_of(context: Context, roles: list[Role]) -> list[set[str]]:
    return [
        {*_around(context, mention), *_among(context, roles, index)}
        for index, mention in enumerate(context.mentions)
    ]


def _around(context: Context, mention: Mention) -> Iterator[str]:
    tokens = context.tokens
    yield from (f"says {key}" for key in mention.said)
    yield from (f"starts {name}" for name in _names(tokens[mention.start]))
    for side, near in (
        ("before", [tokens.at(mention.start - step) for step in range(1, NEAR + 1)]),
        ("after", [tokens.at(mention.end + step) for step in range(NEAR)]),
    ):
        yield from (f"next {side} {name}" for name in _names(near[0]))
        yield from (f"near {side} {name}" for token in near for name in _names(token))
        yield f"pair {side} {near[0].text[:STEM]} {near[1].text[:STEM]}"
    for reach, ends in (("clause", _CLAUSE), ("sentence", _SENTENCE)):
        for side, words in zip(("before", "after"), context.around(mention, *ends), strict=True):
            yield from (f"{reach} {side} {name}" for token in words for name in _names(token))
    rest = context.around(mention, *_SENTENCE)[1]
    yield f"ends in {tokens.at(mention.end + len(rest)).text[:1]}"


def _among(context: Context, roles: list[Role], index: int) -> Iterator[str]:
    mentions = context.mentions
    mention, role, shape = mentions[index], roles[index].name, _shape(mentions[index])
    whole = [other for other in mentions if _shape(other) == "day hour"]
    facts = {
        "only whole time": whole == [mention],
        "first whole time": len(whole) > 1 and whole[0] is mention,
        "last whole time": len(whole) > 1 and whole[-1] is mention,
        "whole time elsewhere": any(other is not mention for other in whole),
        "no other asked": Role.ASKED not in roles[:index] + roles[index + 1 :],
        "alternative": context.is_alternative(mention),
        "moves here": mention.sentence in context.moves,
        "moves earlier": any(sentence < mention.sentence for sentence in context.moves),
        "moves later": any(sentence > mention.sentence for sentence in context.moves),
        "cancels": bool(context.cancels),
        "always": True,
    }
    for fact in (fact for fact, holds in facts.items() if holds):
        yield from (fact, f"{fact}, {role}", f"{fact}, {shape}")
    for side, at in (("previous", index - 1), ("following", index + 1)):
        if 0 <= at < len(mentions):
            other = mentions[at]
            apart = min(abs(other.sentence - mention.sentence), 2)
            yield f"{side} {roles[at].name}, {_shape(other)}"
            yield f"{side} {_shape(other)}, {apart} from {shape}"
            if shape == _shape(other) == "day hour":
                lead = context.around(other, *_CLAUSE)[0]
                yield from (f"{side} after {name}" for token in lead for name in _names(token))
        else:
            yield f"no {side}, {shape}"


def _shape(mention: Mention) -> str:
    return " ".join(["day"] * mention.has_day + ["hour"] * mention.has_hour)


def _names(token: Token) -> list[str]:
    """Its meanings hold in every language; its spelling covers the words that no list has."""
    return [f"#{kind}" for kind in token.meanings] + [
        token.text[:STEM] if " " not in token.text else token.text
    ]
