from django.conf import settings
from django.db import models


class Trial(models.Model):
    """A mail typed in to see what the agents make of it. Only each person's latest is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    text = models.TextField()
    result = models.JSONField(null=True)  # `reading` and `draft` of agents.state.State, or `error`

    def __str__(self) -> str:
        return self.text[:60]
