"""The multilingual sentence encoder: texts in, unit vectors out, in process and on one thread."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cache

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from knowledge import encoder_files
from knowledge.text import storable

Vectors = NDArray[np.float32]

DIMENSIONS = 384
TOKEN_LIMIT = 128  # what the model was trained on; the rest of a text is left out
CHARACTER_LIMIT = 16 * TOKEN_LIMIT
BATCH_TOKENS = 512
BATCH_PADDING = 80  # tokens of padding that cost a little more than another pass through the network
REMEMBERED = 1024
START, END, UNKNOWN = 0, 2, 3


@cache
def tokenizer() -> SentencePieceProcessor:
    """The same tokens as the `tokenizers` package gives, in a fraction of its memory and loading time."""
    return SentencePieceProcessor(model_file=str(encoder_files.installed() / encoder_files.TOKENIZER))


class _Model:
    def __init__(self) -> None:
        folder = encoder_files.installed()
        self.network = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def tokens(self, text: str) -> list[int]:
        pieces = tokenizer().encode(storable(text[:CHARACTER_LIMIT]))[: TOKEN_LIMIT - 2]
        # The model numbers its pieces one higher than the tokenizer's file does.
        return [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokens = [self.tokens(text) for text in texts]
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for batch in _batches(tokens):
            states = np.asarray(self.network.forward_batch([tokens[i] for i in batch]).last_hidden_state)
            for i, state in zip(batch, states, strict=True):
                vectors[i] = state[: len(tokens[i])].mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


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
_recent: OrderedDict[str, Vectors] = OrderedDict()


def _forget_after_fork() -> None:
    """The model's thread stays with the parent. Freeing its copy would wait for that thread for ever."""
    global _lock, _model
    _inherited.append(_model)
    _lock, _model = threading.Lock(), None


_inherited: list[_Model | None] = []
os.register_at_fork(after_in_child=_forget_after_fork)


def encode(texts: Sequence[str]) -> Vectors:
    """One row per text. Recent texts are remembered, since several agents read the same sentences."""
    global _model
    keys = [text[:CHARACTER_LIMIT] for text in texts]
    vectors = np.empty((len(keys), DIMENSIONS), dtype=np.float32)
    with _lock:
        if new := [key for key in dict.fromkeys(keys) if key not in _recent]:
            _model = _model or _Model()
            _recent.update(zip(new, map(np.copy, _model.encode(new)), strict=True))
        for row, key in enumerate(keys):
            vectors[row] = _recent[key]
            _recent.move_to_end(key)
        while len(_recent) > REMEMBERED:
            _recent.popitem(last=False)
    return vectors
