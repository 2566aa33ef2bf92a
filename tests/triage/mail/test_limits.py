"""What is refused says why, and no bytes at all crash the parser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.text import storable
from tests.mails import CASES, entity, mail, multipart
from triage.mail import limits, tnef
from triage.mail.limits import UnreadableMailError
from triage.mail.parse import parse, parse_headers

SAMPLES = [path.read_bytes() for path in sorted(CASES.glob("*.eml"))]
FIELDS = ["From", "To", "Reply_To", "Subject", "Date", "References", "Content_Type", "Content_Disposition"]
PIECES = [
    *(b'<>()[]"\\,;:@=?*\'%\0\xff\xc3 '[n : n + 1] for n in range(21)),
    *b"=?utf-8?b? =?utf-7?q?+2AA- =?utf-16?q? ?= a@b.c name*0*= charset= boundary= utf-7 idna".split(),
    *b"multipart/mixed message/rfc822 text/html application/pkcs7-mime --cut <blockquote> &#xD800;".split(),
    b"\r\n", b"\r\n ", b"\r\n\r\n", b"\n> ",
    b"1 Jan 9999 23:59 -2359", b"On 1/1/26 a@b.c wrote:", tnef.SIGNATURE,
]  # fmt: skip
junk = st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=12).map(b"".join)


def nested(levels):
    part = entity("deep")
    for level in range(levels - 1):
        part = multipart(part, build=entity, boundary=f"b{level}")
    return multipart(part)


def test_mail_at_the_limits_is_read():
    assert parse(nested(limits.MAX_DEPTH)).text == "deep"
    assert len(parse(multipart(*[entity("x", Content_Type="image/png")] * limits.MAX_PARTS)).files) == 1000


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: mail(b"x" * limits.MAX_BYTES), "50 MB"),
        (lambda: multipart(*[entity("x")] * 1001), "1,000"),
        (lambda: multipart(*[multipart(*[entity("x")] * 40, build=entity, boundary="in")] * 40), "1,000"),
        (lambda: nested(51), "50 levels"),
        (
            lambda: mail(b"Content-Type: message/rfc822\n\n" * 5000, Content_Type="message/rfc822"),
            "50 levels",
        ),
        (lambda: b"Received: by mx\n" * 100_000 + mail(), "headers are larger"),
        (lambda: b" \r\n", "empty"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"Outlook \.msg"),
        (lambda: b"%PDF-1.7", "PDF"),
        (lambda: b"sku,name\n1,Caneca\n", "not a mail"),
    ],
)
def test_a_refusal_names_its_cause(build, reason):
    with pytest.raises(UnreadableMailError, match=reason):
        parse(build())


def assert_read_or_refused(raw):
    try:
        parsed = parse(raw)
    except UnreadableMailError:
        parsed = parse_headers(raw)
    texts = [value for value in vars(parsed).values() if isinstance(value, str)]
    texts += [*parsed.references, *parsed.to, *parsed.cc, *parsed.correspondent]
    texts += [text for file in parsed.files for text in (file.filename, file.content_type, file.content_id)]
    assert all(storable(text) == text for text in texts)
    assert not {"\r", "\n"} & set(parsed.subject + parsed.from_name + parsed.reply_to + parsed.message_id)


@given(st.binary(max_size=300) | junk)
def test_no_bytes_crash_the_parser(raw):
    assert_read_or_refused(raw)


@settings(max_examples=300)
@given(junk, st.dictionaries(st.sampled_from(FIELDS), junk, max_size=4))
def test_no_headers_crash_the_parser(body, fields):
    assert_read_or_refused(mail(body, **fields))


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 40), junk), max_size=4)
)
def test_no_damage_to_a_real_mail_crashes_the_parser(raw, edits):
    for position, length, replacement in edits:
        start = position % (len(raw) + 1)
        raw = raw[:start] + replacement + raw[start + length :]
    assert_read_or_refused(raw)
