"""Products, the names learnt for them, and scheduled imports."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.forms import SimpleArrayField
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminTextareaWidget

from knowledge.admin import catalogue_upload
from knowledge.catalogue import updates
from knowledge.models import CatalogueSource, LearntAlias, Product


class LinesField(SimpleArrayField):
    def to_python(self, value: Any) -> Any:
        lines = value.splitlines() if isinstance(value, str) else value or []
        return super().to_python([line for line in lines if line.strip()])


class ProductForm(forms.ModelForm[Product]):
    aliases = LinesField(
        forms.CharField(max_length=200),
        delimiter="\n",
        required=False,
        label=_("Other names"),
        help_text=_("What customers call it, one name a line, in any language."),
        widget=UnfoldAdminTextareaWidget(attrs={"rows": 4}),
    )


@admin.register(Product)
class ProductAdmin(ModelAdmin):
    form = ProductForm
    fields = ("sku", "name", "price", "stock", "active", "aliases", "confirmed_at")
    readonly_fields = ("confirmed_at",)
    list_display = ("sku", "name", "price", "stock", "active", "confirmed_at")
    list_display_links = ("sku", "name")
    list_filter = ("active",)
    search_fields = ("sku", "name__unaccent", "aliases")
    ordering = ("sku",)
    show_full_result_count = False
    actions = ("retire", "put_on_sale")

    def get_urls(self) -> list[URLPattern]:
        def page(route: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
            guarded: Callable[..., HttpResponse] = self.admin_site.admin_view(view)
            return path(route, guarded, name=f"knowledge_product_{name}")

        return [
            page("import/", catalogue_upload.upload, "import"),
            page("import/<int:pk>/", catalogue_upload.preview, "preview"),
            *super().get_urls(),
        ]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        updates.save_product(obj)

    def delete_model(self, request: HttpRequest, obj: Product) -> None:
        updates.delete_products(Product.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        updates.delete_products(queryset)

    @admin.action(description=_("Retire"), permissions=["change"])
    def retire(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        self.message_user(
            request, _("Retired: %(count)s") % {"count": updates.set_active(queryset, active=False)}
        )

    @admin.action(description=_("Put on sale"), permissions=["change"])
    def put_on_sale(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        self.message_user(
            request, _("On sale: %(count)s") % {"count": updates.set_active(queryset, active=True)}
        )


@admin.register(LearntAlias)
class LearntAliasAdmin(ModelAdmin):
    list_display = ("phrase", "product", "created_at")
    list_select_related = ("product",)
    fields = readonly_fields = ("phrase", "product", "message_id", "created_at")
    search_fields = ("phrase", "product__sku", "product__name")
    ordering = ("-created_at",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class SourceForm(forms.ModelForm[CatalogueSource]):
    def clean_location(self) -> str:
        location: str = self.cleaned_data["location"]
        if not CatalogueSource(location=location).is_url and not Path(location).is_absolute():
            raise forms.ValidationError(_("Give a full path, or a web address that starts with https://."))
        return location


@admin.register(CatalogueSource)
class CatalogueSourceAdmin(ModelAdmin):
    form = SourceForm
    list_display = ("__str__", "minutes", "enabled", "imported_at", "problem")
    readonly_fields = ("tried_at", "imported_at", "problem")
    actions = ("import_soon",)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.tried_at = None
        obj.save()

    @admin.action(description=_("Import now"), permissions=["change"])
    def import_soon(self, request: HttpRequest, queryset: QuerySet[CatalogueSource]) -> None:
        queryset.update(tried_at=None)
        self.message_user(request, _("The import starts within two minutes."))
