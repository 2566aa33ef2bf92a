import re
from io import StringIO

import pytest
from django.contrib.staticfiles import finders
from django.core.management import CommandError, call_command
from django.test import Client

from knowledge.models import Product
from tests.mails import ANA, mail
from triage import intake
from triage.api import tokens
from triage.mail import limits
from triage.models import ApiToken, Approval, Mailbox, Message, Run

JSON = "application/json"


def bearer(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def client_of(user):
    return bearer(tokens.issue(ApiToken(user=user, name="Test")))


@pytest.fixture
def api(staff):
    return client_of(staff)


def post(api, raw, query=""):
    return api.post(f"/api/messages{query}", raw, content_type="message/rfc822")


@pytest.mark.parametrize("path", ["messages", "messages/1", "approvals", "products", "products/A"])
def test_neither_a_wrong_token_nor_a_login_opens_an_operation(client, owner, path):
    client.force_login(owner)
    assert client.get(f"/api/{path}").status_code == bearer("mr_wrong").get(f"/api/{path}").status_code == 401


def test_a_token_dies_with_its_users_account(api, staff):
    assert api.get("/api/messages").status_code == 200
    staff.is_active = False
    staff.save()
    assert api.get("/api/messages").status_code == 401


def test_a_viewers_token_only_reads(viewer):
    api = client_of(viewer)
    assert api.get("/api/approvals").status_code == 200
    assert post(api, mail()).status_code == 403
    assert api.patch("/api/products/A", {"stock": 1}, content_type=JSON).status_code == 403


def test_raw_mail_is_taken_once_even_past_djangos_limit_for_forms(api):
    mailbox = Mailbox.objects.create(address="loja@example.com")
    raw = mail("x" * 3_000_000)

    first, second = post(api, raw, "?mailbox=Loja@example.com"), post(api, raw)

    assert (first.status_code, second.status_code) == (201, 200)
    assert (first.json()["status"], first.json()["reply_to"]) == ("queued", ANA)
    assert Message.objects.get().mailbox == mailbox


def test_refused_mail_gets_the_reason_and_is_listed(api, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)

    large, unreadable = post(api, mail("x" * 1000)), post(api, b"%PDF-1.4")

    assert (large.status_code, large.json()["detail"]) == (413, limits.TOO_LARGE)
    assert unreadable.status_code == 422
    assert api.get("/api/messages?status=failed").json()["count"] == 2


def test_a_wrong_request_stores_nothing(api):
    assert post(api, b"").status_code == post(api, mail(), "?mailbox=no%00ne@example.com").status_code == 400
    assert api.post("/api/messages", {"mail": "x"}).status_code == 415
    assert not Message.objects.exists()


def test_messages_come_in_pages_newest_first(api, django_assert_max_num_queries):
    for number in range(12):
        intake.receive(mail(Subject=str(number)))
    with django_assert_max_num_queries(8):
        page = api.get("/api/messages?limit=10&offset=1").json()
    assert (page["count"], [item["subject"] for item in page["items"]][::9]) == (12, ["10", "1"])
    assert api.get("/api/messages?limit=9999").status_code == 422
    assert api.get(f"/api/messages/{10**30}").status_code == 404


def test_open_approvals_come_with_their_current_draft(api):
    message, _new = intake.receive(mail())
    run = Run.objects.create(conversation=message.conversation, message=message, graph_version=1)
    approval = Approval.objects.create(conversation=message.conversation, run=run, version=2)
    for version in (1, 2):
        approval.drafts.create(version=version, to=ANA, text=f"Version {version}")

    (item,) = api.get("/api/approvals").json()["items"]

    assert (item["id"], item["message"], item["draft"]["text"]) == (approval.pk, message.pk, "Version 2")
    assert api.get("/api/approvals?state=rejected").json()["count"] == 0


def test_a_product_is_added_and_then_changed_field_by_field(api):
    api.put("/api/products/007/A", {"name": "Caneca", "price": "19.90", "stock": 4}, content_type=JSON)
    changed = api.patch("/api/products/007/A", {"stock": None}, content_type=JSON).json()
    assert (changed["sku"], changed["price"], changed["stock"]) == ("007/A", "19.90", None)


@pytest.mark.parametrize(
    "wrong", [{"price": "-1"}, {"price": None}, {"price": "NaN"}, {"stock": 10**12}, {"qty": 1}]
)
def test_a_batch_with_one_wrong_product_changes_nothing(api, wrong):
    good = {"sku": "A", "name": "Caneca", "price": 19.9}
    response = api.patch("/api/products", [good, good | {"sku": "B"} | wrong], content_type=JSON)
    assert (response.status_code, Product.objects.count()) == (422, 0)
    assert api.patch("/api/products", [good], content_type=JSON).json()[0]["price"] == "19.90"


def test_the_reference_page_needs_a_login_and_loads_only_local_files(client, viewer):
    assert {client.get(f"/api/{path}").status_code for path in ("", "docs", "openapi.json")} == {302}
    client.force_login(viewer)

    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/docs").text)

    assert links
    assert all(finders.find(link.removeprefix("/static/")) for link in links)
    assert "/api/messages" in client.get("/api/openapi.json").json()["paths"]


def test_the_admin_shows_a_token_once_and_stores_only_its_hash(client, owner, staff):
    client.force_login(owner)
    page = client.post("/admin/triage/apitoken/add/", {"name": "ERP", "user": staff.pk}).text
    secret, token = re.search(r"mr_[\w-]{43}", page)[0], ApiToken.objects.get()

    assert tokens.user_of(secret) == staff
    assert secret not in str(ApiToken.objects.values().get())
    assert secret not in client.get(f"/admin/triage/apitoken/{token.pk}/change/").text


def test_only_an_owner_makes_tokens(client, staff):
    client.force_login(staff)
    assert client.post("/admin/triage/apitoken/add/", {"name": "ERP", "user": staff.pk}).status_code == 403


def test_the_command_makes_and_revokes_a_token(staff):
    out = StringIO()
    call_command("api_token", "create", staff.username, stdout=out)
    secret = out.getvalue().strip()
    assert tokens.user_of(secret) == staff

    call_command("api_token", "revoke", str(ApiToken.objects.get().pk), stdout=out)

    assert tokens.user_of(secret) is None
    with pytest.raises(CommandError, match="The users are: sergio"):
        call_command("api_token", "create", "nobody")
