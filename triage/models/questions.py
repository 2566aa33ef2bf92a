"""A question that a member of staff put to the agents on the Ask page."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


class StaffQuestion(models.Model):
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.TextField()
    steps = models.JSONField(default=list)  # list[agents.state.Step], growing while a worker is on it
    reply = models.JSONField(null=True)  # agents.ask.results.Reply
    failed = models.BooleanField(default=False)
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    started_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def pending(self) -> bool:
        """False, too, once its task must have been lost or killed."""
        deadline = (self.started_at or self.asked_at) + timedelta(seconds=settings.MAILROOM_TASK_SECONDS)
        return self.reply is None and not self.failed and timezone.now() < deadline
