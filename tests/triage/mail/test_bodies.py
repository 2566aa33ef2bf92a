import base64
import struct
from datetime import UTC, datetime

import compressed_rtf
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs7

from tests.mails import entity, mail, multipart
from triage.mail import tnef
from triage.mail.html_text import to_text
from triage.mail.parse import parse

RUSSIAN = "Здравствуйте, подскажите пожалуйста, когда будет доставлен мой заказ?"


def file(content=b"%PDF-1.4", content_type="application/pdf", build=entity, **fields):
    return build(
        base64.encodebytes(content), Content_Type=content_type, Content_Transfer_Encoding="base64", **fields
    )


def html(source):
    return entity(source, Content_Type="text/html; charset=utf-8")


def names(parsed):
    return [attached.filename for attached in parsed.attachments]


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("“Preço” 5 €", "cp1252", "iso-8859-1"),
        ("Preço à vista", "cp1252", "us-ascii"),
        ("Preço à vista", "cp1252", "base64"),
        ("Preço à vista", "utf-16", "utf-8"),
        ("Preço à vista", "utf-8", "utf-16"),
        ("Preço 5 €", "iso-8859-15", "ISO8859-15"),
        ("Zamówienie łódź", "iso-8859-2", "iso-8859-2"),
        ("朱镕基", "gbk", "gb2312"),
        ("주문 문의", "cp949", "ks_c_5601-1987"),
        ("注文について", "iso-2022-jp", ""),
        (RUSSIAN, "cp1251", ""),
    ],
)
def test_text_is_decoded_whatever_its_label(text, codec, label):
    assert parse(file(text.encode(codec), f"text/plain; charset={label}", mail)).text == text


def test_a_latin1_footer_does_not_spoil_utf8_text():
    assert parse(mail("Olá, João\n".encode() + "Atenção".encode("latin-1"))).text == "Olá, João\nAtenção"


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        ("T2zDoSBtdW5kbw", "BASE64"),
        ("T2zDoQ==\r\nIG11bmRv", "base64"),
        ("T2zDoSBtdW5kbw==\r\n-- \r\nfooter", "base64"),
        ("Olá mundo", "base64"),
        ("Ol=c3=a1 mun= \r\ndo", "Quoted-Printable;"),
        ("begin 644 a\r\n*3VS#H2!M=6YD;P``\r\n`\r\nend", "x-uuencode"),
        ("Olá mundo", "8-bits"),
    ],
)
def test_damaged_transfer_encodings_are_read(body, encoding):
    assert parse(mail(body, Content_Transfer_Encoding=encoding)).text == "Olá mundo"


@pytest.mark.parametrize("declared", ["multipart/mixed", 'multipart/mixed; boundary="other"'])
def test_a_missing_or_wrong_boundary_is_found(declared):
    raw = mail("--b\r\nContent-Type: text/plain\r\n\r\nOi\r\n--b--\r\n", Content_Type=declared)
    assert parse(raw).text == "Oi"


def test_a_multipart_without_parts_is_text():
    assert parse(mail("Oi", Content_Type='multipart/mixed; boundary="b"')).text == "Oi"


@pytest.mark.parametrize("stub", [" ", "This message needs an HTML viewer.", "[cid:a]"])
def test_a_stub_of_plain_text_gives_way_to_the_html(stub):
    assert parse(multipart(entity(stub), html("<p>Quero duas</p>"), kind="alternative")).text == "Quero duas"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<div>a</div><div><br></div><div>b<b>c</b> d</div>", "a\n\nbc d"),
        ("<table><tr><td>Caneca</td><td>4</td></tr><tr><td>Pires</td></tr></table>", "Caneca 4\nPires"),
        ("<ul><li><p>um</p><li>dois</ul>", "- um\n\n- dois"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("a<span style='DISPLAY : none'>x<b>y</b></span><i hidden>z</i>", "a"),
        ("<div style='font-size:0'>x<p style='font-size:14px'>seen</p></div>", "seen"),
        ("<p style='opacity:0.9;font-size:0.9em'>seen</p>", "seen"),
        ("<!--[if mso]><xml>96</xml><![endif]--><title/>a</html>b", "ab"),
        ("Veja <a href='https://example.org/p'>este</a> aqui", "Veja este aqui <https://example.org/p>"),
        ("<a href='https://example.org/p'>example.org/p</a>", "example.org/p"),
        ("<font>" * 1000 + "a<p>b<style>c</style>", "a\nb"),
    ],
    ids=lambda value: value[:30],
)
def test_html_reads_as_it_is_shown(source, text):
    assert to_text(source).strip() == text


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ("attachment; filename=nota fiscal.pdf", "nota fiscal.pdf"),
        ('attachment; filename="a;b.pdf"; size=3', "a;b.pdf"),
        ('attachment; filename="=?utf-8?B?b3LDp2FtZW50by5wZGY=?="', "orçamento.pdf"),
        ("attachment; filename*=iso-8859-1''or%E7amento.pdf; filename=orcamento.pdf", "orçamento.pdf"),
        ('attachment; filename*1="to.pdf"; filename*0="orçamen"', "orçamento.pdf"),
        ('attachment; filename="C:\\Users\\ana\\nota.pdf"', "nota.pdf"),
        ('attachment; filename="../../nota.pdf"', "nota.pdf"),
        ('attachment; filename="nota\u202efdp.exe"', "notafdp.exe"),
        ("attachment", "attachment.pdf"),
    ],
)
def test_file_names_are_decoded_and_safe(disposition, name):
    assert names(parse(multipart(entity("Oi"), file(Content_Disposition=disposition)))) == [name]


