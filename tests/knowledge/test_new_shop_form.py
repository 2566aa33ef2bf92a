import pytest
from django.urls import reverse

from knowledge.models import Shop


@pytest.mark.parametrize(
    ("browser", "language", "currency"),
    [("pt-BR,pt;q=0.9", "pt", "BRL"), ("es-419", "es", "USD"), ("de-DE", "en", "EUR"), ("*", "en", "USD")],
)
def test_a_new_shop_starts_from_the_browsers_language_and_country(client, owner, browser, language, currency):
    Shop.objects.all().delete()
    client.force_login(owner)
    page = client.get(reverse("admin:knowledge_shop_add"), headers={"Accept-Language": browser})
    form = page.context["adminform"].form
    assert (form["language"].value(), form["currency"].value()) == (language, currency)
