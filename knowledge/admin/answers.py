"""The pages for what was learnt: saved answers, translations, and the questions still without an answer."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Func, IntegerField, Min, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminTextareaWidget

from knowledge.documents import answers
from knowledge.models import SavedAnswer, Translation, UnansweredQuestion

SHOWN_WORDINGS = 20


@admin.register(SavedAnswer)
class SavedAnswerAdmin(ModelAdmin):
    list_display = ["question", "opening", "language", "created_at"]
    list_filter = ["language"]
    search_fields = ["question", "answer"]
    ordering = ["-pk"]
    fields = ["question", "answer", "language", "message_id"]
    readonly_fields = ["message_id"]

    @admin.display(description=_("answer"))
    def opening(self, saved: SavedAnswer) -> str:
        return Truncator(saved.answer).chars(100)

    def save_model(self, request: HttpRequest, obj: Any, form: forms.Form, change: bool) -> None:
        answers.keep(obj)

    def delete_model(self, request: HttpRequest, obj: SavedAnswer) -> None:
        answers.remove(SavedAnswer.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SavedAnswer]) -> None:
        answers.remove(queryset)


@admin.register(Translation)
class TranslationAdmin(ModelAdmin):
    list_display = ["original", "wording", "language", "created_at"]
    list_filter = ["language"]
    search_fields = ["source", "text"]
    ordering = ["-pk"]
    fields = ["source", "language", "text", "message_id"]

    def get_readonly_fields(self, request: HttpRequest, obj: Translation | None = None) -> list[str]:
        return ["source", "language", "message_id"] if obj else ["message_id"]

    @admin.display(description=_("original"))
    def original(self, translation: Translation) -> str:
        return Truncator(translation.source).chars(80)

    @admin.display(description=_("translation"))
    def wording(self, translation: Translation) -> str:
        return Truncator(translation.text).chars(80)


class AnswerForm(forms.ModelForm[UnansweredQuestion]):
    answer = forms.CharField(
        label=_("Answer"),
        widget=UnfoldAdminTextareaWidget,
        help_text=_("Saved for every customer who asks this. Leave out greetings and names."),
    )

    class Meta:
        model = UnansweredQuestion
        fields = ["text", "language"]


@admin.register(UnansweredQuestion)
class UnansweredQuestionAdmin(ModelAdmin):
    """One line for each thing asked, however many customers asked it. Opening the line answers it."""

    form = AnswerForm
    list_display = ["text", "times", "last_asked"]
    search_fields = ["text"]
    fields = ["wordings", "text", "answer", "language"]
    readonly_fields = ["wordings"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[UnansweredQuestion]:
        questions = UnansweredQuestion.objects.defer("vector")
        alike = questions.filter(topic=OuterRef("topic"))
        return (
            questions.filter(pk__in=questions.values("topic").annotate(first=Min("pk")).values("first"))
            .annotate(
                count=Subquery(alike.values(count=Func("pk", function="COUNT", output_field=IntegerField()))),
                latest=Subquery(alike.order_by("-pk").values("created_at")[:1]),
            )
            .order_by("-count", "-latest")
        )

    @admin.display(description=_("times asked"), ordering="count")
    def times(self, question: UnansweredQuestion) -> object:
        return vars(question)["count"]

    @admin.display(description=_("last asked"), ordering="latest")
    def last_asked(self, question: UnansweredQuestion) -> object:
        return vars(question)["latest"]

    @admin.display(description=_("asked as"))
    def wordings(self, question: UnansweredQuestion) -> str:
        texts = UnansweredQuestion.objects.filter(topic=question.topic).values_list("text").distinct()
        return format_html_join("", "<p>{}</p>", texts[:SHOWN_WORDINGS])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: UnansweredQuestion | None = None) -> bool:
        return request.user.has_perm("knowledge.add_savedanswer")

    def has_view_permission(self, request: HttpRequest, obj: UnansweredQuestion | None = None) -> bool:
        return self.has_change_permission(request)

    def save_model(self, request: HttpRequest, obj: Any, form: forms.Form, change: bool) -> None:
        answers.settle(obj, form.cleaned_data["answer"])

    def response_change(self, request: HttpRequest, obj: UnansweredQuestion) -> HttpResponse:
        messages.success(request, _("The answer is saved. The next customer who asks will get it."))
        return redirect("admin:knowledge_unansweredquestion_changelist")

    def delete_model(self, request: HttpRequest, obj: UnansweredQuestion) -> None:
        answers.dismiss(UnansweredQuestion.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[UnansweredQuestion]) -> None:
        answers.dismiss(queryset)
