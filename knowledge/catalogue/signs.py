"""What speaks for and against a phrase being a request, and a product being the one that it means."""

from collections.abc import Iterable, Sequence

from knowledge.catalogue import sizes
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.fitting import FIRM, PART_OF_COMPOUND, Fit, weight
from knowledge.catalogue.lexicon import Word
from knowledge.catalogue.names import Name

Signs = dict[str, float]


def _some(count: float) -> float:
    """The first counts most."""
    return 2 * count / (count + 1)


def _any(words: Iterable[Word]) -> float:
    return _some(sum(1 / word.span for word in words))


def of_phrase(place: Place, mail: Candidates) -> Signs:
    phrase, head, fits = place.phrase, place.phrase.head, mail.shortlists[place]
    others = [other for other in mail.around(place) if other.in_body]
    rivals = [other for other in others if other.is_pointed and mail.kind_in(other) >= FIRM]
    earlier = [other for other in others if other.phrase.start < phrase.start]
    titled = (other for other in mail.places if other.topic == "subject" and other is not place)
    return {
        "wanted": phrase.wanted,
        "wanted_surely": phrase.wanted**4,
        "wanted_at_all": phrase.wanted**0.25,
        "head_wanted": head.wanted if head else 0,
        "count_marked": phrase.counted_by.counts if phrase.counted_by else 0,
        "wanted_elsewhere": max((other.phrase.wanted for other in others), default=0),
        "wanted_with": mail.wanted_with(place) * place.in_body,
        "kind_wanted_elsewhere": max((o.phrase.wanted * mail.kind_in(o) for o in others), default=0),
        "direct": phrase.direct,
        "in_request": phrase.in_request,
        "question": "?" in phrase.cues,
        "clause_asks": "want" in phrase.cues,
        **{cue: cue in phrase.cues for cue in ("had", "trouble", "seen")},
        "part_of_last": any(_is_part_of(place, other, mail) for other in earlier[-2:]),
        "described": not phrase.core,
        "refers_back": phrase.refers_back,
        "asked_later": phrase.asked_later,
        "last_kind": not any(
            mail.kind_in(o) >= FIRM and not o.is_packaging for o in others if o not in earlier
        ),
        "clause_owns": "own" in phrase.cues,
        "several": (phrase.quantity or 0) > 1,
        "one": phrase.quantity == 1,
        "introduced": phrase.introduced,
        "owned": phrase.unwanted,
        "after_want": phrase.after == "want",
        "after_and": phrase.after == "and",
        "after_break": phrase.after in ("end", ",", ";", ":"),
        "after_with": phrase.after in ("with", "mine"),
        "aside": place.topic == "aside",
        "chatter": place.topic == "chatter",
        "subject": place.topic == "subject",
        "head_known": bool(head and head.is_thing and not head.guessed and not head.is_form),
        "head_unknown": bool(head and (head.is_unknown or head.guessed)),
        "head_plural": bool(head and head.is_plural),
        "packed": phrase.words[0].is_form and len(phrase.words) > 1,
        "only_packaging": place.is_packaging,
        "specific": any(word.is_specific for word in phrase.core),
        "length": _any(phrase.core),
        "in_subject": any(word.token.term in other.keys for other in titled for word in phrase.core),
        "best_kind": mail.kind_in(place),
        "best_head": max((found.head for found in fits), default=0),
        "rival": bool(rivals),
        "rival_before": any(r.phrase.sentence == phrase.sentence for r in rivals if r in earlier),
        "rival_after": any(r.phrase.sentence > phrase.sentence for r in rivals),
        "other_kind": max(
            (mail.kind_in(other) for other in others if not (other.phrase.unwanted or other.is_packaging)),
            default=0,
        ),
        "pointed_before": any(o.is_pointed and o.phrase.sentence == phrase.sentence for o in earlier),
        "pointed_elsewhere": any(o.is_pointed and o.phrase.sentence != phrase.sentence for o in others),
    }


def _is_part_of(place: Place, other: Place, mail: Candidates) -> bool:
    """Like the "wine" of "a hamper of cheese and wine"."""
    phrase, best = place.phrase, mail.shortlists[other][:3]
    if phrase.quantity or other.phrase.sentence != phrase.sentence or other.phrase.unwanted:
        return False
    fits = (mail.fit(place, found.product) for found in best if found.kind >= FIRM)
    return any(found.kind < FIRM and phrase.head in found.asked for found in fits)


