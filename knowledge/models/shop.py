"""The shop's profile and its own wording."""

from zoneinfo import ZoneInfo, available_timezones

from babel.numbers import is_currency
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from config.kept import kept
from config.queries import prepared
from knowledge import languages


def validate_timezone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(_("“%(name)s” is not a time zone, like America/Sao_Paulo.") % {"name": name})


def validate_currency(code: str) -> None:
    if not is_currency(code):
        raise ValidationError(_("“%(code)s” is not a currency code, like BRL or EUR.") % {"code": code})


def validate_order_url(pattern: str) -> None:
    if not pattern.startswith(("https://", "http://")) or "{number}" not in pattern:
        raise ValidationError(_("Give a web address with {number} where the order number goes."))


class Shop(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("name"), max_length=200)
    address = models.EmailField(_("e-mail address"))
    currency = models.CharField(_("currency"), max_length=3, default="USD", validators=[validate_currency])
    timezone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[validate_timezone])
    language = models.CharField(_("language"), max_length=8, default="en", choices=languages.choices)
    order_url = models.CharField(
        _("order page"),
        max_length=500,
        blank=True,
        validators=[validate_order_url],
        help_text=_("Links order numbers for staff, like https://shop.example/admin/orders/{number}"),
    )
    alert_address = models.EmailField(
        _("alert address"), blank=True, help_text=_("Told at once when urgent mail arrives.")
    )
    allow_private_urls = models.BooleanField(
        _("allow private web addresses"),
        default=False,
        help_text=_("Lets catalogues, documents and calendars be fetched from your own network."),
    )

    class Meta:
        verbose_name = _("shop")
        verbose_name_plural = _("shop")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_shop")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def current() -> "Shop":
        """The profile, or an unsaved one with the defaults until the owner fills it in."""
        return next(iter(_shops()), None) or Shop()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


@kept(Shop)
@prepared
def _shops() -> models.QuerySet[Shop]:
    return Shop.objects.all()


class Wording(models.Model):
    """The owner's version of one sentence of the composed replies."""

    language = models.CharField(_("language"), max_length=8, choices=languages.choices)
    key = models.CharField(_("sentence"), max_length=100)
    text = models.TextField(_("text"), blank=True)

    class Meta:
        verbose_name = _("reply wording")
        verbose_name_plural = _("reply wording")
        constraints = [models.UniqueConstraint(fields=["language", "key"], name="one_wording_per_sentence")]

    def __str__(self) -> str:
        return f"{self.key} ({self.language})"
