"""Who may do what. A viewer reads, staff also approve and write, and an owner also sets things up."""

from django.contrib.auth.models import Group, Permission, User
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

READ = "triage.view_conversation"
DECIDE = "triage.decide_approval"
SET_UP = "knowledge.change_shop"


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    STAFF = "staff", _("Staff")
    OWNER = "owner", _("Owner")


_VIEWER_SEES = ("conversation", "message", "approval", "outgoing", "product", "document", "meeting")
_STAFF_KEEPS = ("savedreply", "product", "savedanswer", "translation")


def _codenames(role: Role) -> list[str]:
    names = [f"view_{model}" for model in _VIEWER_SEES]
    if role == Role.STAFF:
        names += [f"{verb}_{model}" for model in _STAFF_KEEPS for verb in ("view", "add", "change")]
        names += ["decide_approval", "delete_savedreply"]
    return names


def sync_groups(**_signal: object) -> None:
    """Owners are superusers; the other roles are groups, kept up to date after each migration."""
    for role in (Role.VIEWER, Role.STAFF):
        group, _created = Group.objects.get_or_create(name=role.value)
        group.permissions.set(Permission.objects.filter(codename__in=_codenames(role)))


@transaction.atomic
def give_role(user: User, role: Role) -> None:
    # Everyone is "staff" to Django, because the admin and the inbox are one site.
    user.is_staff, user.is_superuser = True, role == Role.OWNER
    user.save()
    user.groups.set(Group.objects.filter(name=role.value))


def role_of(user: User) -> Role:
    if user.is_superuser:
        return Role.OWNER
    return Role.STAFF if any(group.name == Role.STAFF for group in user.groups.all()) else Role.VIEWER
