import numpy as np
import pytest
from cachetools import LRUCache

from config.errors import MailroomError
from knowledge import encoder, encoder_files


def test_a_translation_lies_closer_than_another_subject():
    question, translation, other = encoder.encode(
        ["How long does delivery take?", "Quanto tempo demora a entrega?", "The cat sleeps on the sofa."]
    )
    assert question @ translation > 0.8
    assert question @ other < 0.2


def test_any_text_gets_a_unit_vector():
    vectors = encoder.encode(["", "\0\ud800", "🙂", "word " * 100_000])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert encoder.encode([]).shape == (0, encoder.DIMENSIONS)


def test_more_texts_than_are_remembered_keep_their_order(monkeypatch):
    monkeypatch.setattr(encoder, "_recent", LRUCache(2))
    texts = ["a long sentence about paying for a sofa by card", "tea", "a red bicycle", "tea"]
    together = encoder.encode(texts)
    for text, vector in zip(texts, together, strict=True):
        assert encoder.encode([text])[0] @ vector > 0.995


def test_pieces_point_at_their_letters_and_average_to_the_whole():
    text = "Preço  do 🙂 sofá-cama?"
    [pieces], [whole] = encoder.encode_pieces([text]), encoder.encode([text])
    assert "".join(text[start:end] for start, end in pieces.spans).split() == text.split()
    mean = pieces.vectors.mean(axis=0)
    assert len(pieces.vectors) == len(pieces.spans)
    assert mean @ whole / np.linalg.norm(mean) > 0.98


def test_the_pieces_of_a_text_just_encoded_need_no_second_reading(monkeypatch):
    encoder.encode(["Two oak stools, please."], keep_pieces=True)
    monkeypatch.setattr(encoder._Model, "states", lambda *_: pytest.fail("read again"))
    assert encoder.encode_pieces(["Two oak stools, please."])[0].spans


def test_a_text_that_was_encoded_whole_can_still_be_had_in_pieces():
    encoder.encode(["A pine shelf, please."])
    assert encoder.encode_pieces(["A pine shelf, please."])[0].spans


def test_the_sentences_of_many_mails_do_not_push_out_a_word(monkeypatch):
    monkeypatch.setattr(encoder, "_recent", LRUCache(2))
    encoder.encode(["lacquer"])
    encoder.encode([f"Is shelf {number} sold in oak?" for number in range(5)], keep_pieces=True)
    monkeypatch.setattr(encoder._Model, "states", lambda *_: pytest.fail("read again"))
    assert len(encoder.encode(["lacquer", "Is shelf 4 sold in oak?"])) == 2


def test_an_installed_encoder_needs_no_network(monkeypatch):
    encoder_files.installed()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *args, **options: pytest.fail("downloaded"))
    encoder_files.installed()


def test_a_local_folder_without_the_weights_is_named(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("MAILROOM_CACHE", str(tmp_path / "cache"))
    settings.MAILROOM_ENCODER_FOLDER = str(tmp_path)
    with pytest.raises(MailroomError, match=r"lacks .*model\.safetensors"):
        encoder_files.installed()
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]
