from knowledge.models.catalogue import CatalogueSource, CatalogueUpload, CatalogueWord, LearntAlias, Product
from knowledge.models.documents import Document, SavedAnswer, Translation, UnansweredQuestion
from knowledge.models.index import Passage, SearchIndex
from knowledge.models.learning import Correction, Rule
from knowledge.models.shop import Shop, Wording

__all__ = [
    "CatalogueSource",
    "CatalogueUpload",
    "CatalogueWord",
    "Correction",
    "Document",
    "LearntAlias",
    "Passage",
    "Product",
    "Rule",
    "SavedAnswer",
    "SearchIndex",
    "Shop",
    "Translation",
    "UnansweredQuestion",
    "Wording",
]
