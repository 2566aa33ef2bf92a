"""Sending mail that was written by hand, and settling outgoing mail."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from triage import outbox
from triage.inbox import writing
from triage.models import Conversation, Outgoing
from triage.views.inbox_forms import LetterForm
from triage.views.responses import MemberRequest, action, move_on, offer_undo, stay, valid


@action
def send(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk) if pk else None
    letter = writing.Letter(**valid(LetterForm(request.POST)), files=request.FILES.getlist("files"))
    outgoing = writing.send(letter, conversation=conversation, user=request.user)
    text = _("Sending to %(address)s.") % {"address": ", ".join(outgoing.to)}
    offer_undo(request, text, reverse("undo_mail", args=[outgoing.pk]))
    return move_on(request)


@action
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    """Stop a mail, and put its text and attachments back in the writing form."""
    outgoing = get_object_or_404(Outgoing, pk=pk)
    outbox.cancel(outgoing, user=request.user)
    messages.success(request, _("Undone. Nothing was sent."))
    return redirect(
        f"{reverse('conversation', args=[outgoing.conversation_id])}?queue=needs_person&rewrite={pk}"
    )


@action
def retry(request: MemberRequest, pk: int) -> HttpResponse:
    outbox.retry(get_object_or_404(Outgoing, pk=pk), user=request.user)
    return stay(request)


@action
def mark_sent(request: MemberRequest, pk: int) -> HttpResponse:
    outbox.mark_sent(get_object_or_404(Outgoing, pk=pk), user=request.user)
    return stay(request)


@action
def give_up(request: MemberRequest, pk: int) -> HttpResponse:
    outbox.cancel(get_object_or_404(Outgoing, pk=pk), user=request.user)
    return stay(request)
