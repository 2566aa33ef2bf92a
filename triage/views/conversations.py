"""What people do to conversations and their mail. Most of it works on one or on a selection."""

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from triage import rereading
from triage.inbox import teamwork, thread
from triage.models import Conversation, Message
from triage.roles import READ
from triage.templatetags.interface import moment
from triage.views.inbox_forms import AssignForm, ConversationsForm, NoteForm, SnoozeForm
from triage.views.responses import MemberRequest, action, move_on, offer_undo, stay, valid


@action
def assign(request: MemberRequest) -> HttpResponse:
    given = valid(AssignForm(request.POST))
    for conversation in given["id"]:
        teamwork.assign(conversation.pk, given["assignee"], user=request.user)
    return stay(request)


@action
def snooze(request: MemberRequest) -> HttpResponse:
    given = valid(SnoozeForm(request.POST))
    ids = [conversation.pk for conversation in given["id"]]
    for pk in ids:
        teamwork.snooze(pk, given["until"], user=request.user)
    offer_undo(
        request, _("Snoozed until %(when)s.") % {"when": moment(given["until"])}, reverse("reopen"), ids
    )
    return move_on(request)


@action
def close(request: MemberRequest) -> HttpResponse:
    ids = [conversation.pk for conversation in valid(ConversationsForm(request.POST))["id"]]
    for pk in ids:
        teamwork.close(pk, user=request.user)
    text = ngettext("Closed %(count)s conversation.", "Closed %(count)s conversations.", len(ids))
    offer_undo(request, text % {"count": len(ids)}, reverse("reopen"), ids)
    return move_on(request)


@action
def reopen(request: MemberRequest) -> HttpResponse:
    for conversation in valid(ConversationsForm(request.GET))["id"]:
        teamwork.reopen(conversation.pk, user=request.user)
    return move_on(request)


@action
def bring_back(request: MemberRequest) -> HttpResponse:
    for conversation in valid(ConversationsForm(request.POST))["id"]:
        message = thread.last_from_customer(conversation)
        if message and message.status == Message.Status.FILED:
            rereading.retry(message, user=request.user)
    messages.success(request, _("Moved to “Needs a person”."))
    return move_on(request)


@action
def note(request: MemberRequest, pk: int) -> HttpResponse:
    teamwork.note(get_object_or_404(Conversation, pk=pk), **valid(NoteForm(request.POST)), user=request.user)
    return stay(request)


@action
def recategorise(request: MemberRequest, pk: int) -> HttpResponse:
    message = get_object_or_404(Message, pk=pk)
    rereading.recategorise(message, request.POST.getlist("categories"), user=request.user)
    messages.success(request, _("Category corrected. Mailroom learns from this."))
    return stay(request)


@action
def retry(request: MemberRequest, pk: int) -> HttpResponse:
    rereading.retry(get_object_or_404(Message, pk=pk), user=request.user)
    return stay(request)


@permission_required(READ, raise_exception=True)
@require_POST
def presence(request: MemberRequest, pk: int) -> HttpResponse:
    conversation = get_object_or_404(Conversation, pk=pk)
    teamwork.mark_present(conversation, user=request.user, typing=request.POST.get("typing") == "true")
    return HttpResponse()
