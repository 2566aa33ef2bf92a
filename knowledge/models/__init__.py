from knowledge.models.catalogue import CatalogueSource, CatalogueUpload, CatalogueWord, LearntAlias, Product
from knowledge.models.learning import Correction, Rule
from knowledge.models.shop import Shop, Wording

__all__ = [
    "CatalogueSource",
    "CatalogueUpload",
    "CatalogueWord",
    "Correction",
    "LearntAlias",
    "Product",
    "Rule",
    "Shop",
    "Wording",
]
