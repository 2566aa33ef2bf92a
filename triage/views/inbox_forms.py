"""What the inbox's pages post."""

import re
from typing import Any, cast

from django import forms
from django.core.validators import validate_email
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.state import Revision
from knowledge.categories import LABELS
from triage.inbox import drafts, listing, queues, teamwork
from triage.models import Approval, Conversation, Outgoing, OutgoingFile

LONGEST_TEXT = 100_000


class AddressesField(forms.CharField):
    """Addresses as people paste them: between commas or semicolons, with names or without."""

    def clean(self, value: Any) -> list[str]:
        text = re.sub(r'"[^"]*"(?=\s*<)', "", super().clean(value))
        addresses = []
        for part in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
            for address in re.findall(r"<([^<>]*)>", part) or part.split():
                try:
                    validate_email(address)
                except forms.ValidationError:
                    problem = gettext("“%(text)s” is not an e-mail address.") % {"text": part}
                    raise forms.ValidationError(problem) from None
                addresses.append(address)
        if self.required and not addresses:
            raise forms.ValidationError(self.error_messages["required"])
        return list(dict.fromkeys(addresses))


class ShownField(forms.CharField):
    def clean(self, value: Any) -> drafts.Shown:
        try:
            return drafts.Shown.parse(super().clean(value))
        except (ValueError, forms.ValidationError):
            raise forms.ValidationError(gettext("Reload the page and try again.")) from None


class SelectionForm(forms.Form):
    queue = forms.ChoiceField(choices=[(key, key) for key in queues.QUEUES])
    q = forms.CharField()
    category = forms.ChoiceField(choices=LABELS.items())
    assignee = forms.RegexField(rf"^([0-9]{{1,9}}|{listing.NOBODY})$")
    urgent = forms.BooleanField()
    after = forms.CharField(max_length=100)


def selection_in(query: QueryDict, default: queues.Queue = queues.DEFAULT) -> listing.Selection:
    """Whatever in the address makes no sense is left out."""
    form = SelectionForm(query)
    form.is_valid()
    given = form.cleaned_data
    given["q"] = given.get("q", "")[:200].strip()
    return listing.Selection(queue=queues.QUEUES.get(given.pop("queue", ""), default), **given)


class DraftForm(forms.Form):
    shown = ShownField()
    text = forms.CharField(label=_("Reply"), required=False, max_length=LONGEST_TEXT)
    cc = AddressesField(label=_("Cc"), required=False, max_length=5000)


class VersionForm(forms.Form):
    version = forms.IntegerField(min_value=1)


class RevisionForm(VersionForm):
    instruction = forms.CharField(label=_("Instruction"), required=False, max_length=1000)
    line = forms.IntegerField(required=False, min_value=0)
    choice = forms.IntegerField(required=False, min_value=0)
    sku = forms.CharField(required=False, max_length=100)
    quantity = forms.IntegerField(label=_("Quantity"), required=False, min_value=0, max_value=1_000_000)
    answer = forms.IntegerField(required=False, min_value=0)
    related = forms.IntegerField(required=False, min_value=-1)
    start = forms.DateTimeField(required=False)

    def revision(self) -> Revision:
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        del given["version"]
        if "start" in given:
            given["start"] = given["start"].isoformat()
        return cast(Revision, given)


class UndoForm(forms.Form):
    id = forms.ModelMultipleChoiceField(Approval.objects.order_by("pk"))


class TimesForm(forms.Form):
    day = forms.DateTimeField(required=False)


class AnswerForm(forms.Form):
    question = forms.CharField(label=_("Question"), max_length=1000)
    answer = forms.CharField(label=_("Answer"), max_length=5000)


class LetterForm(forms.Form):
    token = forms.UUIDField()
    to = AddressesField(label=_("To"), max_length=5000)
    cc = AddressesField(label=_("Cc"), required=False, max_length=5000)
    subject = forms.CharField(label=_("Subject"), max_length=900)
    body = forms.CharField(label=_("Message"), max_length=LONGEST_TEXT)
    kept_files = forms.ModelMultipleChoiceField(
        OutgoingFile.objects.filter(outgoing__state=Outgoing.State.CANCELLED).order_by("pk"),
        label=_("Attach"),
        required=False,
    )


class NoteForm(forms.Form):
    text = forms.CharField(label=_("Note"), max_length=10_000)


class ConversationsForm(forms.Form):
    id = forms.ModelMultipleChoiceField(
        Conversation.objects.order_by("pk"), error_messages={"required": _("Select a conversation first.")}
    )


class AssignForm(ConversationsForm):
    assignee = forms.ModelChoiceField(teamwork.colleagues(), label=_("Assignee"), required=False)


class SnoozeForm(ConversationsForm):
    until = forms.DateTimeField(label=_("Snooze until"))
