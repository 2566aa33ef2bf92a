"""Notices for a draft whose parts are each right, and may still mislead together."""

from collections.abc import Iterator

from django.utils.translation import gettext_noop

from agents.notices import notice
from agents.state import InventoryFinding, Item, Notice, Passage, Reading, State, listed_in
from knowledge.documents.terms import terms_in, words_in
from knowledge.languages import CODES

ALSO_SAID = gettext_noop("Check whether this, from %(file)s, applies to %(name)s: “%(sentence)s”")
FOR_RENT = gettext_noop("The customer asks about renting. Check that these are not the prices for buying.")
MOST = 2  # for one passage
SHORTEST_WORD = 4


def notices_of(state: State) -> list[Notice]:
    findings = state.get("findings", {})
    if "inventory" not in findings:
        return []
    notices = [notice(FOR_RENT)] if _may_sell_to_a_renter(state["reading"], findings["inventory"]) else []
    answers = findings["researcher"]["answers"] if "researcher" in findings else []
    passages = [answer["passage"] for answer in answers if answer["passage"]]
    told = "\n".join(passage["excerpt"] for passage in passages)
    for passage in passages:
        notices += [*_untold_rules(passage, told, findings["inventory"]["items"])][:MOST]
    return notices


def _may_sell_to_a_renter(reading: Reading, stock: InventoryFinding) -> bool:
    asked = (sentence["text"] for sentence in reading["sentences"] if sentence["category"] == "product")
    if not any("#rental" in terms_in(text, reading["language"]) for text in asked):
        return False
    names = [item["name"] for item in listed_in(stock)]
    return bool(names) and not any("#rental" in terms_in(name, code) for name in names for code in CODES)


def _untold_rules(passage: Passage, told: str, items: list[Item]) -> Iterator[Notice]:
    """The table of charges answers the question, but a line under it says that boards cost more."""
    language = passage["language"]
    names = {
        stem: item["name"]
        for item in items
        for word in words_in(item["name"], language)
        if len(word.text) >= SHORTEST_WORD and word.text.isalpha() and not word.meanings
        for stem in word.stems
        if stem in terms_in(passage["text"], language)
    }
    if not names:
        return
    # Imported here: most drafts never come this far, and it loads the Markdown parser.
    from knowledge.documents.splitting import split

    for sentence in (sentence for piece in split(passage["text"]) for sentence in piece.sentences):
        text = sentence["text"]
        if text not in told and (stems := terms_in(text, language).intersection(names)):
            yield notice(ALSO_SAID, file=passage["file"], sentence=text, name=names[min(stems)])