def test_an_attached_text_file_is_not_the_text():
    parsed = parse(multipart(entity("Oi"), entity("log", Content_Disposition="attachment; filename=a.txt")))
    assert (parsed.text, names(parsed)) == ("Oi", ["a.txt"])


def test_the_only_text_is_the_text_even_if_it_has_a_name():
    parsed = parse(multipart(entity("Oi", Content_Disposition="inline; filename=msg.txt")))
    assert (parsed.text, names(parsed)) == ("Oi", [])


def test_an_attached_mail_keeps_its_bytes_and_is_named_by_its_subject():
    inner = mail("Outra coisa", Subject="Pedido 1/2")
    (attached,) = parse(multipart(entity("Oi"), entity(inner, Content_Type="message/rfc822"))).attachments
    assert (attached.filename, attached.content) == ("Pedido 1-2.eml", inner)


@pytest.mark.parametrize(
    ("size", "attributes", "listed"),
    [(900, "", False), (90_000, "height=60", False), (90_000, "", True), (900, 'height="420"', True)],
)
def test_a_pasted_photo_is_an_attachment_and_a_logo_is_not(size, attributes, listed):
    picture = file(b"x" * size, "image/png; name=image.png", Content_ID="<p>")
    parsed = parse(multipart(html(f"Oi<img src='cid:p' {attributes}>"), picture, kind="related"))
    assert (len(parsed.files), bool(parsed.attachments)) == (1, listed)


def test_opaque_signed_mail_is_opened():
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Ana")
    day = datetime(2026, 1, 1, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day).sign(
        key, hashes.SHA256()
    )
    inner = multipart(entity("Assinado"), file(content_type="application/pdf; name=a.pdf"), build=entity)
    builder = pkcs7.PKCS7SignatureBuilder().set_data(inner).add_signer(certificate, key, hashes.SHA256())
    signed = builder.sign(serialization.Encoding.DER, [pkcs7.PKCS7Options.Binary])

    parsed = parse(file(signed, "application/pkcs7-mime; name=smime.p7m", mail))

    assert (parsed.text, names(parsed)) == ("Assinado", ["a.pdf"])


def test_encrypted_mail_is_kept_as_a_file():
    parsed = parse(file(b"\x30\x80secret", "application/pkcs7-mime; name=smime.p7m", mail))
    assert (parsed.text, names(parsed)) == ("", ["smime.p7m"])


def winmail(*records):
    packed = (struct.pack("<BHHI", 1, name, 0, len(value)) + value + b"\0\0" for name, value in records)
    return file(tnef.SIGNATURE + b"\0\0" + b"".join(packed), "application/octet-stream; name=winmail.dat")


def one_property(kind, name, value):
    return struct.pack("<IHHII", 1, kind, name, 1, len(value)) + value + b"\0" * (-len(value) % 4)


def test_winmail_gives_up_its_rich_text_and_long_file_names():
    raw = multipart(
        winmail(
            (
                0x9003,
                one_property(0x102, 0x1009, compressed_rtf.compress(rb"{\rtf1\ansi Segue o or\'e7amento}")),
            ),
            (0x9002, b""),
            (0x8010, b"ORAMEN~1.PDF\0"),
            (0x800F, b"%PDF"),
            (0x9005, one_property(0x1F, 0x3707, "orçamento.pdf\0".encode("utf-16-le"))),
        )
    )
    parsed = parse(raw)
    assert (parsed.text, names(parsed)) == ("Segue o orçamento", ["orçamento.pdf"])


def test_winmail_does_not_repeat_the_text():
    assert parse(multipart(entity("Segue.\r\n"), winmail((0x800C, b"Segue.\0")))).text == "Segue."
