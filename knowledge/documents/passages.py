"""Makes the index's rows from a document or a saved answer."""

import hashlib
import re
from pathlib import PurePath

from knowledge.documents import splitting
from knowledge.documents.terms import terms_in, words_in
from knowledge.languages.detection import detect
from knowledge.models import Document, Passage, SavedAnswer


def passages_of(source: Document | SavedAnswer, default_language: str) -> list[Passage]:
    """Unsaved, and not yet part of any index."""
    if isinstance(source, SavedAnswer):
        passages = [_of_saved_answer(source)]
    else:
        passages = _of_document(source, default_language)
    for passage in passages:
        texts = [passage.title, passage.heading, *(sentence["text"] for sentence in passage.sentences)]
        passage.terms = sorted({term for text in texts for term in terms_in(text, passage.language)})
        words = {word.text for text in texts for word in words_in(text, passage.language)}
        passage.words = sorted(filter(has_vector, words))
        passage.vector_ids = [vector_id(text) for text in encoded_texts(passage)]
    return passages


def _of_document(document: Document, default_language: str) -> list[Passage]:
    language = detect(document.text, default_language)
    name = re.sub(r"[-_]+", " ", PurePath(document.name).stem)
    passages = []
    for piece in splitting.split(document.text):
        *above, heading = piece.headings or (name,)
        passages.append(
            Passage(
                document=document,
                title=" › ".join(above),
                heading=heading,
                text=piece.text,
                sentences=piece.sentences,
                # Some documents say everything twice, in two languages; a short table shows none.
                language=detect(piece.text, language) if len(piece.text) > 80 else language,
            )
        )
    return passages


def _of_saved_answer(saved: SavedAnswer) -> Passage:
    return Passage(
        saved_answer=saved,
        title="",
        heading=saved.question,
        text=saved.answer[: splitting.PASSAGE_LIMIT],
        sentences=[splitting.Sentence(text=saved.answer, block=0, kind="prose")],
        language=saved.language,
    )


def encoded_texts(passage: Passage) -> list[str]:
    """What gets a vector: each sentence under its heading, since the encoder blurs anything longer."""
    heading = passage.heading.rstrip(":.")
    if heading.endswith("?") or passage.saved_answer_id:
        # The question itself comes last: it is the closest thing to another customer's.
        answers = (sentence["text"].removeprefix(f"{heading} ") for sentence in passage.sentences)
        return [*(f"{heading} {answer}" for answer in answers), heading]
    return [f"{heading}: {sentence['text']}" for sentence in passage.sentences]


def vector_id(text: str) -> str:
    """Named by content, so that a sentence is encoded once however often it is repeated or saved again."""
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def has_vector(word: str) -> bool:
    return len(word) > 2 and word.isalpha()
