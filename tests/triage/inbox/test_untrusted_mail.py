from email.message import EmailMessage

import pytest

HTML = """
<style>@import "https://tracker.example/a.css";</style><script>alert(1)</script>
<p onclick="alert(1)" style="color: red; position: fixed; background-image: url(https://tracker.example/b)">Olá</p>
<a href="javascript:alert(1)">one</a><a href="/accounts/logout/">two</a><a href="https://shop.example/">three</a>
<form action="https://tracker.example/"><input name="password"></form><iframe src="https://tracker.example/"></iframe>
<img src="https://tracker.example/pixel.gif"><img src="cid:logo@example.org"><img src="/inbox/">
"""


@pytest.fixture
def message(receive):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = '"<i>Ana</i>" <ana@example.org>', "<script>alert(2)</script>"
    mail.set_content(HTML, subtype="html")
    mail.add_related(b"PNG", "image", "png", cid="<logo@example.org>")
    mail.add_attachment(b"<script>alert(3)</script>", "text", "html", filename="ação.html")
    return receive(mail.as_bytes())


def test_the_original_keeps_its_looks_and_loses_what_could_run_or_track(desk, message):
    response = desk.get(f"/inbox/messages/{message.pk}/original/")
    body = response.text.partition("<body>")[2]
    for gone in ("alert", "tracker.example", "position", "/accounts/", "/inbox/", "<form", "<input"):
        assert gone not in body
    for kept in ("Olá", "color:red", 'href="https://shop.example/"', "data:image/png;base64,UE5H"):
        assert kept in body
    assert "default-src 'none'; img-src data:;" in response["Content-Security-Policy"]
    assert "sandbox" in response["Content-Security-Policy"]


def test_remote_images_can_be_asked_for(desk, message):
    response = desk.get(f"/inbox/messages/{message.pk}/original/?images")
    assert 'src="https://tracker.example/pixel.gif"' in response.text
    assert "img-src data: https:" in response["Content-Security-Policy"]


def test_headers_stay_text_in_the_inbox(desk, message):
    text = desk.get(f"/inbox/{message.conversation_id}/").text
    assert "&lt;script&gt;alert(2)" in text
    assert "<script>alert" not in text
    assert "<i>Ana" not in text


def test_an_attachment_is_a_download_for_members_only(desk, message):
    address = f"/inbox/attachments/{message.attachments.get(inline=False).pk}/"
    response = desk.get(address)
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''a%C3%A7%C3%A3o.html"
    desk.logout()
    assert desk.get(address).status_code == 302
