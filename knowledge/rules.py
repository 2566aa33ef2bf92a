"""Finds the owner's rules that apply to a mail."""

import re

from django.contrib.auth.models import User
from django.db.models import QuerySet

from config.kept import kept
from config.queries import prepared
from knowledge.models import Rule
from knowledge.text import fold

CHARACTERS_SEARCHED = 50_000


def rules_for(*, sender: str, subject: str, text: str) -> list[Rule]:
    """The active rules whose conditions the mail meets, the one that wins first."""
    rules = _active_rules()
    if not rules:
        return []
    content = " ".join(fold(f"{subject} | {text[:CHARACTERS_SEARCHED]}").split())
    return [rule for rule in rules if _applies(rule, sender.lower(), content)]


@kept(Rule, User)  # a rule remembers its assignee
@prepared
def _active_rules() -> QuerySet[Rule]:
    return Rule.objects.filter(active=True)


def _applies(rule: Rule, sender: str, content: str) -> bool:
    conditions = []
    if rule.sender:
        conditions.append(sender == rule.sender.lower())
    if domain := rule.domain.lower().removeprefix("@"):
        conditions.append(sender.endswith((f"@{domain}", f".{domain}")))
    if phrases := rule.phrases:
        conditions.append(any(re.search(rf"(?<!\w){re.escape(p)}(?!\w)", content) for p in phrases))
    return bool(conditions) and all(conditions)
