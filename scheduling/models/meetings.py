"""Meetings, and the changes to them that wait for a person's approval."""

import uuid
from datetime import datetime

from django.contrib.postgres.constraints import ExclusionConstraint
from django.contrib.postgres.fields import DateTimeRangeField, RangeOperators
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Appointment(models.Model):
    """Who is met, when and about what."""

    start = models.DateTimeField(_("start"), db_index=True)
    end = models.DateTimeField(_("end"))
    attendee = models.CharField(_("attendee"), max_length=320, db_index=True)  # in lower case
    name = models.CharField(_("name"), max_length=200, blank=True)
    subject = models.CharField(_("subject"), max_length=200, blank=True)
    language = models.CharField(_("language"), max_length=8)
    their_uid = models.CharField(
        max_length=255, blank=True, help_text="Of the invitation with which the attendee asked."
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name or self.attendee


class Meeting(Appointment):
    class Status(models.TextChoices):
        BOOKED = "booked", _("Booked")
        CANCELLED = "cancelled", pgettext_lazy("meeting", "Cancelled")

    class Response(models.TextChoices):
        """The values are iCalendar's PARTSTAT."""

        NONE = "NEEDS-ACTION", _("No answer yet")
        ACCEPTED = "ACCEPTED", _("Accepted")
        TENTATIVE = "TENTATIVE", _("Maybe")
        DECLINED = "DECLINED", _("Declined")

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    sequence = models.PositiveIntegerField(default=0)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.BOOKED)
    response = models.CharField(
        _("attendee's answer"), max_length=12, choices=Response, default=Response.NONE
    )
    confirmation_failed = models.BooleanField(_("confirmation not sent"), default=False)
    written_sequence = models.PositiveIntegerField(null=True, help_text="The version that CalDAV has.")
    updated_at = models.DateTimeField(_("updated"), default=timezone.now)

    class Meta:
        verbose_name = _("meeting")
        verbose_name_plural = _("meetings")
        ordering = ["start"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(start__lt=models.F("end")), name="meeting_has_a_length"
            ),
            ExclusionConstraint(
                name="no_overlapping_meetings",
                expressions=[
                    (
                        models.Func("start", "end", function="TSTZRANGE", output_field=DateTimeRangeField()),
                        RangeOperators.OVERLAPS,
                    )
                ],
                condition=models.Q(status="booked"),
            ),
        ]


class CalendarChangeQuerySet(models.QuerySet["CalendarChange"]):
    def waiting(self) -> "CalendarChangeQuerySet":
        return self.filter(state__in=(CalendarChange.State.PROPOSED, CalendarChange.State.APPROVED))

    def holding(self, now: datetime | None = None) -> "CalendarChangeQuerySet":
        return self.waiting().filter(held_until__gt=now or timezone.now())


class CalendarChange(Appointment):
    """A booking, move or cancellation. Until it is carried out, it holds the time that it asks for."""

    class Kind(models.TextChoices):
        BOOK = "book"
        MOVE = "move"
        CANCEL = "cancel"

    class State(models.TextChoices):
        PROPOSED = "proposed"
        APPROVED = "approved"
        DONE = "done"
        RELEASED = "released"

    kind = models.CharField(max_length=6, choices=Kind)
    state = models.CharField(max_length=8, choices=State, default=State.PROPOSED, db_index=True)
    meeting = models.ForeignKey(Meeting, models.CASCADE, null=True, related_name="changes")
    reference = models.CharField(max_length=64, help_text="The request that this change answers.")
    outside = models.BooleanField(default=False, help_text="Proposed by an outside MCP client.")
    held_until = models.DateTimeField(null=True)

    objects = CalendarChangeQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reference"],
                condition=models.Q(state__in=["proposed", "approved"]),
                name="one_waiting_change_per_request",
            )
        ]
        indexes = [models.Index(fields=["reference"], name="change_by_reference")]
