"""The shop's own calendars, whose events are busy times."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from config.encryption import EncryptedTextField


class ExternalCalendar(models.Model):
    class Kind(models.TextChoices):
        ICS = "ics", _("ICS address (read only)")
        CALDAV = "caldav", _("CalDAV")

    name = models.CharField(_("name"), max_length=100)
    kind = models.CharField(_("kind"), max_length=6, choices=Kind, default=Kind.ICS)
    # A private ICS address is itself the secret.
    url = EncryptedTextField(_("address"))
    username = models.CharField(_("user name"), max_length=200, blank=True)
    password = EncryptedTextField(_("password"), blank=True)
    receives_meetings = models.BooleanField(
        _("write meetings here"), default=False, help_text=_("For one CalDAV calendar.")
    )
    active = models.BooleanField(_("active"), default=True)
    busy = models.JSONField(default=list, editable=False, help_text="As last read, for the week view only.")
    read_at = models.DateTimeField(_("last read"), null=True, editable=False)
    error = models.TextField(_("problem"), blank=True, editable=False)

    class Meta:
        verbose_name = _("connected calendar")
        verbose_name_plural = _("connected calendars")
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(receives_meetings=False) | models.Q(kind="caldav"),
                name="only_caldav_is_written",
                violation_error_message=_("Meetings can only be written to a CalDAV calendar."),
            ),
            models.UniqueConstraint(
                fields=["receives_meetings"],
                condition=models.Q(receives_meetings=True),
                name="one_calendar_is_written",
                violation_error_message=_("Meetings are already written to another calendar."),
            ),
        ]

    def __str__(self) -> str:
        return self.name
