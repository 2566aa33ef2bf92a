"""Puts the sections of a reply between a greeting and a closing."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

from agents.gaps import gap
from agents.notices import notice
from agents.questions import speaks_of
from agents.replies import answers, caveats, meeting, quote
from agents.replies.names import name_to_greet
from agents.state import BUILT_IN, Draft, Notice, Reading, Section, Specialist, State
from knowledge.models import Shop
from knowledge.wording import Phrases

TOPIC: dict[Specialist, str] = {"inventory": "product", "researcher": "policy", "scheduler": "meeting"}

COMPLAINT = gettext_noop("This is a complaint. The draft only acknowledges it: say what you will do.")
ORDER = gettext_noop("This is about an order, which Mailroom cannot look up. The draft promises nothing.")
UNSURE = gettext_noop("Mailroom is not sure that it understood this mail. Read it before you approve.")
UNREAD = gettext_noop("Mailroom did not read the attached files: %(names)s")
FAILED = gettext_noop("Part of the mail is unanswered, because a look-up failed: %(cause)s")
NOTHING_FOUND = gettext_noop("Mailroom found nothing to answer this mail with.")


@dataclass(frozen=True)
class Letter:
    body: str
    sections: dict[Specialist, Section]
    notices: list[Notice]

    def as_draft(self) -> Draft:
        facts = [fact for section in self.sections.values() for fact in section["facts"]]
        return Draft(body=self.body, author=BUILT_IN, composed=self.body, facts=facts, notices=self.notices)


def compose(state: State) -> Letter:
    mail, reading, failures = state["mail"], state["reading"], state.get("failures", {})
    phrases = Phrases(reading["language"])
    sections = _sections(state, phrases)
    notices = _about_the_mail(state)
    for name, section in sections.items():
        notices += [*state["findings"][name]["notices"], *section["notices"]]
    notices += caveats.notices_of(state)

    middle = [section["text"] for section in sections.values() if section["text"]]
    for failed, why in failures.items():
        middle.append(gap(phrases(f"letter.missing_{failed}")))
        notices.append(notice(FAILED, needs_person=True, cause=why))
    if not middle and not _is_about_an_order(reading):
        middle.append(gap(phrases("letter.missing_answer")))
        notices.append(notice(NOTHING_FOUND, needs_person=True))

    greeted = name_to_greet(mail["sender_name"], mail["text"])
    paragraphs = [
        phrases("letter.hello_name", name=greeted) if greeted else phrases("letter.hello"),
        _opening(state, phrases),
        *middle,
        _ending(state, sections, phrases),
        phrases("letter.goodbye", shop=Shop.current().name),
    ]
    body = "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph.strip())
    unique = [remark for index, remark in enumerate(notices) if remark not in notices[:index]]
    return Letter(body, sections, unique)


def _sections(state: State, phrases: Phrases) -> dict[Specialist, Section]:
    """In the order in which the customer asked."""
    findings = state.get("findings", {})
    sections: dict[Specialist, Section] = {}
    if "inventory" in findings:
        research = findings["researcher"]["answers"] if "researcher" in findings else []
        passages = [answer["passage"] for answer in research if answer["passage"]]
        documented = [
            words
            for words in findings["inventory"]["not_carried"]
            if any(speaks_of(passage, words, phrases.language) for passage in passages)
        ]
        sections["inventory"] = quote.compose(
            findings["inventory"], phrases, answered=bool(passages), documented=documented
        )
    if "researcher" in findings:
        sections["researcher"] = answers.compose(findings["researcher"], phrases)
    if "scheduler" in findings:
        sections["scheduler"] = meeting.compose(findings["scheduler"], phrases)
    asked = [*(sentence["category"] for sentence in state["reading"]["sentences"]), *TOPIC.values()]
    return {name: sections[name] for name in sorted(sections, key=lambda name: asked.index(TOPIC[name]))}


def _is_about_an_order(reading: Reading) -> bool:
    return "order" in reading["categories"] or "complaint" in reading["categories"]


def _opening(state: State, phrases: Phrases) -> str:
    mail, reading = state["mail"], state["reading"]
    if mail["id"] is None:
        return ""
    if not _is_about_an_order(reading):
        we_have_written = any(turn["ours"] for turn in mail["history"])
        return phrases("letter.thanks_again" if we_have_written else "letter.thanks")
    number = reading["order_number"]
    opening = phrases(f"letter.{_matter(reading)}{'_numbered' if number else ''}", number=number or "")
    if reading["urgent"]:
        opening += f" {phrases('letter.urgent')}"
    if _matter(reading) == "order" and not number:
        opening += f" {phrases('letter.order_ask_number')}"
    return opening


def _ending(state: State, sections: dict[Specialist, Section], phrases: Phrases) -> str:
    """An invitation to write again, unless the reply has already made one or asked a question."""
    reading = state["reading"]
    if _is_about_an_order(reading):
        # After the answers, so that an apology is not followed at once by a demand.
        asks = _matter(reading) == "complaint" and not reading["order_number"]
        return phrases("letter.complaint_ask_number") if asks else ""
    we_ask = "inventory" in sections and "?" in sections["inventory"]["text"]
    return "" if we_ask or "scheduler" in sections else phrases("letter.offer_help")


def _matter(reading: Reading) -> str:
    return "complaint" if "complaint" in reading["categories"] else "order"


def _about_the_mail(state: State) -> list[Notice]:
    reading, attachments = state["reading"], state["mail"]["attachments"]
    notices = []
    if _is_about_an_order(reading):
        notices.append(notice(COMPLAINT if _matter(reading) == "complaint" else ORDER, needs_person=True))
    if not reading["confident"]:
        notices.append(notice(UNSURE, needs_person=True))
    if attachments:
        notices.append(notice(UNREAD, needs_person=True, names=", ".join(attachments)))
    return notices
