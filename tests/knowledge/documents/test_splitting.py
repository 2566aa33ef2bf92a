from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.documents.splitting import PASSAGE_LIMIT, split


def texts(markdown):
    return [sentence["text"] for piece in split(markdown) for sentence in piece.sentences]


def test_sentences_lose_their_marks_and_keep_their_links():
    markdown = "See **our** [form](https://shop.example/form). Ask Dr. Lima at Av. Brasil, 10. It is `free`."
    assert texts(markdown) == [
        "See our form (https://shop.example/form).",
        "Ask Dr. Lima at Av. Brasil, 10.",
        "It is free.",
    ]


def test_a_long_table_keeps_its_column_names_in_every_passage():
    rows = "".join(f"| Town {number} | {number} days |\n" for number in range(90))
    pieces = split(f"# Times\n\n| Place | Time |\n|---|---|\n{rows}")
    assert len(pieces) > 1
    assert pieces[-1].sentences[-1]["text"] == "Town 89 – time: 89 days."
    assert sum(len(piece.sentences) for piece in pieces) == 90


def test_a_table_of_pairs_has_no_column_names():
    assert texts("| Monday | 9 to 5 |\n|---|---|\n| Sunday | closed |") == [
        "Monday – 9 to 5.",
        "Sunday – closed.",
    ]


def test_plain_text_headings_are_told_by_their_look():
    pieces = split(
        "Our rules\n\nRETURNS\nYou have 30 days.\n\nCan I pay later?\nNo.\n\n2. Warranty\n\nTwo years."
    )
    assert [(piece.headings[-1], piece.text) for piece in pieces] == [
        ("RETURNS", "You have 30 days."),
        ("Can I pay later?", "No."),
        ("Warranty", "Two years."),
    ]


def test_a_heading_with_nothing_under_it_is_still_found():
    assert texts("# Shop\n\n## Closed in August\n\n## Parking\n\nFree.") == ["Closed in August", "Free."]


def test_wrapped_lines_join_and_listed_lines_do_not():
    wrapped = "Orders that are placed before noon on a working day will leave for\nLondon the same day."
    assert texts(f"{wrapped}\n\nMonday: 9 to 5\nSunday: closed") == [
        wrapped.replace("\n", " "),
        "Monday: 9 to 5",
        "Sunday: closed",
    ]


def test_clauses_lose_their_numbers_and_lettered_lines_make_a_list():
    [piece] = split(
        "# Terms\n\n2.1. We ship daily.\n\n**Art. 4º** Não há multa.\n\n**Heavy goods.** They go by van.\n\n"
        "2.5 kg is the limit for:\n\n(a) glass;\n\n(b) paint."
    )
    assert [(sentence["text"], sentence["kind"]) for sentence in piece.sentences] == [
        ("We ship daily.", "prose"),
        ("Não há multa.", "prose"),
        ("Heavy goods: They go by van.", "prose"),
        ("2.5 kg is the limit for:", "prose"),
        ("glass;", "item"),
        ("paint.", "item"),
    ]


def test_a_yes_or_no_is_never_parted_from_its_question():
    assert texts("Q: Do I need the receipt?\n\nA: No. We look it up.") == [
        "Do I need the receipt? No. We look it up."
    ]
    assert texts("## Is it free?\n\nYes, over £50.") == ["Is it free? Yes, over £50."]
    assert texts("## Can I collect?\n\nYes. Orders are ready in an hour.") == ["Orders are ready in an hour."]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*"#|-*>:.?`<[", " ", "\n", "\n\n", "---", "1. ", "Word", "word " * 90]), max_size=40
    )
)
def test_passages_are_verbatim_and_within_the_limit(parts):
    text = "".join(parts)
    for piece in split(text):
        assert piece.text in text
        assert len(piece.text) <= PASSAGE_LIMIT
