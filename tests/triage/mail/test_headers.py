import pytest

from tests.mails import ANA, mail
from triage.mail import subjects
from triage.mail.parse import parse


@pytest.mark.parametrize(
    ("field", "name", "address"),
    [
        ("Lima, Ana <Ana@Example.org>", "Lima, Ana", ANA),
        ('"Lima, Ana \\"Nita\\"" <ana@example.org>', 'Lima, Ana "Nita"', ANA),
        ("ana@example.org (Ana Lima)", "Ana Lima", ANA),
        ("Ana Lima ana@example.org", "Ana Lima", ANA),
        ("Ana (Compras) <ana@example.org>", "Ana (Compras)", ANA),
        ("Ana Lima <ana@example.org", "Ana Lima", ANA),
        ('"Ana Lima <ana@example.org>', "Ana Lima", ANA),
        ('"boss@example.com" <ana@example.org>', "boss@example.com", ANA),
        ("boss@example.com <ana@example.org>", "boss@example.com", ANA),
        ('"=?utf-8?Q?In=C3=AAs?=" <ana@example.org>', "Inês", ANA),
        ("=?utf-8?Q?In=C3=AAs_=3Cana=40example=2Eorg=3E?=", "Inês", ANA),
        ("=?iso-8859-1?Q?Mu=F1oz,_Ana?= <ana@example.org>", "Muñoz, Ana", ANA),
        ("Sean O'Neil <sean.o'neil+loja@example.org>", "Sean O'Neil", "sean.o'neil+loja@example.org"),
        ("José <josé@correção.example>", "José", "josé@correção.example"),
        ("ana@example.org, rui@example.org", "", ANA),
        ("MAILER-DAEMON", "MAILER-DAEMON", ""),
    ],
)
def test_the_sender_is_found(field, name, address):
    parsed = parse(mail(From=field))
    assert (parsed.from_name, parsed.from_address) == (name, address)


def test_recipients_are_split_at_commas_semicolons_and_groups():
    parsed = parse(
        mail(To='Equipe: a@example.com, "B, b" <b@example.com>;', Cc="c@example.com; d@example.com")
    )
    assert (parsed.to, parsed.cc) == (["a@example.com", "b@example.com"], ["c@example.com", "d@example.com"])


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        ("=?utf-8?q?Devolu=C3?=\r\n =?UTF-8?b?p8Ojbw?=", "Devolução"),
        ("=?utf-8?Q?Pre=E7o?= final", "Preço final"),
        ("=?iso-8859-1?Q?Pre=C3=A7o?=", "Preço"),
        ("=?no-such?Q?Pre=E7o?=", "Preço"),
        ("=?utf-8*pt?Q?Pre=C3=A7o com espa=C3=A7o?=", "Preço com espaço"),
        ("Re:=?utf-8?B?w6k=?=!", "Re:é!"),
        ("=?iso-2022-jp?B?GyRCRnxLXBsoQg==?= =?iso-2022-jp?B?GyRCOGwbKEI=?=", "日本語"),
        ("=?utf-8?Q?one=0D=0ABcc:_x?=", "one Bcc: x"),
        ("long\r\n\tsubject", "long subject"),
        ("lost\r\nfold", "lost fold"),
    ],
)
def test_the_subject_is_decoded_to_one_line(field, subject):
    assert parse(mail(Subject=field)).subject == subject


def test_raw_header_bytes_share_the_charset_of_the_body():
    raw = mail("x", Subject="Заказ".encode("koi8-r"), Content_Type="text/plain; charset=koi8-r")
    assert parse(raw).subject == "Заказ"


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("9 Mar 26 10:00 EST", "2026-03-09T10:00:00-05:00"),
        ("Mon, 9 Mar 2026 10:00:00 GMT+01:00", "2026-03-09T10:00:00+01:00"),
        ("Mon, 9 Mar 2026 10:00:00 -0300 (Hora oficial do Brasil)", "2026-03-09T10:00:00-03:00"),
        ("2026-03-09T10:00:00-03:00", "2026-03-09T10:00:00-03:00"),
        ("Mon Mar  9 10:00:00 2026", "2026-03-09T10:00:00+00:00"),
        ("seg, 9 fev 2026 10:00:00 -0300", "2026-02-09T10:00:00-03:00"),
        ("Monday, March 9, 2026 2:05 PM", "2026-03-09T14:05:00+00:00"),
        ("Tue, 31 Feb 2026 10:00:00 +0000", "2026-04-01T08:00:00+00:00"),
        ("soon", "2026-04-01T08:00:00+00:00"),
    ],
)
def test_the_date_is_read_or_taken_from_the_last_server(field, expected):
    raw = mail(Date=field, Received="by mx.example.com; Wed, 1 Apr 2026 08:00:00 +0000")
    assert parse(raw).date.isoformat() == expected


@pytest.mark.parametrize(
    ("fields", "parent"),
    [
        ({"In_Reply_To": "a@example.com"}, "<a@example.com>"),
        ({"In_Reply_To": "<a@exam\r\n ple.com>"}, "<a@example.com>"),
        (
            {"In_Reply_To": "Message from <rui@x.org> of Monday <a@x.org>", "References": "<a@x.org>"},
            "<a@x.org>",
        ),
        ({"References": "<a@x.org>,<b@x.org>"}, "<b@x.org>"),
        ({"In_Reply_To": "Your message of Monday"}, ""),
    ],
)
def test_the_parent_is_found(fields, parent):
    assert parse(mail(**fields)).in_reply_to == parent


def test_a_body_without_a_blank_line_before_it_is_kept():
    assert parse(b"From: ana@example.org\nSubject: Oi\nBom dia,\n\ntudo bem?").text == "Bom dia,\n\ntudo bem?"


@pytest.mark.parametrize(
    "subject",
    [
        "RES: ENC: Preço",
        "Re[2]: preco",
        "RV: RE : Preço",
        "[EXTERNO] Re: Preço",
        "AW: Fwd:  PREÇO",
        "回复：Preço",
    ],
)
def test_prefixes_are_not_part_of_a_subjects_key(subject):
    assert subjects.key(subject) == "preco"


@pytest.mark.parametrize("subject", ["Reserva: sala", "[Pedido 12] atraso", "Ref: 55"])
def test_words_that_resemble_prefixes_stay_in_the_key(subject):
    assert subjects.key(subject) == subject.lower()
