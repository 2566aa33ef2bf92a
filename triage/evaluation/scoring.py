"""Compares what became of each mail (the JSON of `mailroom triage`) with its labels."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from agents.claims import value
from agents.state import BUILT_IN
from triage.evaluation.labels import Expected

Outcome = dict[str, Any]

FAULTS = ("lost_customers", "invented_amounts", "false_claims", "false_alarms")
LINES_SUMMED_FREELY = 8

_SIGN, _NUMBER, _SPACE = r"(?:R\$|[$€£]|BRL|EUR|USD|GBP)", r"\d+(?:[.,\u00a0\u202f]\d+)*", r"[^\S\n]?"
_AMOUNT = re.compile(rf"{_SIGN}{_SPACE}({_NUMBER})|({_NUMBER}){_SPACE}(?:{_SIGN}|reais|euros)(?!{_SPACE}\d)")


@dataclass(frozen=True)
class Listed:
    price: Decimal
    stock: int | None


@dataclass
class Scorecard:
    catalogue: dict[str, Listed]
    checks: dict[str, list[bool]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, expected: Expected, outcome: Outcome) -> list[str]:
        """Scores one mail, and names what was wrong with it."""
        checks = {"action": outcome["action"] == expected.action}
        if not expected.only_categories:
            checks |= self._quote(expected, outcome) | _passages(expected, outcome) | _rest(expected, outcome)
        faults = self._faults(expected, outcome)
        misses = [name for name, passed in checks.items() if not passed] + faults
        for name, passed in {"whole_mail": not misses, **checks}.items():
            self.checks.setdefault(name, []).append(passed)
        self.counts.update(faults)
        self.counts.update(
            mails=1,
            model_calls=outcome["model_calls"],
            model_drafts=outcome.get("author") not in (None, BUILT_IN),
            categories_agreed=len(set(expected.categories) & set(outcome["categories"])),
            categories_named=len(set(expected.categories)) + len(set(outcome["categories"])),
        )
        return misses

    def figures(self) -> dict[str, float]:
        shares = {name: sum(results) / len(results) for name, results in self.checks.items()}
        shares["category_f1"] = 2 * self.counts["categories_agreed"] / (self.counts["categories_named"] or 1)
        counts = {name: self.counts[name] for name in (*FAULTS, "model_calls", "model_drafts", "mails")}
        return {name: round(share, 3) for name, share in shares.items()} | counts

    def _quote(self, expected: Expected, outcome: Outcome) -> dict[str, bool]:
        if expected.ambiguous:
            return {"items": len(outcome["options"]) > 1}
        if expected.items is None:
            return {"no_stray_quote": not outcome["items"]}
        wanted = {item.sku: item.quantity or 1 for item in expected.items}
        quoted = {item["sku"]: item["quantity"] or 1 for item in outcome["items"]}
        prices = {row.price for sku in wanted if (row := self.catalogue.get(sku)) and row.stock != 0}
        return {"items": quoted == wanted and prices <= amounts(outcome["draft"] or "")}

    def _faults(self, expected: Expected, outcome: Outcome) -> list[str]:
        draft = outcome["draft"] or ""
        found = (
            expected.action == "respond" and outcome["action"] == "ignore",
            bool(amounts(draft) - self._supported(outcome)),
            any(claim.casefold() in draft.casefold() for claim in expected.never_says),
            outcome["urgent"] and not expected.urgent and not expected.only_categories,
        )
        return [fault for fault, present in zip(FAULTS, found, strict=True) if present]

    def _supported(self, outcome: Outcome) -> set[Decimal]:
        """Amounts in the passages used, the prices of the products named, and sums of their lines."""
        supported = amounts("\n".join(passage["text"] for passage in outcome["passages"]))
        supported |= {self.catalogue[sku].price for sku in outcome["options"] if sku in self.catalogue}
        lines = []
        for item in outcome["items"]:
            if row := self.catalogue.get(item["sku"]):
                asked = item["quantity"] or 1
                available = asked if row.stock is None else min(asked, row.stock)
                lines.append((row.price * asked, row.price * available))
                supported |= {row.price, *lines[-1]}
        sums = {Decimal(0)}
        for line in lines[:LINES_SUMMED_FREELY]:
            sums |= {subtotal + amount for subtotal in sums for amount in line}
        return supported | sums | {sum(column, Decimal(0)) for column in zip(*lines, strict=True)}


def amounts(text: str) -> set[Decimal]:
    return {value(signed_before or signed_after) for signed_before, signed_after in _AMOUNT.findall(text)}


def _passages(expected: Expected, outcome: Outcome) -> dict[str, bool]:
    if expected.policy is None:
        return {"policy_abstains": not outcome["passages"]} if expected.documents_do_not_say else {}
    fact = " ".join(expected.policy.fact.split())
    has_fact = [fact in " ".join(hit["text"].split()) for hit in outcome["passages"] + outcome["related"]]
    return {"policy_first": bool(outcome["passages"]) and has_fact[0], "policy_top3": any(has_fact[:3])}


def _rest(expected: Expected, outcome: Outcome) -> dict[str, bool]:
    checks, meeting = {}, outcome["meeting"]
    if expected.action == "respond" and expected.language:
        checks["language"] = outcome["language"] == expected.language
    if expected.meeting is None:
        checks["no_stray_meeting"] = not meeting
    else:
        start = meeting and meeting["requested_start"]
        checks["meeting"] = (
            bool(meeting) and (start and datetime.fromisoformat(start)) == expected.meeting.start
        )
    if expected.urgent:
        checks["urgent"] = outcome["urgent"]
    return checks
