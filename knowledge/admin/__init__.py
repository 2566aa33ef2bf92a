from knowledge.admin import answers, documents, learning, shop

__all__ = ["answers", "documents", "learning", "shop"]
