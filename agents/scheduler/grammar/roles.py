"""What a mention is doing in its sentence: asking for a time, ruling one out, or something else."""

from enum import Enum, auto
from itertools import chain, takewhile

from agents.scheduler.grammar.mentions import Mention, mentions, word_before
from agents.scheduler.grammar.tokens import Token, Tokens


class Role(Enum):
    ASKED = auto()
    NAMED = auto()  # with nothing to say what it is for
    RULED_OUT = auto()
    EXISTING = auto()  # the time of a meeting that the customer already has
    PERHAPS = auto()  # “a meeting about the party on Friday at 7”: the meeting's time, or the party's
    ASIDE = auto()  # something else that is to come, on whose day the meeting may be
    UNRELATED = auto()


MOST_MENTIONS = 40
FURTHEST_WORD = 40
SHORTEST_TELLING_WORD = 4
_ABOUT_MEETING = ("meeting", "meeting_noun", "suits", "move", "cancel", "cannot")


def _asks_to_meet(before: list[Token]) -> bool:
    return any(token.has("meeting") for token in before) and not any(token.has("past") for token in before)


class Context:
    """The words around the mentions of one text."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.with_zones = tokens, mentions(tokens)[:MOST_MENTIONS]
        self.mentions = [mention for mention in self.with_zones if set(mention.said) != {"zone"}]
        self._inside = {index for mention in self.mentions for index in range(mention.start, mention.end)}
        self._signature = self._find_signature()
        self.moves, self.cancels = self._sentences_that("move"), self._sentences_that("cancel")

    def roles(self) -> list[Role]:
        roles: list[Role] = []
        for index, mention in enumerate(self.mentions):
            role = self._role(mention)
            listed = index and self._joined_by(self.mentions[index - 1], mention, "or", "and")
            if listed and roles[-1] is Role.RULED_OUT and self._leads(self.mentions[index - 1], "except"):
                role = Role.RULED_OUT
            elif role is Role.NAMED and not listed and self._is_stray(mention, roles):
                role = Role.UNRELATED
            roles.append(role)
        return self._without_other_business(roles)

    def is_alternative(self, mention: Mention) -> bool:
        """Whether “or” puts it beside another mention."""
        index = self.mentions.index(mention)
        neighbours = zip(
            self.mentions[max(index - 1, 0) : index + 1], self.mentions[max(index, 1) :], strict=False
        )
        return any(self._joined_by(first, second, "or", "and") for first, second in neighbours)

    def is_corrected(self, mention: Mention, later: Mention) -> bool:
        """“Monday at 3. Sorry, I meant Tuesday”, “I'm out at 2, so let's say 3”."""
        between = self.tokens[mention.end : later.start]
        corrected = any(token.has("rather") for token in between)
        return (
            corrected
            and later.sentence - mention.sentence <= 1
            and not any(t.has("or", "if") for t in between)
        )

    def free_words(self) -> list[Token]:
        return [token for index, token in enumerate(self.tokens) if index not in self._inside]

    def is_free(self, index: int) -> bool:
        return index not in self._inside

    def clause_around(self, start: int, end: int) -> tuple[list[Token], list[Token]]:
        ends = ("stop", "comma", "pause")
        return self._walk(start - 1, -1, ends), self._walk(end, 1, ends)

    def refuses_at(self, index: int) -> bool:
        return any(token.has("cannot", "except") for token in chain(*self.clause_around(index, index + 1)))

    def _role(self, mention: Mention) -> Role:
        said = mention.said
        if said.get("which") == "gone" or said.get("offset", 0) < 0 or said.get("week", 0) < 0:
            return Role.UNRELATED
        before, after = self.around(mention, "stop", "comma", "pause", "dash")
        if self._leads(mention, "instead_of") or self._is_given_up(mention, before):
            return Role.EXISTING
        topic = self._topic(mention, before, after) or self._topic(mention, *self.around(mention, "stop"))
        if topic is Role.UNRELATED and mention.has_day and "clock" in said and _asks_to_meet(before):
            return Role.PERHAPS
        if topic is not Role.ASKED and mention.start > self._signature:
            return Role.UNRELATED
        if topic is Role.UNRELATED:
            to_come = not any(token.has("past", "goods") for token in (*before, *after))
            timed = mention.has_hour or any(
                token.has("arrive") for token in chain(*self.around(mention, "stop"))
            )
            return Role.ASIDE if to_come and timed else Role.UNRELATED
        if self._is_existing(mention, before, after):
            return Role.EXISTING
        return Role.RULED_OUT if self._is_ruled_out(mention, before, after) else topic or Role.NAMED

    def _without_other_business(self, roles: list[Role]) -> list[Role]:
        """“The inspection is tomorrow at 8”: no list has every such word, so the clause's shape tells."""
        subjects = {
            index: self._own_subject(mention)
            for index, mention in enumerate(self.mentions)
            if roles[index] in (Role.ASKED, Role.NAMED)
        }
        firm = [self.mentions[index] for index, words in subjects.items() if not words]
        # Where no hour is asked for elsewhere, this one may well be the meeting's: it takes more to doubt it.
        enough = 1 if any("clock" in mention.said for mention in firm) else 2
        asides = {
            index
            for index, words in subjects.items()
            if (firm and len(words) >= enough) or (words and self._leads(self.mentions[index], "is"))
        }
        return [Role.ASIDE if index in asides else role for index, role in enumerate(roles)]

    def _own_subject(self, mention: Mention) -> list[Token]:
        """The unknown words that lead up to it, in a statement that says nothing of meeting."""
        before, after = self.around(mention, "stop", "comma", "pause", "dash")
        clause = (*before, *takewhile(lambda word: not word.has("and"), after))
        if any(token.has(*_ABOUT_MEETING, "arrive", "reserve") for token in clause):
            return []
        rest = self._walk(mention.end, 1, ("stop",))
        is_last = all(token.text for token in rest)
        if is_last and "?" in self.tokens.at(mention.end + len(rest)).text:
            return []
        return [token for token in before if not token.meanings and len(token.text) >= SHORTEST_TELLING_WORD]

    def _is_given_up(self, mention: Mention, before: list[Token]) -> bool:
        """“We had said Monday at 2. Could it be Tuesday, same time?”, however the first part is put."""
        later = [other for other in self.mentions if 0 <= other.sentence - mention.sentence <= 2]
        later = [other for other in later if other.start > mention.start]
        if "clock" not in mention.said or not later:
            return False
        if "same_time" in later[0].said:
            return not self.is_alternative(mention)
        between = self.tokens[mention.end : later[0].start]
        moved = any(token.has("move") and token.sentence in self.moves for token in between)
        refused = any(token.has("cannot", "elsewhere") for token in before)
        return moved and not refused and self._leads(later[0], "towards")

    def _is_stray(self, mention: Mention, earlier: list[Role]) -> bool:
        """An hour after a whole time has been asked for: “That's 7am for you”."""
        asked = [other for other, role in zip(self.mentions, earlier, strict=False) if role is Role.ASKED]
        settled = any(
            other.has_day and "clock" in other.said and other.sentence < mention.sentence for other in asked
        )
        return settled and not mention.has_day and not self.is_corrected(asked[-1], mention)

    def _topic(self, mention: Mention, before: list[Token], after: list[Token]) -> Role | None:
        """The nearest telling word before the mention decides, or else the nearest after it."""
        travels = mention.has_day and not any(token.has("meeting_noun") for token in after[:3])
        for token in (*before, *takewhile(lambda word: not word.has("and"), after)):
            if token.has("elsewhere", "past") or (token.has("arrive") and travels):
                return Role.UNRELATED
            if token.has("meeting", "meeting_noun", "move", "cancel"):
                return Role.ASKED
            if token.has("suits", "cannot"):
                break
        words = (*before, *after)
        if any(token.has("goods") for token in before) and not any(token.has("meeting") for token in words):
            return Role.UNRELATED
        return Role.ASKED if any(token.has(*_ABOUT_MEETING) for token in words) else None

    def _is_existing(self, mention: Mention, before: list[Token], after: list[Token]) -> bool:
        if not (self.moves or self.cancels) or (self.moves and self._leads(mention, "towards")):
            return False
        if any(token.has("move", "cancel") for token in before):
            # "Move the call to Thursday or Friday": what follows the "to" is all new.
            earlier = [
                other for other in self.mentions if mention.start - len(before) <= other.start < mention.start
            ]
            asks_anew = [
                token.has("meeting", "suits") and not token.has("meeting_noun") for token in before[:2]
            ]
            return not any(self._leads(other, "towards") for other in earlier) and not any(asks_anew)
        near = (*before[:5], *after[:2])
        if any(token.has("suits") for token in (*before, *after)):
            return False
        return any(token.has("existing") for token in near) or any(token.has("cancel") for token in after)

    def _is_ruled_out(self, mention: Mention, before: list[Token], after: list[Token]) -> bool:
        if self._leads(mention, "except"):
            return True
        if [token.has("except") for token in after] == [True]:  # "segunda não"
            return True
        if any(token.has("if") for token in before):
            return False
        if not after and all(token.has("filler") for token in before):  # "On Monday, I can't."
            after = self._next_clause(mention)
        distances = [
            (distance, token.has("cannot"))
            for side in (before, after)
            for distance, token in enumerate(side)
            if token.has("cannot", "suits")
        ]
        # "Can't make it on Monday": a word of approval that the refusal itself governs does not count.
        if any(token.has("cannot") for token in before[:4]):
            return True
        return bool(distances) and min(distances)[1]

    def _leads(self, mention: Mention, kind: str) -> bool:
        # "Al jueves" and "para as 15h" carry their preposition inside.
        first = self.tokens[mention.start]
        if kind == "towards" and first.has(kind):
            return True
        return word_before(mention, self.tokens, kind) is not None

    def _joined_by(self, first: Mention, second: Mention, *kinds: str) -> bool:
        gap = self.tokens[first.end : second.start]
        small = all(token.has("filler", "comma", "stop", "suits", *kinds) for token in gap)
        return small and any(token.has(*kinds) for token in gap)

    def around(self, mention: Mention, *ends: str) -> tuple[list[Token], list[Token]]:
        """The words on each side, nearest first, as far as a token of one of these kinds."""
        return self._walk(mention.start - 1, -1, ends), self._walk(mention.end, 1, ends)

    def _walk(self, index: int, step: int, ends: tuple[str, ...]) -> list[Token]:
        words: list[Token] = []
        while len(words) < FURTHEST_WORD and (index in self._inside or not self._ends(index, ends)):
            words.append(Token("") if index in self._inside else self.tokens[index])
            index += step
        return words

    def _ends(self, index: int, ends: tuple[str, ...]) -> bool:
        token = self.tokens.at(index)
        return token.has(*ends) and not (token.has("dash") and token.joined)

    def _next_clause(self, mention: Mention) -> list[Token]:
        if not self.tokens.at(mention.end).has("comma"):
            return []
        words = self._walk(mention.end + 1, 1, ("stop", "comma", "pause"))
        return words if all(token.text for token in words) else []

    def _sentences_that(self, verb: str) -> set[int]:
        """Those that move or cancel a meeting, rather than an order or an address."""
        found = set()
        for index, token in enumerate(self.tokens):
            if not token.has(verb) or index in self._inside:
                continue
            after = self._walk(index + 1, 1, ("stop", "comma", "pause"))
            nouns = [word for word in after[:5] if word.has("meeting_noun", "goods")]
            # "Can I cancel if something comes up?"
            unconditional = verb == "move" or not any(word.has("if") for word in after)
            if nouns[0].has("meeting_noun") if nouns else unconditional and self._has_no_other_object(after):
                found.add(token.sentence)
        return found

    def _has_no_other_object(self, after: list[Token]) -> bool:
        """“I need to cancel”, “move it to Friday”; not “change the battery”."""
        unknown = [word for word in after[:3] if word.text and not word.meanings and len(word.text) > 4]
        return not unknown or any(not word.text for word in after[:2])

    def _find_signature(self) -> int:
        for index, token in enumerate(self.tokens):
            following = self.tokens.at(self.tokens.skip(index + 1, "comma", "stop"))
            if (
                index
                and token.opens_line
                and token.has("sign_off")
                and (following.opens_line or following.has("stop"))
            ):
                return index
        return len(self.tokens)
