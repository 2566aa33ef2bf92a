from importlib.metadata import distributions, metadata

from django.conf import settings
from packaging.specifiers import SpecifierSet


def test_every_pinned_library_installs_on_the_oldest_python_that_we_promise():
    oldest = metadata("mailroom")["Requires-Python"].removeprefix(">=")
    pins = (settings.BASE_DIR / "constraints.txt").read_text().split()
    needs = {
        f"{each.name}=={each.version}": each.metadata.get("Requires-Python", "") for each in distributions()
    }

    assert [pin for pin in pins if oldest not in SpecifierSet(needs.get(pin, ""))] == []
