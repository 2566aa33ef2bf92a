from hypothesis import given
from hypothesis import strategies as st

from agents.edits import carry_edits
from agents.gaps import gaps_in

BASE = "Hello Ana,\n\n- 3 × Webcam: $360.00\n- 1 × Mouse: $99.50\n\nKind regards"


def merge(edited, fresh, base=BASE):
    return carry_edits(base=base, edited=edited, fresh=fresh, phrases=lambda key, text: f"{key} {text}")


def test_an_edit_and_a_new_price_on_neighbouring_lines_are_both_kept():
    edited = BASE.replace("Mouse", "Mouse (black)").replace("Hello", "Dear")
    merged = merge(edited, BASE.replace("360", "390"))
    assert merged == edited.replace("360", "390")


def test_a_new_price_on_an_edited_line_blocks_sending_and_loses_neither():
    merged = merge(BASE.replace("Webcam", "Webcam (in a box)"), BASE.replace("360", "390"))
    assert "Webcam (in a box): $360.00" in merged
    assert gaps_in(merged) == ["letter.updated - 3 × Webcam: $390.00"]


def test_a_text_rewritten_from_scratch_is_still_told_of_the_new_price():
    merged = merge("Hi! It is $360.00 for the three.", BASE.replace("360", "390"))
    assert merged.startswith("Hi! It is $360.00 for the three.")
    assert any("390.00" in gap for gap in gaps_in(merged))


def test_an_edited_line_whose_product_is_gone_blocks_sending():
    merged = merge(BASE.replace("Mouse", "Mouse (black)"), BASE.replace("- 1 × Mouse: $99.50\n", ""))
    assert gaps_in(merged) == ["letter.dropped - 1 × Mouse: $99.50"]


def test_a_filled_gap_stays_filled():
    base = "Hello,\n\n[[Answer here]]\n\nBye"
    merged = merge(base.replace("[[Answer here]]", "We do."), base.replace("Bye", "One more.\n\nBye"), base)
    assert merged == "Hello,\n\nWe do.\n\nOne more.\n\nBye"


texts = st.lists(st.sampled_from(["", "a", "b", "c", "d", "e"]), max_size=7).map("\n".join)


@given(base=texts, changed=texts)
def test_a_change_on_one_side_alone_comes_through_exactly(base, changed):
    assert merge(changed, base, base) == changed
    assert merge(base, changed, base) == changed


@given(base=texts, edited=texts, fresh=texts)
def test_nothing_that_either_side_added_is_lost(base, edited, fresh):
    added = {*edited.split(), *fresh.split()} - set(base.split())
    assert added <= set(merge(edited, fresh, base).replace("]]", "").split())
