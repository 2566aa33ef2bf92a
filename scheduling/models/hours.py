"""When the shop takes meetings. With no rows at all, the defaults apply."""

from datetime import date

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from config.encryption import EncryptedTextField
from config.kept import kept
from config.queries import prepared

SHORTEST_MINUTES, LONGEST_MINUTES = 5, 480


class Calendar(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    length_minutes = models.PositiveSmallIntegerField(
        _("length of a meeting, in minutes"),
        default=30,
        validators=[MinValueValidator(SHORTEST_MINUTES), MaxValueValidator(LONGEST_MINUTES)],
    )
    buffer_minutes = models.PositiveSmallIntegerField(
        _("buffer, in minutes"),
        default=0,
        validators=[MaxValueValidator(240)],
        help_text=_("Kept free before and after each meeting and busy time."),
    )
    notice_hours = models.PositiveSmallIntegerField(
        _("minimum notice, in hours"),
        default=2,
        validators=[MaxValueValidator(24 * 60)],
        help_text=_("No time sooner than this is offered."),
    )
    hold_hours = models.PositiveSmallIntegerField(
        _("hold, in hours"),
        default=48,
        validators=[MinValueValidator(1)],
        help_text=_("How long a time is kept for a customer while its approval waits."),
    )
    location = models.CharField(
        _("place"), max_length=300, blank=True, help_text=_("An address or a video link, for invitations.")
    )
    feed_token = EncryptedTextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("meeting settings")
        verbose_name_plural = _("meeting settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_calendar")]

    def __str__(self) -> str:
        return str(_("Meeting settings"))

    @staticmethod
    def current() -> "Calendar":
        return next(iter(_calendars()), None) or Calendar()


@kept(Calendar)
@prepared
def _calendars() -> models.QuerySet[Calendar]:
    return Calendar.objects.all()


class OpeningHours(models.Model):
    """One stretch of a weekday, on the shop's wall clock. Two rows leave a break for lunch."""

    calendar = models.ForeignKey(Calendar, models.CASCADE, related_name="hours")
    weekday = models.PositiveSmallIntegerField(_("weekday"), choices=WEEKDAYS)
    opens = models.TimeField(_("from"))
    closes = models.TimeField(_("until"))

    class Meta:
        verbose_name = _("opening hours")
        verbose_name_plural = _("opening hours")
        ordering = ["weekday", "opens"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(opens__lt=models.F("closes")),
                name="opens_before_it_closes",
                violation_error_message=_("The hours must end after they begin."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_weekday_display()} {self.opens:%H:%M}–{self.closes:%H:%M}"


class ClosedDay(models.Model):
    calendar = models.ForeignKey(Calendar, models.CASCADE, related_name="closed_days")
    first = models.DateField(_("day"))
    last = models.DateField(_("last day, if several"), null=True, blank=True)
    yearly = models.BooleanField(_("every year"), default=False)
    reason = models.CharField(_("reason"), max_length=100, blank=True)

    class Meta:
        verbose_name = _("holiday or closed day")
        verbose_name_plural = _("holidays and closed days")
        ordering = ["first"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(last=None) | models.Q(last__gte=models.F("first")),
                name="closed_days_in_order",
                violation_error_message=_("The last day cannot come before the first."),
            )
        ]

    def __str__(self) -> str:
        return self.reason or self.first.isoformat()

    def covers(self, day: date) -> bool:
        last = self.last or self.first
        if not self.yearly:
            return self.first <= day <= last
        begins, asked, ends = ((each.month, each.day) for each in (self.first, day, last))
        if last.year > self.first.year:  # over the new year
            return asked >= begins or asked <= ends
        return begins <= asked <= ends
