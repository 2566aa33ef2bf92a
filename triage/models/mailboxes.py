"""The mail accounts that the inbox works."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Mailbox(models.Model):
    address = models.EmailField(_("e-mail address"), unique=True)

    def __str__(self) -> str:
        return self.address
