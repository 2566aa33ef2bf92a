"""Fills in what a mention leaves unsaid from the others in its text."""

from agents.scheduler.grammar.mentions import Mention
from agents.scheduler.grammar.roles import Context
from agents.scheduler.grammar.said import DAY_KEYS, HOUR_KEYS, only

_OF_THE_DAY = DAY_KEYS | {"which", "year", "bound", "through", "week_of", "days_later", "month_part"}


def completed(found: list[Mention], context: Context) -> list[Mention]:
    """Lets mentions lend each other what they lack: “Tuesday at 3 or 4”, “next week. Maybe Friday?”."""
    lent: list[Mention] = []
    for index, mention in enumerate(found):
        others = [*reversed(found[:index]), *found[index + 1 :]]
        others.sort(key=lambda other: other.sentence != mention.sentence)
        if not mention.has_day and (lender := next((other for other in others if other.has_day), None)):
            mention.said = only(lender.said, _OF_THE_DAY | {"part"}) | mention.said
            if not lender.has_hour and not context.is_alternative(lender):
                lent.append(lender)
        elif set(mention.said) & (DAY_KEYS | {"which"}) in ({"weekday"}, {"stretch"}):
            weeks = [other for other in others if "week" in other.said]
            if weeks and ("weekday" not in weeks[0].said or context.is_alternative(mention)):
                mention.said["week"] = weeks[0].said["week"]
            elif dated := [other for other in others if other.said.get("week_of")]:
                mention.said = only(dated[0].said, _OF_THE_DAY) | mention.said
        following = found[index + 1] if index + 1 < len(found) else None
        bare = not mention.has_hour and "part" not in mention.said and "week" not in mention.pieces[0].said
        if bare and following and following.has_day and context.is_alternative(mention):
            mention.said |= only(following.said, HOUR_KEYS | {"part", "between", "zone"})
    return [mention for mention in found if not any(mention is lender for lender in lent)]


def lend_refused_day(ruled_out: list[Mention], asked: list[Mention]) -> None:
    """“I can't on Tuesday at 2. How about 3?”"""
    refused = [mention for mention in ruled_out if mention.has_day and "clock" in mention.said]
    for mention in asked:
        if len(refused) == 1 and "clock" in mention.said and not mention.has_day:
            mention.said |= only(refused[0].said, _OF_THE_DAY)


def lend_day_of_an_aside(asides: list[Mention], asked: list[Mention]) -> None:
    """“My train gets in at 1 on Friday. Could we meet at 3?”"""
    for mention in asked:
        if mention.has_day or "clock" not in mention.said:
            continue
        lenders = [
            aside
            for aside in asides
            if aside.has_day
            and aside.start < mention.start
            and mention.sentence - aside.sentence <= 1
            and not {"bound", "through"} & set(aside.said)
        ]
        if lenders:
            mention.said = only(lenders[-1].said, _OF_THE_DAY) | mention.said | {"borrowed": True}
