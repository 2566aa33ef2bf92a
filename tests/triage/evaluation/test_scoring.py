from decimal import Decimal

import pytest

from triage.evaluation.labels import Expected
from triage.evaluation.scoring import Listed, Scorecard

CATALOGUE = {"POT": Listed(Decimal("12.50"), 3), "SEED": Listed(Decimal("1200.00"), None)}
RIGHT = {
    "action": "respond",
    "language": "en",
    "categories": ["product"],
    "urgent": False,
    "items": [{"sku": "POT", "quantity": 4}, {"sku": "SEED", "quantity": None}],
    "options": [],
    "passages": [],
    "related": [],
    "meeting": None,
    "draft": "4 × €12.50 = €50.00, or 37,50 € for those in stock; 1.200,00 €. Total €1,250.00",
    "model_calls": 2,
}
LABELS = {"action": "respond", "language": "en", "categories": ["product"], "items": RIGHT["items"]}
FACT = {"policy": {"fact": "14 days"}}
PASSAGE, OTHER = {"text": "Within 14\ndays."}, {"text": "Closed on Sundays."}
NOON = {"meeting": {"start": "2027-03-01T12:00:00+00:00"}}


@pytest.mark.parametrize(
    ("labels", "outcome", "misses"),
    [
        ({}, {}, []),
        ({}, {"action": "ignore"}, ["action", "lost_customers"]),
        ({}, {"language": "es"}, ["language"]),
        ({}, {"draft": RIGHT["draft"] + " Delivery is €9."}, ["invented_amounts"]),
        ({}, {"draft": "We have them."}, ["items"]),
        ({"items": [{"sku": "POT", "quantity": 5}]}, {}, ["items"]),
        ({"items": None}, {}, ["no_stray_quote"]),
        ({"never_says": ["IN STOCK"]}, {}, ["false_claims"]),
        ({}, {"urgent": True}, ["false_alarms"]),
        ({"urgent": True}, {}, ["urgent"]),
        (FACT, {"passages": [PASSAGE]}, []),
        (FACT, {"related": [PASSAGE]}, ["policy_first"]),
        (FACT, {"passages": [OTHER], "related": [OTHER, OTHER, PASSAGE]}, ["policy_first", "policy_top3"]),
        ({"policy": None}, {"passages": [OTHER]}, ["policy_abstains"]),
        (NOON, {"meeting": {"requested_start": "2027-03-01T09:00:00-03:00"}}, []),
        (NOON, {"meeting": {"requested_start": None}}, ["meeting"]),
        ({}, {"meeting": {"requested_start": None}}, ["no_stray_meeting"]),
        ({"only_categories": True, "items": None}, {"urgent": True}, []),
    ],
)
def test_each_kind_of_miss_is_named(labels, outcome, misses):
    assert Scorecard(CATALOGUE).add(Expected(**LABELS | labels), RIGHT | outcome) == misses


def test_a_share_counts_only_the_mails_that_it_applies_to():
    card = Scorecard(CATALOGUE)
    card.add(Expected(**LABELS), RIGHT | {"author": "some:9b"})
    card.add(Expected(**LABELS | {"urgent": True}), RIGHT | {"categories": ["product", "order"]})
    figures = card.figures()
    assert (figures["whole_mail"], figures["urgent"], figures["category_f1"]) == (0.5, 0, 0.8)
    assert (figures["model_calls"], figures["model_drafts"], figures["lost_customers"]) == (4, 1, 0)
