"""Fetches the encoder's weights and converts them for CTranslate2, once for all of a user's homes."""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock

from config import home
from config.errors import MailroomError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "sentencepiece.bpe.model"
SOURCES = ("config.json", TOKENIZER, "model.safetensors")


def installed() -> Path:
    """The folder of the converted model. It appears whole or not at all."""
    folder = location()
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _install(folder)
    except OSError as error:
        raise MailroomError(f"Could not install the encoder into {folder}: {error}") from error
    return folder


def location() -> Path:
    if local := settings.MAILROOM_ENCODER_FOLDER:
        return home.cache() / f"encoder-{hashlib.sha256(local.encode()).hexdigest()[:12]}"
    return home.cache() / "encoder"


def _install(folder: Path) -> None:
    # Kept when a download breaks off, so that the next try carries on from there.
    downloads = folder.with_name(f"{folder.name}-download")
    source = _local_folder() or _download(downloads)
    print("Preparing the encoder, once…", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        converted = Path(scratch, "model")
        converted.mkdir()
        _convert(source, converted)
        shutil.copyfile(source / TOKENIZER, converted / TOKENIZER)
        converted.rename(folder)
    shutil.rmtree(downloads, ignore_errors=True)


def _local_folder() -> Path | None:
    if not settings.MAILROOM_ENCODER_FOLDER:
        return None
    folder = Path(settings.MAILROOM_ENCODER_FOLDER).expanduser()
    if missing := [name for name in SOURCES if not (folder / name).is_file()]:
        raise MailroomError(f"MAILROOM_ENCODER_FOLDER ({folder}) lacks {', '.join(missing)} of {MODEL}.")
    return folder


def _download(folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Downloading the encoder {MODEL} (480 MB), once…", file=sys.stderr)
    try:
        for name in SOURCES:
            hf_hub_download(MODEL, name, local_dir=folder)
    except Exception as error:  # the hub's, its HTTP client's and the disk's errors share no base class
        raise MailroomError(
            f"Could not download {MODEL}: {error}\n"
            f"Without internet, put its {', '.join(SOURCES)} in a folder and set MAILROOM_ENCODER_FOLDER."
        ) from error
    return folder


def _convert(source: Path, target: Path) -> None:
    """CTranslate2's own converter needs PyTorch; BERT's layout is short enough to spell out."""
    import numpy as np
    from ctranslate2 import specs
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    try:
        weights = load_file(source / "model.safetensors")
    except SafetensorError as error:
        raise MailroomError(f"{source / 'model.safetensors'} is damaged: {error}") from error

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights.pop("embeddings.word_embeddings.weight")
    # Every token is of the first type, so that vector can ride on the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        attention = layer.self_attention
        linear(attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")

    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([""] * config["vocab_size"])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    # The model is given token ids, so each process is spared a table of 250,000 words.
    (target / "vocabulary.json").write_text('["<unk>"]', encoding="utf-8")
