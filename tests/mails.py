"""Builds raw mail byte by byte, so that a test can get it wrong in the ways that real programs do."""

from pathlib import Path

CASES = Path(__file__).parent / "triage" / "mail" / "cases"
SHOP = "loja@example.com"
ANA = "ana@example.org"


def entity(body="", **fields):
    """`Reply_To="x"` writes a Reply-To field; None leaves a field out."""
    lines = [
        name.replace("_", "-").encode() + b": " + _bytes(value) + b"\r\n"
        for name, value in fields.items()
        if value is not None
    ]
    return b"".join(lines) + b"\r\n" + _bytes(body)


def mail(body="Tem em azul?", **fields):
    usual = {
        "From": f"Ana Lima <{ANA}>",
        "To": f"Casa Aurora <{SHOP}>",
        "Subject": "Mochila",
        "Date": "Mon, 09 Mar 2026 10:00:00 -0300",
        "Message_ID": "<1@example.org>",
    }
    return entity(body, **(usual | fields))


def multipart(*parts, kind="mixed", build=mail, boundary="cut", **fields):
    delimiter = b"--" + boundary.encode()
    body = b"".join(delimiter + b"\r\n" + part + b"\r\n" for part in parts) + delimiter + b"--\r\n"
    return build(body, Content_Type=f'multipart/{kind}; boundary="{boundary}"', **fields)


def _bytes(value):
    return value if isinstance(value, bytes) else value.encode()
