"""The pages where documents are written, uploaded or taken from the web."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import display

from config.errors import MailroomError
from knowledge.documents import library, reading
from knowledge.models import Document, Passage


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class DocumentsField(forms.FileField):
    """Cleans to the name and text of each file. All are read before any is kept."""

    widget = FilesInput(attrs={"accept": ",".join(reading.READERS), "class": "input"})

    def clean(self, data: Any, initial: Any = None) -> list[tuple[str, str]]:
        read, errors = [], []
        for upload in data or []:
            try:
                read.append((upload.name, self._read(upload)))
            except MailroomError as error:
                errors.append(f"{upload.name}: {error}")
        if errors:
            raise forms.ValidationError(errors)
        return read

    @staticmethod
    def _read(upload: "UploadedFile[bytes]") -> str:
        reading.check_size(upload.size or 0)
        return reading.read(upload.read(), upload.name or "")


class DocumentForm(forms.ModelForm[Document]):
    uploads = DocumentsField(
        label=_("Files"), required=False, help_text=_("Markdown, text, HTML, PDF or DOCX, up to 50 MB each.")
    )

    class Meta:
        model = Document
        fields = ["name", "url", "text"]
        help_texts = {
            "name": _("Left empty, it is taken from the file or the address."),
            "url": _("A page of your site. It is read now, and again every day."),
            "text": _("Start each subject with a heading, like “## Returns”."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "name" in self.fields:
            self.fields["name"].required = False
            self.fields["text"].widget.attrs["rows"] = 20

    def clean(self) -> dict[str, Any]:
        super().clean()
        data, document = self.cleaned_data, self.instance
        if self.errors:
            return data
        if data["uploads"] and data["url"]:
            raise forms.ValidationError(_("Give files or a web address, not both."))
        if data["uploads"]:
            self._take_files()
        elif data["url"]:
            self._take_web_page()
        elif not reading.tidy(data["text"]):
            raise forms.ValidationError(_("Choose a file, give a web address or write the text."))
        elif not data["name"]:
            self.add_error("name", _("Give the document a name."))
        elif document.origin == Document.Origin.WEB:
            document.origin = Document.Origin.WRITTEN
        if not self.errors and self.changed_data:
            document.problem = ""
        return data

    def _take_files(self) -> None:
        data, document = self.cleaned_data, self.instance
        (name, data["text"]), *others = data["uploads"]
        data["name"] = data["name"] or name
        document.origin, document.path, document.folder, document.file_hash = (
            Document.Origin.UPLOAD,
            "",
            "",
            "",
        )
        names = [data["name"], *(name for name, _text in others)]
        # Keeping both would leave the old version answering customers.
        taken = set(
            Document.objects.exclude(pk=document.pk).filter(name__in=names).values_list("name", flat=True)
        )
        for name in sorted(taken | {name for name in names if names.count(name) > 1}):
            message = _(
                "There is already a document called %(name)s. Open it and upload the new version there."
            )
            self.add_error(None, message % {"name": name})

    def _take_web_page(self) -> None:
        data, document = self.cleaned_data, self.instance
        data["name"] = data["name"] or library.name_for(data["url"])
        if "text" in self.changed_data and "url" not in self.changed_data:
            self.add_error("text", _("This text comes from the web page. Clear the address to edit it here."))
        elif "url" in self.changed_data:
            try:
                data["text"] = library.read_web_page(data["url"])
            except MailroomError as error:
                self.add_error("url", str(error))
            document.origin, document.fetched_at = Document.Origin.WEB, timezone.now()
            document.path = document.folder = document.file_hash = ""


@admin.register(Document)
class DocumentAdmin(ModelAdmin):
    form = DocumentForm
    list_display = ["name", "origin", "state", "problem", "updated_at"]
    list_filter = ["origin"]
    search_fields = ["name", "text"]
    actions = ["fetch_again"]
    readonly_fields = ["origin", "path", "problem", "fetched_at"]

    def get_fields(self, request: HttpRequest, obj: Document | None = None) -> list[Any]:
        upload = ["uploads"] if obj is None or self.has_change_permission(request, obj) else []
        facts = [name for name in self.readonly_fields if obj and getattr(obj, name)]
        return ["name", *facts, *upload, "url", "text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        current = Passage.objects.filter(
            document=OuterRef("pk"), index__active=True, version__startswith=OuterRef("content_hash")
        )
        documents: QuerySet[Document] = super().get_queryset(request)
        return documents.annotate(indexed=Exists(current)).defer("text")

    @display(
        description=cast(str, _("State")), label={"ready": "success", "waiting": "info", "problem": "danger"}
    )
    def state(self, document: Document) -> tuple[str, str]:
        if document.problem:
            return "problem", str(_("Could not be read"))
        if getattr(document, "indexed", False):
            return "ready", str(_("Searchable"))
        return "waiting", str(_("Being indexed"))

    @admin.action(description=_("Fetch the selected web pages again"), permissions=["change"])
    def fetch_again(self, request: HttpRequest, documents: QuerySet[Document]) -> None:
        library.fetch_soon(documents)
        messages.info(request, _("They will be fetched in a moment."))

    def save_model(self, request: HttpRequest, obj: Any, form: forms.Form, change: bool) -> None:
        library.save(obj)
        others = form.cleaned_data["uploads"][1:]
        for name, text in others:
            library.save(Document(name=name, text=text, origin=Document.Origin.UPLOAD))
        if others:
            names = ", ".join(name for name, _text in others)
            messages.success(request, _("These were added too: %(names)s.") % {"names": names})

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        library.remove(Document.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Document]) -> None:
        library.remove(queryset)
