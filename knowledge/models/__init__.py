from knowledge.models.catalogue import CatalogueSource, CatalogueUpload, CatalogueWord, LearntAlias, Product
from knowledge.models.shop import Shop, Wording

__all__ = ["CatalogueSource", "CatalogueUpload", "CatalogueWord", "LearntAlias", "Product", "Shop", "Wording"]
