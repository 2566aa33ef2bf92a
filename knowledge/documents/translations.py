"""People's translations of excerpts."""

from django.db.models.functions import Length

from knowledge.models import Translation


def translated(excerpt: str, *, within: str, language: str, without_message: int | None = None) -> str | None:
    """The saved wording of this excerpt, or of a longer one that is still part of `within`."""
    saved = Translation.objects.filter(language=language, source__contains=excerpt.partition("\n")[0][:40])
    if without_message is not None:
        saved = saved.exclude(message_id=without_message)
    for source, text in saved.order_by(Length("source")).values_list("source", "text"):
        if source == excerpt or (_is_part(excerpt, source) and _is_part(source, within)):
            return text
    return None


def _is_part(excerpt: str, whole: str) -> bool:
    from knowledge.documents.splitting import sentences_in

    lines = (line.removeprefix("- ") for line in excerpt.splitlines())
    return all(sentence.rstrip(".") in whole for line in lines for sentence in sentences_in(line))


def keep(excerpt: str, text: str, *, language: str, message_id: int | None) -> None:
    Translation.objects.update_or_create(
        source=excerpt, language=language, defaults={"text": text, "message_id": message_id}
    )
