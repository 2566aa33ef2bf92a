"""Names for products that approvers teach."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from config.errors import MailroomError
from knowledge.catalogue import terms
from knowledge.models import LearntAlias, Product
from knowledge.text import storable

PHRASE_LIMIT = 200


def key_of(tokens: Iterable[terms.Token]) -> str:
    """The same for any case, accents and plural."""
    return " ".join(token.term for token in tokens if token.kind != "mark")


def learn_alias(sku: str, phrase: str, message_id: int | None) -> LearntAlias:
    """From now on the phrase means this product, whatever it meant before."""
    phrase = " ".join(storable(phrase).split())
    key = key_of(terms.tokens(terms.tidy(phrase[:PHRASE_LIMIT])))
    if not key or len(phrase) > PHRASE_LIMIT:
        raise MailroomError(_("A product name needs a word, and at most 200 characters."))
    if (product := Product.objects.filter(sku=storable(sku)).first()) is None:
        raise MailroomError(_("No product has the SKU “%(sku)s”.") % {"sku": sku})
    values = {"product": product, "phrase": phrase, "message_id": message_id}
    return LearntAlias.objects.update_or_create(key=key, defaults=values)[0]
