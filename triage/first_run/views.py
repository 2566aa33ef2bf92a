from typing import cast

from django import forms
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from knowledge.models import Shop
from triage.first_run import checklist, trials
from triage.models import Trial
from triage.roles import SET_UP


class TrialForm(forms.Form):
    text = forms.CharField(
        label=_("What a customer might write"), max_length=5000, widget=forms.Textarea({"rows": 5})
    )


def after_login(request: HttpRequest) -> HttpResponse:
    new_home = request.user.has_perm(SET_UP) and not Shop.objects.exists()
    return redirect("setup" if new_home else "inbox")


@permission_required(SET_UP, raise_exception=True)
def setup(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    trial = Trial.objects.filter(user=user).last()
    form = TrialForm(
        request.POST if request.method == "POST" else None, initial={"text": trial and trial.text}
    )
    if form.is_valid():
        trials.submit(form.cleaned_data["text"], user=user)
        return redirect(f"{request.path}#trial")
    if "HX-Request" in request.headers:
        return render(request, "first_run/trial.html", {"trial": trial})
    steps = checklist.steps()
    # The steps are admin pages, which then offer the way back here.
    request.session["setting_up"] = any(step.url and not step.done for step in steps)
    return render(request, "first_run/setup.html", {"steps": steps, "form": form, "trial": trial})
