"""Importing a catalogue in the admin: upload, see what would change, confirm."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from knowledge.catalogue import importing, uploads
from knowledge.catalogue.files.problems import CatalogueError
from knowledge.models import CatalogueUpload, Product
from knowledge.models.catalogue import DECIMAL_MARKS

SHOWN = 100

may_import = permission_required(["knowledge.add_product", "knowledge.change_product"], raise_exception=True)


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=_("CSV, TSV or xlsx, with a SKU, a name and a price."))
    decimal_mark = forms.ChoiceField(label=_("Decimal mark"), choices=DECIMAL_MARKS, required=False)


def _page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": _("Import products"), "opts": Product._meta}
    return render(request, f"admin/knowledge/product/{template}.html", context)


@may_import
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if not form.is_valid():
        return _page(request, "import", form=form)
    try:
        kept = uploads.keep(form.cleaned_data["file"], form.cleaned_data["decimal_mark"])
    except CatalogueError as error:
        return _page(request, "import", form=form, problems=error.problems)
    return redirect("admin:knowledge_product_preview", kept.pk)


@may_import
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    if (kept := CatalogueUpload.objects.filter(pk=pk).first()) is None:
        messages.warning(request, _("That file was already imported, or has expired."))
        return redirect("admin:knowledge_product_changelist")
    try:
        if request.method == "POST":
            report = uploads.confirm(kept, retire_missing="retire_missing" in request.POST)
            messages.success(request, report.summary())
            return redirect("admin:knowledge_product_changelist")
        report = importing.import_bytes(bytes(kept.content), dry_run=True, decimal_mark=kept.decimal_mark)
    except CatalogueError as error:
        return _page(request, "import", form=UploadForm(), problems=error.problems)
    changes = [
        (entry, [(Product._meta.get_field(name), old, getattr(entry, name)) for name, old in before.items()])
        for entry, before in report.changed[:SHOWN]
    ]
    missing = list(report.missing.items())[:SHOWN]
    shown = {"added": report.added[:SHOWN], "changes": changes, "missing": missing, "limit": SHOWN}
    return _page(request, "preview", upload=kept, report=report, notes=report.contents.notes[:SHOWN], **shown)
