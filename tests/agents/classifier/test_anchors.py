"""Multiplying as bytes must give what multiplying as floats would."""

import subprocess
import sys

import numpy as np
import pytest

from agents.classifier.anchors import Anchors

WITHOUT_SIMD = """
import numkong
for name, present in numkong.get_capabilities().items():
    if present and name != "serial":
        numkong.disable_capability(name)
from tests.agents.classifier.test_anchors import similarities
print(similarities().tolist())
"""


def unit_vectors(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 100)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def similarities():
    return Anchors.of(unit_vectors(37, seed=1)).similarities(unit_vectors(3, seed=2))


def test_similarities_are_the_cosines():
    assert similarities() == pytest.approx(unit_vectors(3, seed=2) @ unit_vectors(37, seed=1).T, abs=0.01)


def test_a_plain_processor_gets_the_same_numbers():
    printed = subprocess.run([sys.executable, "-c", WITHOUT_SIMD], capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == str(similarities().tolist())
