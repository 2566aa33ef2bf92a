import re

from django.conf import settings
from django.core.management import get_commands

from config.usage import USAGE


def test_the_overview_lists_each_of_our_commands_and_only_real_ones():
    names = re.findall(r"^  (\w+(?:, \w+)*)", USAGE, re.MULTILINE)
    ours = {name for name, app in get_commands().items() if (settings.BASE_DIR / app).is_dir()}

    assert set(", ".join(names).split(", ")) == ours | {"changepassword"}
