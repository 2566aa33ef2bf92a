"""Carries a person's edits over to a newer draft: a three-way merge by lines."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from agents.gaps import gap, gaps_in


class _Hunk(NamedTuple):
    """Lines `start:end` of the base became `lines`."""

    start: int
    end: int
    lines: list[str]
    by_person: bool


def carry_edits(*, base: str, edited: str, fresh: str, phrases: Callable[..., str]) -> str:
    """`fresh`, with the changes that turned `base` into `edited`.

    Where both changed a line, the person's words stay and the new ones follow as a gap, so that
    neither is lost and an outdated figure cannot leave unseen.
    """
    if edited in (base, fresh):
        return fresh
    lines = base.split("\n")
    hunks = _hunks(lines, edited.split("\n"), True) + _hunks(lines, fresh.split("\n"), False)
    merged: list[str] = []
    done = 0
    for group in _overlapping(hunks):
        start, end = group[0].start, max(hunk.end for hunk in group)
        old = lines[start:end]
        persons = _applied(lines, start, end, [hunk for hunk in group if hunk.by_person])
        agents = _applied(lines, start, end, [hunk for hunk in group if not hunk.by_person])
        merged += lines[done:start] + _settle(old, persons, agents, phrases)
        done = end
    return "\n".join(merged + lines[done:])


def _settle(old: list[str], persons: list[str], agents: list[str], phrases: Callable[..., str]) -> list[str]:
    if persons in (old, agents):
        return agents
    if agents == old:
        return persons
    if not old:
        return agents + persons
    new = [line for line in agents if line.strip() and line not in old and line not in persons]
    if new:
        return persons + [
            line if gaps_in(line) else gap(phrases("letter.updated", text=line)) for line in new
        ]
    dropped = " ".join(line for line in old if line not in agents and not gaps_in(line)).strip()
    return [*persons, gap(phrases("letter.dropped", text=dropped))] if dropped and any(persons) else persons


def _hunks(base: list[str], changed: list[str], by_person: bool) -> list[_Hunk]:
    hunks: list[_Hunk] = []
    for tag, start, end, low, high in SequenceMatcher(None, base, changed, autojunk=False).get_opcodes():
        if tag == "replace" and end - start == high - low:
            # Line by line, so that neighbours do not collide.
            hunks += [
                _Hunk(at, at + 1, [line], by_person) for at, line in enumerate(changed[low:high], start)
            ]
        elif tag != "equal":
            hunks.append(_Hunk(start, end, changed[low:high], by_person))
    return hunks


def _overlapping(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    reach = -1
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        if groups and (hunk.start < reach or hunk[:2] == groups[-1][-1][:2]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
        reach = max(reach, hunk.end)
    return groups


def _applied(base: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        lines += base[start : hunk.start] + hunk.lines
        start = hunk.end
    return lines + base[start:end]
