"""What every process of one installation shares."""

import socket

from django.db import models
from django.utils import timezone

from config import pulse


class Installation(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    key_fingerprint = models.CharField(max_length=64)
    checkpointer_version = models.CharField(max_length=32, blank=True)
    restored_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_installation")]

    def __str__(self) -> str:
        return self.key_fingerprint[:8]


class Heartbeat(models.Model):
    """When a part (`workers`, `approvals`, `clock`, `fetcher`, `model`) last reported, and how it was."""

    part = models.CharField(max_length=40, primary_key=True)
    host = models.CharField(max_length=255)
    seen_at = models.DateTimeField()
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.part

    @classmethod
    def record(cls, part: str, *, error: str = "") -> None:
        pulse.beat()  # first, because a process that cannot reach the database is not hung
        Heartbeat.objects.bulk_create(
            [cls(part=part, host=socket.gethostname(), seen_at=timezone.now(), error=error)],
            update_conflicts=True,
            unique_fields=["part"],
            update_fields=["host", "seen_at", "error"],
        )


class ModelPace(models.Model):
    """The longest that a chat model has lately kept silent before it went on to answer."""

    name = models.TextField(primary_key=True)
    longest_silence = models.FloatField(help_text="In seconds.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
