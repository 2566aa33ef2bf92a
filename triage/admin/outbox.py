"""The outbox as a list: what left, what is waiting and why, and trying many again at once."""

from collections.abc import Callable

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from config.errors import MailroomError
from config.stored_text import translated
from triage import outbox
from triage.admin.paging import EndlessAdmin
from triage.models import Outgoing
from triage.roles import DECIDE

State = Outgoing.State
COLOURS: dict[str, str] = {
    State.SENT: "success",
    State.UNCERTAIN: "warning",
    State.FAILED: "danger",
    State.BOUNCED: "danger",
}


@admin.register(Outgoing)
class OutgoingAdmin(EndlessAdmin):
    list_display = ["subject", "recipients", "condition", "cause", "sent_at"]
    list_filter = ["state", "mailbox"]
    search_fields = ["subject", "to"]
    ordering = ["-pk"]
    actions = ["try_again", "confirm", "give_up"]
    fields = [
        "thread", "state", "problem", "mailbox", "recipients", "subject", "body", "message_id", "attempts",
        "send_at", "sent_at", "copy_error",
    ]  # fmt: skip
    readonly_fields = ["thread", "problem", "recipients"]

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(DECIDE)

    @admin.display(description=_("recipients"))
    def recipients(self, outgoing: Outgoing) -> str:
        return ", ".join([*outgoing.to, *outgoing.cc])

    @admin.display(description=_("state"))
    @display(label=COLOURS)
    def condition(self, outgoing: Outgoing) -> tuple[str, str]:
        return outgoing.state, outgoing.get_state_display()

    @admin.display(description=_("problem"))
    def cause(self, outgoing: Outgoing) -> str:
        return Truncator(self.problem(outgoing)).chars(120)

    @admin.display(description=_("problem"))
    def problem(self, outgoing: Outgoing) -> str:
        return translated(outgoing.error) or "-"

    @admin.display(description=_("conversation"))
    def thread(self, outgoing: Outgoing) -> str:
        url = reverse("conversation", args=[outgoing.conversation_id])
        return format_html('<a class="text-link" href="{}">{}</a>', url, _("Open the conversation"))

    @admin.action(description=_("Try again now"), permissions=["decide"])
    def try_again(self, request: HttpRequest, selected: QuerySet[Outgoing]) -> None:
        if selected.filter(state=State.UNCERTAIN).exists():
            text = _("An uncertain mail may have arrived. Send it again from its conversation, if at all.")
            messages.warning(request, text)
        _apply(outbox.retry, request, selected.exclude(state=State.UNCERTAIN))

    @admin.action(description=_("Mark uncertain mail as sent"), permissions=["decide"])
    def confirm(self, request: HttpRequest, selected: QuerySet[Outgoing]) -> None:
        _apply(outbox.mark_sent, request, selected)

    @admin.action(description=_("Cancel"), permissions=["decide"])
    def give_up(self, request: HttpRequest, selected: QuerySet[Outgoing]) -> None:
        _apply(outbox.cancel, request, selected)


def _apply(change: Callable[..., None], request: HttpRequest, selected: QuerySet[Outgoing]) -> None:
    done = 0
    for outgoing in selected:
        try:
            change(outgoing, user=request.user)
            done += 1
        except MailroomError as error:
            messages.warning(request, f"{outgoing}: {error}")
    if done:
        messages.success(request, _("Mails changed: %(count)s.") % {"count": done})
