"""In a text with several times, a fitted model may overrule the rules on which of them are asked for.

`python -m benchmarks.meetings` makes its weights.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import cast

from agents.scheduler.grammar.cues import cues_of
from agents.scheduler.grammar.roles import Context, Role

WEIGHTS = Path(__file__).with_name("second_opinion.json")
ROLES = (Role.ASKED, Role.EXISTING, Role.RULED_OUT, Role.ASIDE)
OVERRULES = 0.45

_COUNTS_AS = {Role.NAMED: Role.ASKED, Role.PERHAPS: Role.ASIDE, Role.UNRELATED: Role.ASIDE}


def roles_in(context: Context) -> list[Role]:
    roles = context.roles()
    if len(roles) < 2:
        return roles
    return [_reconsidered(role, cues) for role, cues in zip(roles, cues_of(context, roles), strict=True)]


def _reconsidered(role: Role, cues: set[str]) -> Role:
    rows = filter(None, map(weights().get, sorted(cues)))
    odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)]
    best = ROLES[odds.index(max(odds))]
    if role is Role.RULED_OUT and best is not Role.ASKED:
        return role  # at worst a free time is not offered
    return best if max(odds) >= OVERRULES * sum(odds) and best is not _COUNTS_AS.get(role, role) else role


@cache
def weights() -> dict[str, list[float]]:
    """For each cue, how far it speaks for each of ROLES."""
    return cast(dict[str, list[float]], json.loads(WEIGHTS.read_text("utf-8")))
