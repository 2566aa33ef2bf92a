from datetime import date

import pytest
from django.utils import timezone, translation

from agents import inventory
from agents.notices import notice
from agents.scheduler import remarks
from triage.templatetags import interface


@pytest.mark.parametrize(
    ("language", "expected"), [("en", "Mar 9, 2021, 15:00"), ("pt-br", "9 de mar. de 2021, 15:00")]
)
def test_a_stored_time_is_shown_as_its_reader_writes_it(language, expected):
    with translation.override(language), timezone.override("Asia/Tokyo"):
        assert expected in interface.notice(notice(remarks.NO_LONGER_FREE, when="2021-03-09 15:00"))


def test_a_day_is_shown_without_an_hour():
    assert "than Mar 9, 2021." in interface.notice(notice(remarks.UNSURE_DAY, day=date(2021, 3, 9)))


def test_a_name_that_only_looks_like_a_day_stays():
    remark = notice(inventory.RENAMED, old="2021-19-77", new="2021-03-09")
    assert interface.notice(remark) == "2021-19-77 is now called 2021-03-09."
