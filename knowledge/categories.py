"""The categories of mail, by name."""

from django.utils.translation import gettext_lazy as _

LABELS = {
    "product": _("Product"),
    "policy": _("Policy"),
    "meeting": _("Meeting"),
    "order": _("Order"),
    "complaint": _("Complaint"),
    "business": _("Business"),
    "other": _("Other"),
    "thanks": _("Thanks"),
    "newsletter": _("Newsletter"),
    "spam": _("Spam"),
    "automated": _("Automated"),
}
FILED = ("thanks", "newsletter", "spam", "automated")
