"""The shop's profile, and the wording of its replies."""

from string import Template
from typing import Any
from zoneinfo import available_timezones

from babel.numbers import get_territory_currencies
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget

from knowledge import languages, wording
from knowledge.admin.sentence_names import name_of
from knowledge.models import Shop, Wording


def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


class ShopForm(forms.ModelForm[Shop]):
    timezone = forms.ChoiceField(
        label=_("Time zone"), choices=_zones, initial="UTC", widget=UnfoldAdminSelectWidget
    )

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()


@admin.register(Shop)
class ShopAdmin(ModelAdmin):
    form = ShopForm

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        """There is one shop, so its list is its form."""
        if shop := Shop.objects.first():
            return redirect("admin:knowledge_shop_change", shop.pk)
        return redirect("admin:knowledge_shop_add")

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if Shop.objects.exists():
            return redirect("admin:knowledge_shop_changelist")
        response: HttpResponse = super().add_view(request, form_url, {"show_save_and_add_another": False})
        return response

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """A browser set to pt-BR most likely belongs to a shop that sells in Portuguese, for reais."""
        preferred = request.headers.get("Accept-Language", "").partition(",")[0].partition(";")[0]
        language, _dash, country = preferred.partition("-")
        initial = {"language": language} if language in languages.CODES else {}
        if currencies := get_territory_currencies(country):
            initial["currency"] = currencies[0]
        return initial

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(super().has_add_permission(request)) and not Shop.objects.exists()

    def has_delete_permission(self, request: HttpRequest, obj: Shop | None = None) -> bool:
        return False


class SentenceField(forms.CharField):
    def __init__(self, key: str, original: str, current: str) -> None:
        self.topic = name_of(key.partition(".")[0])
        self.original = original
        self.rewritten = current != original
        self.placeholders = wording.placeholders(key)
        rows = 1 + current.count("\n") + len(current) // 110
        super().__init__(
            label=name_of(key),
            initial=current,
            required=False,
            max_length=2000,
            widget=forms.Textarea({"class": "input", "rows": rows}),
        )

    def to_python(self, value: Any) -> str:
        text = "\n".join((super().to_python(value) or "").splitlines())
        # Browsers and this form trim the ends, which some sentences need.
        return self.original if text == self.original.strip() else text

    def validate(self, value: str) -> None:
        if unknown := [name for name in Template(value).get_identifiers() if name not in self.placeholders]:
            raise forms.ValidationError(
                _("This sentence cannot use %(names)s."),
                params={"names": ", ".join(f"${name}" for name in unknown)},
            )


class WordingForm(forms.Form):
    def __init__(self, language: str, data: Any = None) -> None:
        super().__init__(data)
        current = wording.current(language)
        for key, original in wording.shipped(language).items():
            # A sentence that an upgrade added after the page was opened is not one that the owner cleared.
            if data is None or key in data:
                self.fields[key] = SentenceField(key, original, current[key])


@admin.register(Wording)
class WordingAdmin(ModelAdmin):
    """One page per language with every sentence, where a list would show only the rewritten ones."""

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if url.name == "knowledge_wording_changelist"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        if not self.has_change_permission(request):
            raise PermissionDenied
        language = request.GET.get("language", "")
        language = language if language in languages.CODES else Shop.current().language
        form = WordingForm(language, request.POST if request.method == "POST" else None)
        if form.is_valid():
            wording.rewrite(language, form.cleaned_data)
            messages.success(request, _("The wording is saved. New drafts will use it."))
            return redirect(f"{request.path}?language={language}")
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": _("Reply wording"),
            "form": form,
            "language": language,
            "reply_languages": languages.choices(),
        }
        return TemplateResponse(request, "admin/knowledge/wording/sentences.html", context)
