"""Products that are sold several to a pack."""

from functools import cache

from knowledge import languages
from knowledge.catalogue.names import Name


@cache
def _words(key: str) -> frozenset[str]:
    return frozenset(" ".join(languages.in_every_language("products", key)).split())


def size_of(name: Name) -> int | None:
    """The 10 of "Kit 10", "Pk10", "caja c/10" and "10 un". A "set of 3 drawers" is one thing."""
    packs, units = _words("packs"), _words("pack_units")
    for at, word in enumerate(name.words):
        token = word.token
        if token.kind == "measure" or not token.number.isdecimal() or int(token.number) < 2:
            continue
        before = name.words[at - 1] if at else None
        if before and before.token.text == "x" and at > 1 and name.words[at - 2].token.kind == "number":
            continue  # "14x14 (un)"
        after = name.words[at + 1] if at + 1 < len(name.words) else None
        follows_a_pack = token.dimension in packs or (before is not None and before.token.text in packs)
        starts_the_tail = word.in_tail and before is not None and not before.in_tail and after is None
        counts_the_product = after is None or after in name.heads or after.is_specific
        if (
            (follows_a_pack and counts_the_product)
            or starts_the_tail
            or (after and after.token.text in units)
        ):
            return int(token.number) if token.kind == "number" or token.dimension in packs else None
    return None
