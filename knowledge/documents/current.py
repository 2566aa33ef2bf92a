"""What a document or saved answer says right now, from Postgres alone: the index may lag behind it."""

from knowledge.models import Document, Passage, SavedAnswer, Shop


def current_passages(file: str) -> list[Passage]:
    """Empty when the source has been deleted."""
    source = _source(file)
    if source is None:
        return []
    indexed = source.passages.filter(index__active=True, version__startswith=source.content_hash)
    if passages := list(indexed.order_by("pk").defer("terms", "words")):
        return passages
    from knowledge.documents.passages import passages_of

    return passages_of(source, Shop.current().language)


def _source(file: str) -> Document | SavedAnswer | None:
    number = file.removeprefix(SavedAnswer.PREFIX)
    if number != file and number.isdecimal():
        return SavedAnswer.objects.filter(pk=int(number)).first()
    return Document.objects.filter(name=file).defer("text").first()
