"""A run of the agents, its drafts, and the approval that it waits for."""

import uuid

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class RunQuerySet(models.QuerySet["Run"]):
    def unstarted(self) -> "RunQuerySet":
        """Neither paused nor ended yet."""
        return self.filter(finished_at=None, approval=None)


class Run(models.Model):
    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="runs")
    # Empty for an outside client's proposal.
    message = models.ForeignKey("Message", models.CASCADE, null=True, related_name="runs")
    proposal_id = models.BigIntegerField(null=True, unique=True, help_text="The calendar change.")
    reopens = models.ForeignKey(
        "Approval", models.CASCADE, null=True, related_name="+", help_text="Whose reply went out of date."
    )
    thread_id = models.UUIDField(default=uuid.uuid4, unique=True)
    graph_version = models.PositiveSmallIntegerField()
    reading = models.JSONField(default=dict)  # agents.state.Reading
    steps = models.JSONField(default=list)  # list[agents.state.Step]
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, help_text="From then on it needs no checkpoint.")

    objects = RunQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["conversation"], condition=models.Q(finished_at=None), name="run_unfinished")
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def thread(self) -> str:
        return str(self.thread_id)

    @property
    def model_calls(self) -> int:
        return sum(step["model_call"] for step in self.steps)


class Approval(models.Model):
    class State(models.TextChoices):
        OPEN = "open", _("Open")
        DECIDED = "decided", _("Decided")  # can be undone until a worker claims it
        CLAIMED = "claimed", _("Being carried out")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        SUPERSEDED = "superseded", _("Superseded")

    LIVE = (State.OPEN, State.DECIDED, State.CLAIMED)

    conversation = models.ForeignKey("Conversation", models.CASCADE, related_name="approvals")
    run = models.OneToOneField(Run, models.CASCADE, related_name="approval")
    state = models.CharField(_("state"), max_length=12, choices=State, default=State.OPEN, db_index=True)
    version = models.PositiveIntegerField(default=0, help_text="Of the current draft.")
    needs_person = models.BooleanField(_("needs a person"), default=False)
    decision = models.JSONField(null=True, blank=True)  # agents.state.Decision
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    automatic = models.BooleanField(default=False)
    resume_at = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True, help_text="Why the last decision could not be carried out.")
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("approval")
        verbose_name_plural = _("approvals")
        permissions = [("decide_approval", "Can approve, edit and reject drafts")]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation"],
                condition=models.Q(state__in=["open", "decided", "claimed"]),
                name="one_open_approval_per_conversation",
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def current_draft(self) -> "Draft":
        return self.drafts.get(version=self.version)

    @property
    def verdict(self) -> str:
        return str(self.decision["verdict"]) if self.decision else ""


class Draft(models.Model):
    approval = models.ForeignKey(Approval, models.CASCADE, related_name="drafts")
    version = models.PositiveIntegerField()
    interrupt_id = models.CharField(max_length=64, help_text="The pause that this version answers.")
    to = models.CharField(max_length=320)
    cc = ArrayField(models.TextField(), default=list, blank=True)
    subject = models.TextField()
    body = models.TextField(help_text="As the agents wrote it.")
    text = models.TextField(help_text="With a person's edits: this is what goes out.")
    edited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    author = models.CharField(max_length=200, help_text="“built-in”, or the chat model's name.")
    findings = models.JSONField(default=dict)  # agents.state.Findings
    facts = models.JSONField(default=list)  # list[agents.state.Fact]
    notices = models.JSONField(default=list)  # list[agents.state.Notice]
    changes = models.JSONField(default=list)  # list[agents.state.Notice], since the version before
    skus = ArrayField(models.TextField(), default=list, blank=True, help_text="Quoted or offered.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["approval", "version"], name="one_draft_per_version")]

    def __str__(self) -> str:
        return f"Draft {self.version} of approval {self.approval_id}"

    @property
    def change_id(self) -> int | None:
        """The calendar change that approving this draft carries out."""
        change: int | None = self.findings.get("scheduler", {}).get("change_id")
        return change

    @property
    def edited(self) -> bool:
        return self.text != self.body
