"""A gap is a place in a reply that a person must fill. A text with one cannot be sent."""

import re

GAP = re.compile(r"\[\[(.*?)\]\]", re.DOTALL)


def gap(what_is_missing: str) -> str:
    return f"[[{' '.join(re.sub(r'[][]', ' ', what_is_missing).split())}]]"


def gaps_in(text: str) -> list[str]:
    return GAP.findall(text)