def of_products(place: Place, fits: Sequence[Fit], mail: Candidates) -> list[Signs]:
    around = mail.around(place)
    top = max((found.score for found in fits), default=0)
    return [
        {
            **_of_words(place, found, fits),
            **_of_name(found),
            **_of_context(place, found, around, mail),
            **_among_siblings(place, found, fits),
            "behind": _some(top - found.score),
        }
        for found in fits
    ]


def _of_words(place: Place, found: Fit, fits: Sequence[Fit]) -> Signs:
    """How much of the phrase the product accounts for."""
    phrase, has = place.phrase, found.asked
    telling = [word for word in phrase.core if not word.is_form or word in has]
    missing = [word for word in telling if word not in has and word not in found.conflicts]
    head = phrase.head
    head_has = has.get(head, 0) if head else 0

    def lead(word: Word) -> float:
        return has.get(word, 0) - max(
            (other.asked.get(word, 0) for other in fits if other is not found), default=0
        )

    def only_others(word: Word) -> float:
        return max(0, -lead(word)) * weight(word)

    most = max(phrase.wanted, 0.01)
    marks = {word: word.wanted / most / word.span for word in phrase.words if not word.is_form or word in has}
    siblings = [other for other in fits if other.kind >= FIRM]
    return {
        "marks_met": sum(mark * has.get(word, 0) for word, mark in marks.items())
        / max(sum(marks.values()), 0.1),
        "marks_missed": _some(sum(mark for word, mark in marks.items() if word not in has)),
        "marks_lead": _some(sum(mark * max(0, lead(word)) for word, mark in marks.items())),
        "marks_lag": _some(sum(mark * max(0, -lead(word)) for word, mark in marks.items())),
        "marks_conflict": max((marks.get(word, 0) for word in found.conflicts), default=0),
        "kind": found.kind,
        "kind_firm": found.kind >= FIRM,
        "kind_in_tail": found.kind_in_tail * (1 - found.kind),
        "nothing_shared": not has,
        "only_details": bool(has) and all(word.is_specific or word.is_form for word in has),
        "head_is_kind": found.head,
        "head_has": head_has,
        "head_missing": bool(
            head and head.is_thing and not head.is_form and not head.guessed and not head_has
        ),
        "head_in_part": bool(head and head.compound and 0 < head_has < 1),
        "covered": sum(has.get(word, 0) for word in telling) / max(len(telling), 1),
        "all_covered": bool(telling) and all(has.get(word, 0) >= FIRM for word in telling),
        "firm": _any(word for word in telling if has.get(word, 0) >= FIRM and not word.is_form),
        "guesses": _any(word for word in telling if 0 < has.get(word, 0) < FIRM),
        "as_written": _any(
            w for w in telling if not w.token.number and any(w.token.term in n.keys for n in found.names)
        ),
        "sizes": _any(word for word in has if word.token.number),
        "model": any(word.token.kind == "code" for word in has),
        "variant": _any(word for word in has if word.is_specific and not word.token.number),
        "tail": _some(sum(strength for word, strength in has.items() if word.in_tail)),
        "tail_missing": _any(w for w in phrase.words if w.in_tail and w not in has and not w.is_unknown),
        "tail_unknown": any(word.in_tail and word not in has for word in phrase.words),
        "things_missing": _any(word for word in missing if word.is_thing and not word.guessed),
        "unknown_missing": _any(word for word in missing if word.is_unknown or word.guessed),
        "specific_missing": _any(word for word in missing if word.is_specific),
        "quality_missing": _any(w for w in missing if w.families and not (w.is_thing or w.is_specific)),
        "size_conflict": any(word.token.number for word in found.conflicts),
        "plain_conflict": found.is_ruled_out,
        "variant_conflict": any(not word.token.number for word in found.conflicts),
        "alone_with": _some(sum(max(0, lead(word)) * weight(word) for word in has)),
        "others_have": _some(sum(map(only_others, phrase.words))),
        "only_of_kind": siblings == [found],
    }


def _among_siblings(place: Place, found: Fit, fits: Sequence[Fit]) -> Signs:
    """For words that choose by comparing: "the big one", "the ordinary kind", "without a lid"."""
    phrase = place.phrase
    siblings = [other for other in fits if other.score > found.score - 0.3 and other.kind >= found.kind]
    chosen = sizes.preferred([other.product for other in siblings], sizes.preference_in(phrase, found.asked))
    extras = len(found.extras) - min(len(other.extras) for other in siblings)
    lacks = [own.lacking for own in found.named if own.lacking or own.in_tail] or [False]
    is_plain = any(own.is_plain for own in found.names[0].words)
    # Of "white gets dirty, so black", the later word counts.
    choosing = sorted(
        (w for w in phrase.words if len({other.asked.get(w, 0) >= FIRM for other in siblings}) > 1),
        key=lambda word: word.token.start,
    )
    return {
        "preferred": 0 if len(chosen) == len(siblings) else 1 if found.product in chosen else -1,
        "extras": _some(extras),
        "plain_with_extras": phrase.plain * _some(extras) * (not is_plain),
        "plain_as_asked": phrase.plain and is_plain,
        "plain_unasked": is_plain and not phrase.plain,
        "said_last": bool(choosing) and found.asked.get(choosing[-1], 0) >= FIRM,
        "lacks_agree": 0 if not any(w.lacking for w in found.asked) else 1 if any(lacks) else -1,
        "lacks_unasked": any(lacks) and not any(word.lacking for word in found.asked),
        "count_in_name": any(own.token.number == str(phrase.quantity) for own in found.spare),
    }


