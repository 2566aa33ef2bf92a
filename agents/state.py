"""What the agents pass to each other.

All of it is plain JSON data (amounts and times as strings), because it is stored in checkpoints
and in rows. A key added later must be `NotRequired`, or a paused run could not resume.
"""

import operator
from typing import Annotated, Any, Literal, NotRequired, TypedDict

Category = Literal[
    "product", "policy", "meeting", "order", "complaint",
    "business", "other",
    "thanks", "newsletter", "spam", "automated",
]  # fmt: skip
Action = Literal["respond", "notify", "ignore"]
Specialist = Literal["researcher", "inventory", "scheduler"]

BUILT_IN = "built-in"


class Turn(TypedDict):
    """An earlier mail of the conversation."""

    ours: bool
    text: str
    date: str
    answered: bool  # false for a customer's mail that the reply being drafted must also answer
    skus: list[str]  # the products that our reply quoted
    quantities: NotRequired[dict[str, int]]  # of those products, where the customer gave one
    lines: NotRequired[list[str]]  # those among them that were quoted, unless the customer has accepted them
    options: NotRequired[list[str]]  # those that were listed to choose from, if in one list
    offered: list[str]  # the times that our reply offered, in its order
    booked: NotRequired[bool]  # our reply confirmed a meeting


class Mail(TypedDict):
    id: int | None  # the message row; None for an outside client's proposal
    correspondent: str
    sender_name: str
    subject: str
    text: str  # the sender's new text, without quoted history
    date: str
    machine: str | None  # bounce, auto_reply, receipt, list or notification
    attachments: list[str]  # names of files that nobody has read
    calendar: str  # an attached iCalendar object, or ""
    history: list[Turn]  # oldest first
    categories: NotRequired[list[Category]]  # set by a person; the classifier must follow it


class Sentence(TypedDict):
    text: str
    category: Category | None  # None for greetings, small talk and signatures


class Wanted(TypedDict):
    phrase: str
    quantity: int | None


class Reading(TypedDict):
    """The classifier's view of a mail, and of the unanswered ones before it."""

    language: str
    categories: list[Category]
    action: Action
    urgent: bool
    confident: bool
    reason: "Notice"  # why it got these categories, for the approver and for filed mail
    sentences: list[Sentence]
    questions: list[str]  # what the researcher should look up, in the order asked
    order_number: str | None
    assignee: int | None  # a user id, from an owner's rule
    reader: str  # BUILT_IN or the model's name
    accepts: NotRequired[bool]  # it answers our quote by saying that they will buy
    wanted: NotRequired[list[Wanted]]  # products as a chat model read them
    when: NotRequired[str]  # the words that name a time, as a chat model read them


class Notice(TypedDict):
    """A remark for the approver. `text` is a gettext message, translated when it is shown."""

    text: str
    values: dict[str, str]
    needs_person: bool


class Fact(TypedDict):
    """Something that a draft states, and the row that it comes from."""

    kind: Literal["product", "passage", "time"]
    label: str
    detail: str
    url: str  # the row's page in the admin, or ""


class Item(TypedDict):
    sku: str
    name: str
    quantity: int | None
    unit_price: str
    stock: int | None  # None is unknown, not zero
    phrase: str  # the customer's words for it
    product_id: int
    as_of: str  # when the catalogue last confirmed these figures
    unsure: NotRequired[bool]  # the words fit only loosely
    pieces: NotRequired[int]  # what the customer counted, where `quantity` is the packs that hold them


class Choice(TypedDict):
    """Words that fit several products."""

    phrase: str
    quantity: int | None
    options: list[Item]
    nearest: NotRequired[bool]  # none is what was asked for


class Passage(TypedDict):
    file: str
    heading: str
    text: str  # 800 characters at most
    language: str
    url: str
    excerpt: str  # the part of it that bears on the question, as plain text in its own language


class Answer(TypedDict):
    question: str
    passage: Passage | None  # None: the documents don't say
    excerpt: str  # what the reply says: the part of the passage that answers, or its translation
    language: str  # the customer's
    needs_translation: bool
    related: list[Passage]


class Finding(TypedDict):
    confident: bool
    notices: list[Notice]


class OpenQuestion(TypedDict):
    """Something asked about a product that its price and stock do not tell."""

    text: str
    about_restock: bool
    sure: bool


class InventoryFinding(Finding):
    items: list[Item]
    choices: list[Choice]
    not_carried: list[str]  # the customer's words
    described: NotRequired[list[str]]  # those of these and of the choices that a reply should not repeat
    questions: NotRequired[list[OpenQuestion]]
    follows: NotRequired[bool]  # it builds on our last quote
    accepted: NotRequired[bool]  # the customer says that they will buy this


class ResearchFinding(Finding):
    answers: list[Answer]


class Invitation(TypedDict):
    method: Literal["REQUEST", "CANCEL"]
    ics: str


class MeetingFinding(Finding):
    intent: Literal["book", "move", "cancel", "offer", "none"]
    requested_start: str | None
    slots: list[str]  # the time to be booked, or the times offered
    change_id: int | None  # the calendar change that approving carries out
    effect: Notice | None  # that change in words
    invitation: Invitation | None  # set once the change has been carried out
    details: dict[str, Any]  # the scheduler's own


class Findings(TypedDict, total=False):
    researcher: ResearchFinding
    inventory: InventoryFinding
    scheduler: MeetingFinding


class Section(TypedDict):
    """A part of a reply, composed by code from one finding."""

    text: str
    facts: list[Fact]
    notices: list[Notice]


class Draft(TypedDict):
    body: str
    author: str  # BUILT_IN or the model's name
    composed: str  # the built-in reply, against which a later change of facts is worked out
    edited: NotRequired[str]  # `body` with a person's edits to an earlier version carried over
    facts: list[Fact]
    notices: list[Notice]


class Revision(TypedDict, total=False):
    """What an approver asks to have changed. An empty one only brings the facts up to date."""

    instruction: str
    line: int  # index into `items`; one past the end adds a line
    choice: int  # index into `choices`, settled by `sku`
    sku: str
    quantity: int  # 0 removes the line
    answer: int  # index into `answers`
    related: int  # index into that answer's `related`; -1 uses no passage
    start: str


class Decision(TypedDict):
    """The value that resumes a paused run."""

    verdict: Literal["approve", "reject", "revise"]
    version: int
    body: str  # the text of that version, a person's edits included
    revision: NotRequired[Revision]


class Step(TypedDict):
    agent: str
    tool: str
    result: str
    started: str
    milliseconds: int
    failed: bool
    model_call: bool


def _merge(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {**old, **new}


class State(TypedDict, total=False):
    mail: Mail
    reading: Reading
    findings: Annotated[Findings, _merge]
    failures: Annotated[dict[str, str], _merge]  # specialist -> why it could not report
    draft: Draft
    candidate: Draft | None  # a chat model's draft, until the reviewer has seen it
    objections: list[str]  # the reviewer's reasons against the model's drafts, one a try
    changes: list[Notice]  # what changed since the last version
    instruction: str
    decision: Decision
    outcome: Literal["filed", "notified", "rejected", "approved"]
    steps: Annotated[list[Step], operator.add]


def products_named(findings: Findings) -> list[Item]:
    return listed_in(findings["inventory"]) if "inventory" in findings else []


def listed_in(finding: InventoryFinding) -> list[Item]:
    """The products that a draft quotes, then those that it offers."""
    return [*finding["items"], *(option for choice in finding["choices"] for option in choice["options"])]
