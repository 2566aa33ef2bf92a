"""The multilingual sentence encoder: texts in, unit vectors out, in process and on one thread."""

import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import ctranslate2
import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from knowledge import encoder_files
from knowledge.text import storable

Vectors = NDArray[np.float32]

DIMENSIONS = 384
TOKEN_LIMIT = 128  # what the model was trained on; the rest of a text is left out
CHARACTER_LIMIT = 16 * TOKEN_LIMIT
BATCH_TOKENS = 512
BATCH_PADDING = 120  # tokens of padding that cost a little more than another pass through the network
REMEMBERED = 1024
REMEMBERED_IN_PIECES = 256  # the mail being read, and the usual greetings
START, END, UNKNOWN = 0, 2, 3


@cache
def tokenizer() -> SentencePieceProcessor:
    """The same tokens as the `tokenizers` package gives, in a fraction of its memory and loading time."""
    return SentencePieceProcessor(model_file=str(encoder_files.installed() / encoder_files.TOKENIZER))


@dataclass(frozen=True)
class Pieces:
    """A text's words and parts of words, each read in its context."""

    spans: list[tuple[int, int]]
    vectors: Vectors


@dataclass(frozen=True)
class _Encoded:
    whole: Vectors
    states: Vectors | None


class _Model:
    def __init__(self) -> None:
        folder = encoder_files.installed()
        self.network = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def tokens(self, text: str) -> list[int]:
        pieces = tokenizer().encode(storable(text[:CHARACTER_LIMIT]))[: TOKEN_LIMIT - 2]
        # The model numbers its pieces one higher than the tokenizer's file does.
        return [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]

    def states(self, texts: Sequence[str]) -> Iterator[tuple[str, Vectors]]:
        """Each text with a row for each of its tokens, in no particular order."""
        tokens = [self.tokens(text) for text in texts]
        for batch in _batches(tokens):
            states = np.asarray(self.network.forward_batch([tokens[i] for i in batch]).last_hidden_state)
            for i, state in zip(batch, states, strict=True):
                yield texts[i], state[: len(tokens[i])]


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Shortest first, in as few batches as are worth their padding."""
    batch: list[int] = []
    for i in sorted(range(len(tokens)), key=lambda i: len(tokens[i])):
        length = len(tokens[i])
        padding = sum(length - len(tokens[other]) for other in batch)
        if length * len(batch) >= BATCH_TOKENS or padding > BATCH_PADDING:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


_lock = threading.Lock()
_model: _Model | None = None
_recent: LRUCache[str, _Encoded] = LRUCache(REMEMBERED)
_recent_in_pieces: LRUCache[str, _Encoded] = LRUCache(REMEMBERED_IN_PIECES)


def _forget_after_fork() -> None:
    """The model's thread stays with the parent. Freeing its copy would wait for that thread for ever."""
    global _lock, _model
    _inherited.append(_model)
    _lock, _model = threading.Lock(), None


_inherited: list[_Model | None] = []
os.register_at_fork(after_in_child=_forget_after_fork)


def _read(texts: Sequence[str], *, in_pieces: bool) -> list[_Encoded]:
    global _model
    keys = [text[:CHARACTER_LIMIT] for text in texts]
    recent = _recent_in_pieces if in_pieces else _recent
    with _lock:
        known = {key: own for key in keys if (own := _recent_in_pieces.get(key) or recent.get(key))}
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            _model = _model or _Model()
            for key, states in _model.states(new):
                mean = states.mean(axis=0)
                kept = states.copy() if in_pieces else None
                known[key] = recent[key] = _Encoded(mean / np.linalg.norm(mean), kept)
    return [known[key] for key in keys]


def encode(texts: Sequence[str], *, keep_pieces: bool = False) -> Vectors:
    """One row per text. Recent texts are remembered, since several agents read the same sentences."""
    rows = [own.whole for own in _read(texts, in_pieces=keep_pieces)]
    return np.array(rows, dtype=np.float32).reshape(-1, DIMENSIONS)


def encode_pieces(texts: Sequence[str]) -> list[Pieces]:
    """It costs nothing for texts that were just encoded with `keep_pieces`."""
    found = []
    for text, own in zip(texts, _read(texts, in_pieces=True), strict=True):
        assert own.states is not None
        vectors = own.states[1:-1]
        spans = tokenizer().encode(storable(text[:CHARACTER_LIMIT]), out_type="offset_mapping")["offsets"]
        found.append(Pieces(spans[: len(vectors)], vectors))
    return found
