import numpy as np

from agents.classifier import network
from agents.classifier.inputs import SENDERS
from agents.classifier.scores import for_encoder
from agents.classifier.training import corpus, fitting, validation
from knowledge.encoder import encode


def test_the_shipped_weights_were_trained_on_the_shipped_examples():
    with np.load(network.WEIGHTS, allow_pickle=False) as stored:
        assert stored["fingerprint"] == corpus.fingerprint(), "Run `mailroom train_classifier`."


def test_the_shipped_weights_fit_todays_encoder_and_features():
    samples = corpus.originals()[::120]
    right = 0
    for sample in samples:
        vectors = encode([for_encoder(text) for text in sample.texts])
        prediction = network.trained().predict(sample.texts, vectors, has_subject=bool(sample.subject))
        right += SENDERS[prediction.senders.argmax()] == sample.sender
    assert right >= len(samples) - 1


def test_training_makes_weights_that_survive_saving(tmp_path):
    samples = corpus.originals()[::40]
    fitted, held_out = fitting.fit(samples, corpus.paddings()[::10], encode)
    assert 0.6 < validation.figures(samples, held_out)["action"] < 1

    fitted.save(tmp_path / "weights.npz", "test")
    loaded = network.Network.load(tmp_path / "weights.npz")
    for name in network.ANCHORS:
        assert np.array_equal(getattr(fitted, name).stored, getattr(loaded, name).stored)
    texts = ["How much is the rug?"]
    before, after = (
        model.predict(texts, encode(texts), has_subject=False).senders for model in (fitted, loaded)
    )
    assert np.allclose(before, after, atol=0.01)