def _said(name: Name, named: dict[Word, float]) -> float:
    words = [own for own in name.words if not own.token.number] or name.words
    return sum(named.get(own, 0) for own in words) / max(len(words), 1)


def _of_name(found: Fit) -> Signs:
    """How much of the product's name the phrase accounts for."""
    name, *aliases = found.names
    spare, written = found.spare, {word.token.term for word in found.asked}
    return {
        "name_said": _said(name, found.named),
        "whole_name": not spare,
        "alias_said": max((_said(alias, found.named) for alias in aliases), default=0) >= PART_OF_COMPOUND,
        "alias_as_written": any({own.token.term for own in alias.words} <= written for alias in aliases),
        "first_word": found.named.get(name.words[0], 0) if name.words else 0,
        "things_spare": _any(own for own in spare if own.is_thing and not own.in_tail and not own.is_form),
        "kind_in_part": any(own.compound and found.named.get(own, 0) < 1 for own in name.heads),
        "kind_unknown": all(own.is_unknown for own in name.heads),
        "only_purpose": bool(found.named) and all(own.in_tail for own in found.named),
        "purpose_spare": any(own.in_tail for own in spare),
    }


def _of_context(place: Place, found: Fit, around: Sequence[Place], mail: Candidates) -> Signs:
    """What the rest of the mail says of the part of the name that the phrase leaves out."""
    spare = [own for name in found.names for own in name.words if found.named.get(own, 0) < FIRM]
    kinds = dict.fromkeys(("sentence", "subject", "elsewhere"), 0.0)
    said: dict[str, dict[Word, float]] = {where: {} for where in (*kinds, "owned", "taken", "marked")}
    contradicted = passed_over = False
    for other in around:
        theirs = mail.fit(other, found.product)
        if other.is_pointed and (best := next(iter(mail.shortlists[other]), theirs)) is not theirs:
            is_sibling = best.names[0].kind == found.names[0].kind
            passed_over |= is_sibling and best.score > theirs.score + 0.3 and not place.is_pointed
        if not theirs.named:
            continue
        is_near = other.in_body == place.in_body and other.phrase.sentence == place.phrase.sentence
        where = "subject" if not other.in_body else "sentence" if is_near else "elsewhere"
        kinds[where] = max(kinds[where], theirs.kind)
        contradicted |= where == "subject" and theirs.kind >= FIRM and bool(theirs.conflicts)
        if other.phrase.unwanted and theirs.kind >= FIRM:
            where = "owned"
        elif other.in_body and other.is_pointed and mail.kind_in(other) >= FIRM > theirs.kind:
            where = "taken"
        for own in theirs.named.keys() & spare:
            if not own.is_form:
                said[where][own] = max(theirs.named[own] / own.span, said[where].get(own, 0))
                marked = other.in_body * (where != "taken") * other.phrase.wanted * theirs.named[own]
                said["marked"][own] = max(marked / own.span, said["marked"].get(own, 0))
    antecedent = mail.antecedents[place]
    before = mail.fit(antecedent, found.product) if antecedent else Fit(found.product, found.names)
    head = place.phrase.head
    builds_on = bool(found.asked) and not (
        head and head.is_thing and not head.is_form and not found.asked.get(head)
    )
    return {
        **{f"kind_{where}": strength * (1 - found.kind) for where, strength in kinds.items()},
        **{f"words_{where}": _some(sum(words.values())) for where, words in said.items()},
        "same_kind_in_subject": kinds["subject"],
        "contradicted": contradicted,
        "passed_over": passed_over,
        "kind_before": before.kind * (1 - found.kind),
        "variant_of_last": before.kind * (1 - found.kind) * builds_on * (not found.conflicts),
        "kept_from_last": _some(sum(before.named.get(own, 0) for own in spare if own.is_specific))
        * before.kind,
    }
