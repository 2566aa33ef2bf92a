"""The calendar as the scheduler sees it: typed calls to the MCP server, each recorded as a step."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from agents.mcp.results import Agenda, ChangeKind, FreeSlots, Outcome, ProposalResult, Recorded
from agents.scheduler.case import Case
from agents.trace import Trace

Result = TypeVar("Result", bound=BaseModel)

EVERY_SLOT = 10_000
CARRIED_OUT_BY = {"book": "book_meeting", "move": "reschedule_meeting", "cancel": "cancel_meeting"}


class Calendar:
    def __init__(self, reference: str, trace: Trace) -> None:
        self.reference, self.trace = reference, trace

    def agenda(self, *, attendee: str = "", change_id: int | None = None) -> Agenda:
        return self._call(
            "list_meetings",
            Agenda,
            lambda agenda: f"{len(agenda.meetings)} booked",
            attendee=attendee,
            change_id=change_id,
        )

    def free_slots(
        self, case: Case, start: datetime, end: datetime, also: Sequence[datetime]
    ) -> list[datetime]:
        return self._call(
            "find_free_slots",
            FreeSlots,
            lambda free: f"{len(free.slots)} free from {start:%Y-%m-%d} to {end:%Y-%m-%d}",
            start=start,
            end=end,
            also=also,
            limit=EVERY_SLOT,
            **case.model_dump(include={"attendee", "meeting_id", "minutes", "invitation_uid"}),
        ).slots

    def propose(self, case: Case, start: datetime | None) -> ProposalResult:
        fields = {
            "attendee",
            "kind",
            "meeting_id",
            "name",
            "subject",
            "language",
            "minutes",
            "invitation_uid",
        }
        return self._call(
            "propose_meeting",
            ProposalResult,
            lambda proposal: f"{proposal.kind} {proposal.start:%Y-%m-%d %H:%M}: {proposal.state}",
            start=start,
            **case.model_dump(include=fields),
        )

    def carry_out(self, kind: ChangeKind, change_id: int) -> Outcome:
        return self._call(
            CARRIED_OUT_BY[kind],
            Outcome,
            lambda outcome: f"{outcome.meeting.start:%Y-%m-%d %H:%M}: {outcome.meeting.status}",
            change_id=change_id,
        )

    def release_hold(self) -> None:
        self._call("release_hold", Recorded, lambda released: "released" if released.found else "none held")

    def record_response(self, **answer: object) -> bool:
        return self._call(
            "record_response",
            Recorded,
            lambda recorded: str(answer["response"]) if recorded.found else "not this sender's meeting",
            **answer,
        ).found

    def _call(
        self, tool: str, returns: type[Result], summary: Callable[[Result], str], /, **arguments: object
    ) -> Result:
        from agents.mcp import client  # most mail is not about meetings, and need not load MCP

        with self.trace.step(tool) as step:
            result = returns.model_validate(
                client.call(tool, to_jsonable_python(arguments), reference=self.reference)
            )
            step["result"] = summary(result)
        return result
