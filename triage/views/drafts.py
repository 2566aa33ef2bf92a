"""What the approval card posts, from the inbox and from the admin."""

from itertools import groupby

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from config.errors import MailroomError
from knowledge.catalogue.search import suggest
from knowledge.models import Shop
from knowledge.text import storable
from scheduling.availability import free_slots
from triage import approvals
from triage.inbox import drafts, teaching
from triage.models import Approval
from triage.views.inbox_forms import (
    AnswerForm,
    ConversationsForm,
    DraftForm,
    RevisionForm,
    ShownField,
    TimesForm,
    UndoForm,
    VersionForm,
)
from triage.views.responses import MemberRequest, action, move_on, offer_undo, reading, stay, valid

PRODUCTS_OFFERED = 6


@action
def save(request: MemberRequest, pk: int) -> HttpResponse:
    approval = get_object_or_404(Approval, pk=pk)
    try:
        shown = drafts.save(approval, **valid(DraftForm(request.POST)), user=request.user)
    except MailroomError as refusal:
        return JsonResponse({"status": _("Not saved. %(why)s") % {"why": refusal}})
    return JsonResponse({"status": _("Saved"), "shown": str(shown)})


@action
def approve(request: MemberRequest, pk: int) -> HttpResponse:
    approval = get_object_or_404(Approval, pk=pk)
    drafts.approve(approval, **valid(DraftForm(request.POST)), user=request.user)
    text = _("Approved. Sending to %(address)s.") % {"address": approval.current_draft().to}
    offer_undo(request, text, reverse("undo_decisions"), [pk])
    return move_on(request)


@action
def approve_many(request: MemberRequest) -> HttpResponse:
    chosen = valid(ConversationsForm(request.POST))["id"]
    tokens = filter(None, (request.POST.get(f"shown-{conversation.pk}") for conversation in chosen))
    try:
        listed = [ShownField().clean(token) for token in tokens]
    except forms.ValidationError as problem:
        raise MailroomError(problem.messages[0]) from None
    approved = drafts.approve_many(listed, user=request.user)
    if left := len(chosen) - len(approved):
        text = ngettext(
            "%(count)s was left out: it has changed, or needs to be read first.",
            "%(count)s were left out: they have changed, or need to be read first.",
            left,
        )
        messages.warning(request, text % {"count": left})
    if count := len(approved):
        text = ngettext("Approved %(count)s draft.", "Approved %(count)s drafts.", count) % {"count": count}
        offer_undo(request, text, reverse("undo_decisions"), [approval.pk for approval in approved])
    return move_on(request)


@action
def reject(request: MemberRequest, pk: int) -> HttpResponse:
    approvals.reject(
        get_object_or_404(Approval, pk=pk), **valid(VersionForm(request.POST)), user=request.user
    )
    offer_undo(request, _("Draft rejected. The mail now needs a person."), reverse("undo_decisions"), [pk])
    return move_on(request)


@action
def revise(request: MemberRequest, pk: int) -> HttpResponse:
    approval, form = get_object_or_404(Approval, pk=pk), RevisionForm(request.POST)
    approvals.revise(approval, version=valid(form)["version"], revision=form.revision(), user=request.user)
    return stay(request)


@action
def undo(request: MemberRequest) -> HttpResponse:
    chosen = valid(UndoForm(request.GET))["id"]
    too_late = []
    for approval in chosen:
        try:
            approvals.undo(approval, user=request.user)
        except approvals.StaleDraftError as refusal:
            too_late.append(refusal)
    if len(too_late) == len(chosen):
        raise too_late[0]
    if too_late:
        text = _("It was too late to undo %(late)s of the %(count)s.")
        messages.warning(request, text % {"late": len(too_late), "count": len(chosen)})
    else:
        messages.success(request, _("Undone. Nothing was sent."))
    return move_on(request)


@action
def keep_alias(request: MemberRequest, pk: int) -> HttpResponse:
    item = teaching.keep_alias(get_object_or_404(Approval, pk=pk), request.POST.get("sku", ""))
    messages.success(request, _("From now on, “%(phrase)s” means %(name)s.") % item)
    return stay(request)


@action
def keep_answer(request: MemberRequest, pk: int) -> HttpResponse:
    teaching.keep_answer(get_object_or_404(Approval, pk=pk), **valid(AnswerForm(request.POST)))
    messages.success(request, _("Saved. The next customer who asks gets this answer."))
    return stay(request)


@reading
def products(request: MemberRequest) -> HttpResponse:
    text = storable(request.GET.get("text", "")).strip()[:200]
    found = suggest(text, PRODUCTS_OFFERED) if text else []
    return render(request, "card/products.html", {"products": found, "text": text, "shop": Shop.current()})


@reading
def times(request: MemberRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Approval, pk=pk).current_draft()
    details = draft.findings.get("scheduler", {}).get("details", {})
    try:
        slots = free_slots(
            valid(TimesForm(request.GET))["day"],
            attendee=draft.to,
            moving=details.get("meeting_id"),
            minutes=details.get("minutes"),
        )
    except MailroomError as problem:
        return render(request, "card/times.html", {"problem": problem})
    days = [list(same_day) for _day, same_day in groupby(slots, key=lambda slot: slot.date())]
    return render(request, "card/times.html", {"days": days})
