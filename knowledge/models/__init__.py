from knowledge.models.shop import Shop, Wording

__all__ = ["Shop", "Wording"]
