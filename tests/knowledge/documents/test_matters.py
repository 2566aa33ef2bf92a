import numpy as np

from benchmarks import fit_matters
from knowledge import languages
from knowledge.documents import matters


def test_the_weights_were_fitted_to_the_lines_and_glossary_as_they_stand():
    with np.load(matters.WEIGHTS) as stored:
        assert stored["fingerprint"] == fit_matters.fingerprint(), "Run `python -m benchmarks.fit_matters`."


def test_every_language_has_lines_on_every_matter():
    held = {(line.matter, line.language) for line in fit_matters.lines()}
    assert held == {(matter, code) for matter, _code in held for code in languages.CODES}
