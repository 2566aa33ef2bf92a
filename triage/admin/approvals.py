"""The approval queue. Its card is the inbox's, and posts to the same views."""

from collections.abc import Iterator
from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _

from triage.admin.paging import EndlessAdmin
from triage.inbox import card, teamwork
from triage.models import Approval, Event
from triage.roles import DECIDE
from triage.templatetags.interface import ago, category_label

QUEUE_ORDER = ("-conversation__urgent", "conversation__waiting_since", "pk")
EVERY_STATE = "all"


class StateFilter(admin.SimpleListFilter):
    """Shows the open approvals until another state is chosen."""

    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [*Approval.State.choices, (EVERY_STATE, _("All"))]

    def value(self) -> str:
        return super().value() or Approval.State.OPEN

    def choices(self, changelist: Any) -> Iterator[Any]:
        _no_filter, *states = super().choices(changelist)
        return iter(states)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Approval]) -> QuerySet[Approval]:
        return queryset if self.value() == EVERY_STATE else queryset.filter(state=self.value())


@admin.register(Approval)
class ApprovalAdmin(EndlessAdmin):
    list_display = ("subject", "customer", "categories", "attention", "state", "waiting")
    list_filter = (StateFilter, "needs_person")
    list_select_related = ("conversation",)
    search_fields = ("conversation__subject", "conversation__correspondent")
    show_facets = admin.ShowFacets.NEVER

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        return (
            QUEUE_ORDER if request.GET.get("state", Approval.State.OPEN) == Approval.State.OPEN else ("-pk",)
        )

    def get_urls(self) -> list[URLPattern]:
        following = self.admin_site.admin_view(self.next_view)
        return [path("<int:pk>/next/", following, name="triage_approval_next"), *super().get_urls()]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        approval = self.get_object(request, object_id)
        if approval is None:
            raise Http404
        conversation = approval.conversation
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": _("Approval queue"),
            "workspace": True,
            "card": card.of_approval(approval),
            "conversation": conversation,
            "notes": conversation.events.filter(kind=Event.Kind.NOTED).select_related("actor").order_by("pk"),
            "present": teamwork.others_present(conversation, cast(User, request.user)),
            "may_decide": request.user.has_perm(DECIDE),
            "next": reverse("admin:triage_approval_next", args=[approval.pk]),
        }
        return render(request, "admin/triage/approval/card.html", context)

    def next_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        waiting = Approval.objects.filter(state=Approval.State.OPEN).exclude(pk=pk)
        following = waiting.order_by(*QUEUE_ORDER).first()
        # With none left, this one stays in view, so that it can still be undone.
        return redirect("admin:triage_approval_change", following.pk if following else pk)

    @admin.display(description=_("subject"))
    def subject(self, approval: Approval) -> str:
        return approval.conversation.subject[:90] or str(_("(no subject)"))

    @admin.display(description=_("customer"))
    def customer(self, approval: Approval) -> str:
        return approval.conversation.correspondent_name or approval.conversation.correspondent

    @admin.display(description=_("categories"))
    def categories(self, approval: Approval) -> str:
        return ", ".join(map(category_label, approval.conversation.categories))

    @admin.display(description=_("attention"))
    def attention(self, approval: Approval) -> str:
        marks = ((_("Urgent"), approval.conversation.urgent), (_("Needs a person"), approval.needs_person))
        return ", ".join(str(label) for label, applies in marks if applies)

    @admin.display(description=_("received"))
    def waiting(self, approval: Approval) -> str:
        return ago(approval.conversation.waiting_since)
