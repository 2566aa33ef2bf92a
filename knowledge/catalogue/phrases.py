"""A run of words that may name a product, with its quantity and how it is asked for."""

from dataclasses import dataclass, field

from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import head_of
from knowledge.catalogue.terms import Token

WORD_LIMIT = 16


@dataclass(eq=False)
class Phrase:
    language: str
    sentence: int
    words: list[Word] = field(default_factory=list)
    quantity: int | None = None
    counted_by: Word | None = None  # the number that gave the quantity
    start: int = 0
    direct: bool = False  # right after "I need", or a line of a list
    in_request: bool = False  # its sentence asks for something
    introduced: bool = False  # by an article
    unwanted: bool = False  # refused, or owned already
    refused: bool = False
    refers_back: bool = False  # "5 of those", "5 units"
    each: bool = False
    per: Word | None = None  # the "room" of "one per room", or the "each" of "one for each"
    half: bool = False
    is_halved: bool = False  # the two halves that follow say what is wanted
    owned: int | None = None  # "for our 8 drivers"
    amount: Token | None = None  # the "6 kg" that stands for a quantity
    is_area: bool = False  # its quantity is in square metres
    in_packs: bool = False  # "socks - 12 packs"
    as_pair: bool = False  # "I'd take a pair", said apart from its name
    corrects: bool = False  # after "actually"
    supposed: bool = False  # after "if"
    prefers: str = ""  # "cheapest", "smallest" or "largest"
    plain: bool = False  # "the ordinary one"
    after: str = "end"  # the role or mark that came before it, articles aside
    cues: frozenset[str] = frozenset()  # the roles of its clause, and "?" in a question
    context: str = ""  # its sentence
    asked_later: bool = False  # a later sentence asks without naming anything: "How much is it?"
    head: Word | None = None

    @property
    def core(self) -> list[Word]:
        return [word for word in self.words if not word.in_tail]

    @property
    def wanted(self) -> float:
        return max((word.wanted for word in self.words), default=0)

    @property
    def is_only_an_amount(self) -> bool:
        """As in "send 15 kilos"."""
        is_bare = len(self.words) == 1 and not (self.introduced or self.quantity or self.unwanted)
        return is_bare and self.direct and self.words[0].token.dimension in ("g", "ml")

    def find_head(self) -> None:
        self.head = head_of(self.core, self.language, delimited=bool(self.quantity or self.introduced))


def with_afterthoughts(phrases: list[Phrase]) -> list[Phrase]:
    """Joins "black polos, size M" and "a lamp, the walnut one", which are one thing each."""
    joined: list[Phrase] = []
    for phrase in phrases:
        if joined and joined[-1].words and not joined[-1].unwanted and _is_an_afterthought(phrase):
            for word in phrase.words:
                word.in_tail |= phrase.after != "," or not word.is_specific
            joined[-1].words = [*joined[-1].words, *phrase.words][:WORD_LIMIT]
            joined[-1].prefers = joined[-1].prefers or phrase.prefers
        else:
            joined.append(phrase)
    return joined


def _is_an_afterthought(phrase: Phrase) -> bool:
    is_counted = phrase.quantity and not (phrase.quantity == 1 and phrase.introduced)
    if is_counted or phrase.unwanted or not phrase.words:
        return False
    if any(word.is_form for word in phrase.core) and phrase.introduced:
        return False
    only_describes = not any(
        word.is_unknown or (word.is_thing and not word.is_specific) for word in phrase.core
    )
    if phrase.after == ",":
        is_a_clause = phrase.cues & {"want", "own", "had", "turn"} or (phrase.core and "stop" in phrase.cues)
        return not is_a_clause and (only_describes or phrase.refers_back)
    return (
        phrase.after in ("and", "stop", "which")
        and only_describes
        and not phrase.introduced
        and "trouble" not in phrase.cues
    )
