"""The multilingual sentence encoder: texts in, unit vectors out, in process and on one thread."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
REMEMBERED_IN_PIECES = 256  # enough to keep the usual greetings, which `encode` does not read again
IN_PIECES_AT_ONCE = 48  # about one long mail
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
_recent: OrderedDict[str, Vectors] = OrderedDict()
_recent_states: OrderedDict[str, Vectors] = OrderedDict()


def _forget_after_fork() -> None:
    """The model's thread stays with the parent. Freeing its copy would wait for that thread for ever."""
    global _lock, _model
    _inherited.append(_model)
    _lock, _model = threading.Lock(), None


_inherited: list[_Model | None] = []
os.register_at_fork(after_in_child=_forget_after_fork)


def _read(texts: Sequence[str], lacking_in: OrderedDict[str, Vectors]) -> None:
    global _model
    if new := [text for text in dict.fromkeys(texts) if text not in lacking_in]:
        _model = _model or _Model()
        for text, states in _model.states(new):
            mean = states.mean(axis=0)
            _recent[text] = mean / np.linalg.norm(mean)
            if len(new) <= IN_PIECES_AT_ONCE:
                _recent_states[text] = states.copy()
    for text in texts:
        lacking_in.move_to_end(text)


def _forget_the_oldest() -> None:
    for remembered, limit in ((_recent, REMEMBERED), (_recent_states, REMEMBERED_IN_PIECES)):
        while len(remembered) > limit:
            remembered.popitem(last=False)


def encode(texts: Sequence[str]) -> Vectors:
    """One row per text. Recent texts are remembered, since several agents read the same sentences."""
    keys = [text[:CHARACTER_LIMIT] for text in texts]
    with _lock:
        _read(keys, _recent)
        vectors = np.array([_recent[key] for key in keys], dtype=np.float32).reshape(-1, DIMENSIONS)
        _forget_the_oldest()
    return vectors


def encode_pieces(texts: Sequence[str]) -> list[Pieces]:
    """For up to `IN_PIECES_AT_ONCE` texts. It costs nothing for those that were just encoded."""
    keys = [text[:CHARACTER_LIMIT] for text in texts]
    with _lock:
        _read(keys, _recent_states)
        states = [_recent_states[key][1:-1] for key in keys]
        _forget_the_oldest()
    spans = (tokenizer().encode(storable(key), out_type="offset_mapping")["offsets"] for key in keys)
    return [Pieces(own[: len(vectors)], vectors) for own, vectors in zip(spans, states, strict=True)]
