"""The goods and everyday things that a text names, as vectors that are the same in every language."""

import math
from functools import lru_cache

from knowledge.catalogue import lexicon, terms
from knowledge.catalogue.senses import space
from knowledge.documents.questions import TEXT_LIMIT
from knowledge.encoder import Vectors

UNLIKE = 0.3


@lru_cache(maxsize=200)
def named_in(text: str, language: str) -> Vectors:
    words = lexicon.words_of(terms.tokens(terms.tidy(text)), language)
    return space().of_words([word for word in words if word.is_telling and space().knows(word)], {})


def shared(question: str, language: str, named: Vectors) -> float:
    """How far a passage has the things of a question, or things like them."""
    nearest = (named_in(question[:TEXT_LIMIT], language) @ named.T).max(axis=1, initial=0)
    return math.log1p((((nearest - UNLIKE).clip(0) / (1 - UNLIKE)) ** 1.5).sum())
