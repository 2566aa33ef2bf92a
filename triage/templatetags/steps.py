"""The names of agents and tools, which steps store in English, in the reader's language."""

from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

NAMES = {
    "classifier": _("classifier"),
    "supervisor": _("supervisor"),
    "researcher": _("researcher"),
    "inventory": _("inventory"),
    "scheduler": _("scheduler"),
    "drafter": _("drafter"),
    "reviewer": _("reviewer"),
    "rules": _("rules"),
    "encoder": _("encoder"),
    "chat model": _("chat model"),
    "route": _("route"),
    "search": _("search documents"),
    "search documents": _("search documents"),
    "read document": _("read document"),
    "choose passage": _("choose passage"),
    "web search": _("web search"),
    "find products": _("find products"),
    "price and stock": _("price and stock"),
    "change the quote": _("change the quote"),
    "price": _("price"),
    "stock": _("stock"),
    "stock value": _("stock value"),
    "sold out": _("sold out"),
    "calculator": _("calculator"),
    "compose": _("compose"),
    "check against the findings": _("check against the findings"),
    "check against the tools' results": _("check against the findings"),
}


@register.filter
def step_name(name: str) -> str:
    """The MCP server's tools keep the names that it publishes."""
    return str(NAMES.get(name, name))
