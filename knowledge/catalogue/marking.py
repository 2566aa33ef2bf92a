"""What the marker is told about each word of a mail: its meaning in place, and what the rules made of it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from knowledge import encoder
from knowledge.catalogue import holders
from knowledge.catalogue.counting import count_of
from knowledge.catalogue.cutting import Cut
from knowledge.catalogue.lexicon import OPEN_FAMILIES, Word
from knowledge.catalogue.marker import Array, Sheet, marker
from knowledge.catalogue.parsing import Parsed, phrases_of, words_of
from knowledge.catalogue.phrases import Phrase
from knowledge.catalogue.terms import tidy

_OF_PHRASE = (
    "direct in_request introduced unwanted refused refers_back each per half corrects supposed asked_later"
)
WORDS_MARKED = 600
SENTENCES_ENCODED = 48
OF_SENTENCE, LENGTH = 0.7, 5


def mark(parsed: Parsed) -> None:
    """Gives each word its chances. Those of a very long mail's end are what the rules suggest."""
    for phrase in phrases_of(parsed.body):
        for word in phrase.words:
            word.wanted = float(phrase.direct and not phrase.unwanted)
        if phrase.counted_by:
            phrase.counted_by.counts = 1
    if sentences := sentences_marked(parsed):
        for word, chances in zip(words_of(sentences), marker().marks(sheet_of(parsed)).tolist(), strict=True):
            _neither, word.wanted, word.counts, word.opens = chances
            word.counts *= not word.never_counts


def sentences_marked(parsed: Parsed) -> list[Cut]:
    sentences = [*parsed.subject, *parsed.body]
    totals = accumulate(len(sentence.words) for sentence in sentences)
    return [sentence for sentence, total in zip(sentences, totals, strict=True) if total <= WORDS_MARKED]


def sheet_of(parsed: Parsed) -> Sheet:
    sentences = sentences_marked(parsed)
    titled = {word.token.term for word in words_of(parsed.subject) if not word.role}
    numbers: dict[str, int] = {}
    traits = []
    for sentence in sentences:
        phrases = {word: phrase for phrase in sentence.phrases for word in (*phrase.words, phrase.counted_by)}
        around = list(_of_sentence(sentence, parsed))
        for word in sentence.words:
            own = [*around, *_of_word(word, parsed), *_in_phrase(word, phrases.get(word))]
            facts = {
                "first": word is sentence.words[0],
                "last": word is sentence.words[-1],
                "in subject": word.token.term in titled,
                "said before": not word.role and word.token.term in numbers,
            }
            traits.append([*own, *(name for name, holds in facts.items() if holds)])
            numbers.setdefault(word.token.term, len(numbers))
    for own, more in zip(traits, holders.traits_of(words_of(sentences), parsed), strict=True):
        own += more
    tokens = [word.token for word in words_of(sentences)]
    return Sheet(
        ["0" if token.text[:1].isdecimal() else token.text for token in tokens],
        traits,
        _meanings(parsed, sentences),
        np.array([at for at, sentence in enumerate(sentences) for _word in sentence.words]),
        np.array([numbers[token.term] for token in tokens]),
    )


def _of_sentence(sentence: Cut, parsed: Parsed) -> Iterator[str]:
    start, last = sentence.span.start, parsed.text[sentence.span][-1]
    yield f"ends in {last if last in '?!.' else 'nothing'}"
    if start < parsed.body_start:
        yield "subject"
    elif parsed.text[start - 1] == "\n":
        yield "new line"


def _of_word(word: Word, parsed: Parsed) -> Iterator[str]:
    token, count, text, vocabulary = word.token, count_of(word), parsed.text, parsed.vocabulary
    yield f"topic {parsed.topic_at(token.start)}"
    yield from (
        f"kind {token.kind}",
        f"role {word.role}",
        f"unit {token.dimension * (token.kind == 'measure')}",
    )
    yield from (family if family in OPEN_FAMILIES else "variant" for family in word.families)
    if count:
        yield f"count {'one' if count == 1 else 'round' if count % 5 == 0 else 'odd'} {len(str(count))}"
    is_telling = token.kind == "word" and not word.role
    facts = {
        "plural": word.is_plural,
        "capital": text[token.start].isupper(),
        "guessed": word.guessed,
        "compound": word.compound,
        "attached": not text[token.start - 1].isspace(),
        "sold as written": is_telling and token.term in vocabulary.terms,
        "sold": is_telling and vocabulary.has_meaning_of(word),
        "like one sold": word.alike,
    }
    yield from (name for name, holds in facts.items() if holds)


def _in_phrase(word: Word, phrase: Phrase | None) -> Iterator[str]:
    if phrase is None:
        return
    yield from (name for name in _OF_PHRASE.split() if getattr(phrase, name))
    yield from (f"cue {cue}" for cue in phrase.cues & {"want", "own", "had", "trouble", "seen"})
    facts = {
        "in phrase": word in phrase.words,
        "quantity": word is phrase.counted_by,
        "counted": (phrase.quantity or 0) > 1,
        "head": word is phrase.head,
        "tail": word.in_tail,
        "opens phrase": word.token.start == phrase.start,
    }
    yield from (name for name, holds in facts.items() if holds)


def _meanings(parsed: Parsed, sentences: Sequence[Cut]) -> Array:
    """Each word as the encoder reads it in its sentence. The subject's, and any out of reach, are zeros."""
    own = [" ".join(parsed.text[one.span].split()) for one in sentences[len(parsed.subject) :]]
    texts = (parsed.sentences or own)[:SENTENCES_ENCODED]
    # The sentences may be spaced otherwise than the mail, so positions count its letters alone.
    letters, in_mail = "".join(parsed.text.split()), _letters_before(parsed.text)
    bounds = in_mail[[(word.token.start, word.token.end) for word in words_of(sentences)]]
    rows = np.zeros((len(bounds), encoder.DIMENSIONS), np.float32)
    at = in_mail[parsed.body_start]
    for text, pieces in zip(texts, encoder.encode_pieces(texts), strict=True):
        if (found := letters.find("".join(tidy(text).split()), at)) >= 0 and pieces.spans:
            starts, ends = found + _letters_before(text)[np.array(pieces.spans).T]
            inside = ((starts < bounds[:, 1:]) & (ends > bounds[:, :1])).astype(np.float32)
            # Each piece mostly repeats its sentence's meaning, which would drown its own.
            rows += inside @ (pieces.vectors - OF_SENTENCE * pieces.vectors.mean(axis=0))
            at = ends[-1]
    return np.asarray(LENGTH * rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 0.001))


def _letters_before(text: str) -> Array:
    return np.cumsum([0, *(not char.isspace() for char in text)])
