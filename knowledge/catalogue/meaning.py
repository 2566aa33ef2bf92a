"""The encoder's view of a phrase that the words alone do not settle."""

from collections.abc import Sequence

from knowledge.catalogue import lookup
from knowledge.catalogue.candidates import Candidates, Place
from knowledge.catalogue.fitting import Fit
from knowledge.catalogue.signs import Signs
from knowledge.encoder import Vectors, encode

BY_WORDS, BY_CONTEXT, BY_MEANING = 10, 3, 4  # how many candidates come from where
COMPARED = 16  # products that the encoder's nearest words suggest


def reconsider(place: Place, mail: Candidates) -> tuple[list[Fit], list[Signs]]:
    """The phrase's candidates and those that its meaning or its sentence suggests, with their likeness."""
    texts = encode([place.text.lower(), place.phrase.context])  # the classifier has encoded the sentence
    fits, guessed = mail.shortlists[place][:BY_WORDS], list[Fit]()
    if place not in mail.variants:
        fits, guessed = [*fits, *_named_nearby(place, mail)], _suggested(place, texts, mail)
    pool = list(dict.fromkeys([*fits, *guessed]))
    vectors = encode([found.names[0].plain for found in pool])
    likeness = dict(zip(pool, (vectors @ texts.T).tolist(), strict=True))
    closest = sorted(guessed, key=lambda found: -sum(likeness[found]))[:BY_MEANING]
    fits = list(dict.fromkeys([*fits, *closest]))
    return fits, [_signs(found, fits, likeness) for found in fits]


def _named_nearby(place: Place, mail: Candidates) -> list[Fit]:
    nearby = [o for o in mail.around(place) if not o.in_body or o.phrase.sentence == place.phrase.sentence]
    theirs = sorted((found for other in nearby for found in mail.shortlists[other]), key=lambda f: -f.score)
    return [mail.fit(place, found.product) for found in theirs[:BY_CONTEXT]]


def _suggested(place: Place, texts: Vectors, mail: Candidates) -> list[Fit]:
    """Only the catalogue's words have stored vectors, so the way to a product leads through them."""
    products = lookup.having_most([mail.vocabulary.nearest(text) for text in texts])
    return [mail.fit(place, product) for product in products[:COMPARED]]


def _signs(found: Fit, fits: Sequence[Fit], likeness: dict[Fit, list[float]]) -> Signs:
    """Likenesses are stretched to about the range of the other signs."""
    others = [likeness[other] for other in fits if other.names[0].plain != found.names[0].plain]
    signs = {"likeness": likeness[found][0]}
    for at, text in enumerate(("phrase", "sentence")):
        own = likeness[found][at]
        signs[f"like_{text}"] = 3 * (own - 0.5)
        signs[f"lead_{text}"] = 4 * (own - max((other[at] for other in others), default=0.3))
    return signs
