"""The inbox's pages: the list on the left, and a conversation or a new mail beside it."""

import uuid
from typing import Any

from django.contrib.auth.decorators import permission_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from knowledge.categories import LABELS
from knowledge.models import Shop
from triage import outbox
from triage.inbox import card, listing, queues, teamwork, thread, writing
from triage.models import Conversation, Outgoing
from triage.roles import DECIDE
from triage.views.inbox_forms import selection_in
from triage.views.responses import MemberRequest, reading


@reading
def inbox(request: MemberRequest) -> HttpResponse:
    selection = selection_in(request.GET)
    context = _list(request, selection)
    if (rows := context["page"].rows) and "list" not in request.GET:
        # A wide screen opens the first conversation at once; a phone shows only the list.
        context |= _conversation(request, rows[0].conversation, selection) | {"preview": True}
    return render(request, "inbox/workspace.html", context)


@reading
def conversation(request: MemberRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Conversation.objects.select_related("assignee"), pk=pk)
    selection = selection_in(request.GET, queues.queue_of(shown))
    context = _list(request, selection) | _conversation(request, shown, selection)
    return render(request, "inbox/workspace.html", context)


@reading
def next_conversation(request: MemberRequest, pk: int) -> HttpResponse:
    selection = selection_in(request.GET)
    following = listing.following(selection, request.user, get_object_or_404(Conversation, pk=pk))
    page = reverse("conversation", args=[following.pk]) if following else reverse("inbox")
    return redirect(f"{page}?{selection.query if following else selection.first_page}")


@permission_required(DECIDE, raise_exception=True)
@reading
def new_mail(request: MemberRequest) -> HttpResponse:
    context = _list(request, selection_in(request.GET)) | _composer(request, customer="", order="")
    return render(request, "inbox/workspace.html", context | {"new_mail": True})


def _list(request: MemberRequest, selection: listing.Selection) -> dict[str, Any]:
    return {
        "workspace": True,
        "selection": selection,
        "current_queue": "" if selection.q else selection.queue.key,
        "page": listing.page(selection, request.user),
        "categories": LABELS,
        "colleagues": list(teamwork.colleagues()),
        "snooze_choices": teamwork.snooze_choices(),
        "may_decide": request.user.has_perm(DECIDE),
        "now": timezone.now(),
    }


def _conversation(
    request: MemberRequest, shown: Conversation, selection: listing.Selection
) -> dict[str, Any]:
    live = card.of_conversation(shown)
    return {
        "conversation": shown,
        "card": live,
        "entries": thread.entries(shown, on_card=live.approval.run.message_id if live else None),
        "earlier": thread.earlier(shown),
        "present": teamwork.others_present(shown, request.user),
        "categorised": live.message if live else thread.last_from_customer(shown),
        "next": f"{reverse('next_conversation', args=[shown.pk])}?{selection.query}",
        "letter": _undone_letter(request, shown) or writing.reply_heading(shown),
        **_composer(request, customer=shown.correspondent_name, order=thread.order_number(shown)),
    }


def _composer(request: MemberRequest, *, customer: str, order: str) -> dict[str, Any]:
    return {
        "token": uuid.uuid4(),
        "to_folder": outbox.writes_to_folder(),
        "saved_replies": writing.saved_replies(
            customer=customer, order=order, user=request.user, shop=Shop.current()
        ),
    }


def _undone_letter(request: MemberRequest, shown: Conversation) -> dict[str, object] | None:
    pk = request.GET.get("rewrite", "")[:18]
    undone = shown.outgoing.filter(pk=pk, state=Outgoing.State.CANCELLED).first() if pk.isdecimal() else None
    return writing.as_it_was_written(undone) if undone else None
