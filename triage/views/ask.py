"""The Ask page. Each person sees only their own questions."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from agents.ask import QUESTION_LIMIT
from config.errors import MailroomError
from triage import questions
from triage.models import StaffQuestion
from triage.roles import READ

QUESTIONS_SHOWN = 10


@require_http_methods(["GET", "HEAD", "POST"])
@permission_required(READ, raise_exception=True)
def page(request: HttpRequest) -> HttpResponse:
    typed = request.POST.get("question", "")
    if request.method == "POST":
        try:
            questions.ask(typed, user=cast(User, request.user))
        except MailroomError as error:
            messages.error(request, str(error))
        else:
            return redirect("ask")
    asked = _own(request).order_by("-pk")[:QUESTIONS_SHOWN]
    return render(request, "ask/page.html", {"questions": asked, "typed": typed, "limit": QUESTION_LIMIT})


@require_GET
@permission_required(READ, raise_exception=True)
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "ask/question.html", {"question": get_object_or_404(_own(request), pk=pk)})


def _own(request: HttpRequest) -> QuerySet[StaffQuestion]:
    return StaffQuestion.objects.filter(asked_by=cast(User, request.user))
