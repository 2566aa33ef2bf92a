from knowledge.admin import answers, catalogue, documents, learning, shop

__all__ = ["answers", "catalogue", "documents", "learning", "shop"]
