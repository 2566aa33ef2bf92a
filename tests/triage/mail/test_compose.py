from datetime import UTC, datetime
from email import message_from_bytes, policy

from hypothesis import example, given
from hypothesis import strategies as st

from triage.mail.compose import File, Letter, Sender, compose, one_line


def written(**fields):
    usual = {
        "sender": Sender("Casa Aurora", "loja@example.com"),
        "to": ["ana@example.org"],
        "subject": "Re: Mochila",
        "body": "Olá",
        "message_id": "<1@example.com>",
        "date": datetime(2026, 3, 9, tzinfo=UTC),
    }
    return compose(Letter(**(usual | fields)))


def read(raw):
    return message_from_bytes(raw, policy=policy.default)


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(one_line))
@example("Hi\r\nBcc: eve@example.org")
@example("=?utf-8?q?Hi=0D=0ABcc:_eve@example.org?=")
@example('Aurora, "Lda." <eve@example.org>')
@example("x" * 1200)
@example("Orçamento de ação " * 20)
def test_any_text_stays_text_in_every_header(text):
    file = File(text, text, b"1")
    raw = written(subject=text, sender=Sender(text, "loja@example.com"), in_reply_to=text, files=[file])
    mail = read(raw)
    assert raw.isascii()
    assert max(map(len, raw.split(b"\r\n"))) <= 998
    expected = {"From", "To", "Subject", "Date", "Message-ID", "MIME-Version", "Content-Type"}
    assert set(mail) - {"In-Reply-To", "References"} == expected
    assert mail["Subject"].strip() == one_line(text)
    assert [address.addr_spec for address in mail["From"].addresses] == ["loja@example.com"]
    [attachment] = mail.iter_attachments()
    assert "Bcc" not in attachment


def test_long_ids_stay_whole_and_a_long_thread_keeps_its_ends():
    parent = f"<{'CP6PR80MB' * 12}@outlook.example>"
    raw = written(in_reply_to=parent, references=[f"<{number}@example.org>" for number in range(50)])
    references = read(raw)["References"].split()
    assert f"In-Reply-To: {parent}\r\n".encode() in raw
    assert (len(references), references[0], references[-1]) == (20, "<0@example.org>", parent)


def test_the_html_part_shows_the_text_as_text_with_links():
    html = read(written(body="<b>3</b> & more\nhttps://shop.example/a")).get_body("html").get_content()
    assert "&lt;b&gt;3&lt;/b&gt; &amp; more<br>" in html
    assert '<a href="https://shop.example/a">' in html


def test_an_invitation_is_an_alternative_with_its_method():
    ics = "BEGIN:VCALENDAR\r\nSUMMARY:Reunião\r\nEND:VCALENDAR\r\n"
    alternatives, file = read(written(invitation={"method": "CANCEL", "ics": ics})).iter_parts()
    *_, calendar = parts = list(alternatives.iter_parts())
    assert [part.get_content_type() for part in parts] == ["text/plain", "text/html", "text/calendar"]
    assert (calendar.get_param("method"), calendar.get_content()) == ("CANCEL", ics)
    assert file.get_filename() == "invite.ics"
