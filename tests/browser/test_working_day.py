"""A day's work in real Chromium, on drafts that the real agents wrote."""

import re
from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from knowledge.catalogue.updates import update_product
from knowledge.models import Correction, LearntAlias, Product
from scheduling.models import Meeting
from tests import flow
from tests.browser import worker
from triage.models import Approval, Conversation, Outgoing, SavedReply

pytestmark = pytest.mark.browser

WEBCAMS = "Hello, what is the price of 3 webcams?"
KEYBOARDS = "Hello, how much do 2 keyboards cost?"
PHONE = {"width": 375, "height": 740}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def draft(page):
    return page.get_by_role("textbox", name="Draft")


def approve_by_key(page):
    expect(button(page, "Approve and send")).to_be_enabled()
    page.keyboard.press("Control+Enter")


def meeting_request():
    today = timezone.localdate()
    tuesday = today + timedelta(days=8 - today.weekday())
    text = f"Hello, can we schedule a meeting on {tuesday:%B} {tuesday.day} at 3pm?"
    return worker.arrive(text, subject="Meeting", name="Carla Dias")


def test_editing_approving_and_undoing_by_keyboard_alone(visit, staff):
    worker.arrive(WEBCAMS, subject="Webcams")
    worker.arrive(KEYBOARDS, subject="Keyboards", name="Bruno Lima")
    page = visit(staff)
    subject = page.locator("#subject")
    for key, expected in (("j", "Keyboards"), ("k", "Webcams")):
        page.keyboard.press(key)
        expect(subject).to_have_text(expected)

    page.keyboard.press("e")
    page.keyboard.press("Control+End")
    page.keyboard.type("\nJust ask, ok?")
    expect(page.locator("#save-status")).to_have_text("Saved")
    approve_by_key(page)
    expect(subject).to_have_text("Keyboards")

    page.keyboard.press("z")
    expect(subject).to_have_text("Webcams")
    expect(draft(page)).to_have_value(re.compile(r"Just ask, ok\?$"))
    worker.catch_up()
    assert not Outgoing.objects.exists()

    approve_by_key(page)
    expect(subject).to_have_text("Keyboards")
    worker.catch_up()
    sent = Outgoing.objects.get()
    assert (sent.state, sent.to) == ("sent", ["ana@example.org"])
    assert sent.body.endswith("Just ask, ok?")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Edit the draft")
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("webc")
    expect(subject).to_have_text("Webcams")
    page.get_by_text("What was edited").last.click()
    expect(page.locator(".diff ins").last).to_have_text("Just ask, ok?")


def test_a_double_click_approves_one_draft_and_a_selection_approves_the_rest(visit, staff):
    for name in ("Ana Souza", "Bruno Lima", "Carla Dias"):
        worker.arrive(WEBCAMS, subject=f"For {name}", name=name)
    page = visit(staff)
    button(page, "Approve and send").dblclick()
    expect(page.locator(".row-item")).to_have_count(2)
    assert Approval.objects.filter(state="decided").count() == 1

    page.keyboard.press("x")
    page.get_by_label("Select all").check()
    button(page, "Approve").click()
    expect(page.get_by_text("Approved 2 drafts.")).to_be_visible()
    expect(page.locator(".row-item")).to_have_count(0)


def test_swapping_the_product_keeps_the_edit_and_can_be_remembered(visit, staff):
    worker.arrive(WEBCAMS)
    update_product("WEB-1", stock=3)
    page = visit(staff)
    expect(page.get_by_text("stock was 12, now 3")).to_be_visible()
    draft(page).fill(draft(page).input_value() + "\nSee you soon.")
    page.get_by_text("Change product or quantity").click()
    page.get_by_label("Find a product").first.fill("keyb")
    page.get_by_role("radio", name="Keyboard USB").check()
    page.get_by_label("Quantity").first.fill("5")
    button(page, "Apply").first.click()
    expect(page.get_by_text("Updating the draft…")).to_be_visible()
    worker.catch_up()
    expect(draft(page)).to_have_value(re.compile(r"Keyboard USB.*750\.00.*See you soon\.", re.DOTALL))
    button(page, "Remember this").click()
    expect(button(page, "Remember this")).to_have_count(0)
    assert LearntAlias.objects.get().product.sku == "KEY-1"


def test_correcting_a_category_files_the_mail_and_one_click_brings_it_back(visit, staff):
    worker.arrive(WEBCAMS)
    page = visit(staff)
    page.get_by_title("Correct the category").click()
    page.get_by_role("checkbox", name="Product", exact=True).uncheck()
    page.get_by_role("checkbox", name="Spam").check()
    button(page, "Correct the category").click()
    expect(page.get_by_text("The agents are reading this mail")).to_be_visible()
    worker.catch_up()
    page.locator("#thread").get_by_role("button", name="Bring back").click()
    expect(page.locator("#heading")).to_contain_text("Needs a person")
    assert Correction.objects.get().categories == ["spam"]


def test_a_meeting_is_moved_and_approved_in_the_admin(visit, staff):
    meeting_request()
    page = visit(staff, "/admin/triage/approval/")
    page.locator("#result_list").get_by_role("link", name="Meeting").click()
    expect(page.locator(".approval-effect")).to_contain_text("15:00")
    page.get_by_text("Pick another time").click()
    page.locator("#free-times summary").nth(3).click()
    page.locator("#free-times details").nth(3).get_by_role("button", name="11:30").click()
    expect(page.get_by_text("Updating the draft…")).to_be_visible()
    worker.catch_up()
    expect(page.locator(".approval-effect")).to_contain_text("11:30")
    assert not Meeting.objects.exists()

    button(page, "Approve and send").click()
    expect(page.get_by_text("Approved by sergio")).to_be_visible()
    worker.catch_up()
    assert Meeting.objects.get().attendee == "carla@example.org"
    assert Outgoing.objects.get(state="sent").invitation["method"] == "REQUEST"


def test_two_people_on_one_draft_see_each_other_and_send_one_reply(visit, staff, owner):
    worker.arrive(WEBCAMS, subject="Webcams")
    sergio, olivia = visit(staff), visit(owner)
    expect(olivia.locator("#presence")).to_contain_text("sergio")
    draft(sergio).fill("Sergio's words.")
    expect(sergio.locator("#save-status")).to_have_text("Saved")

    button(olivia, "Approve and send").click()
    expect(olivia.locator(".toast.error")).to_contain_text("edited elsewhere")
    button(olivia, "Show the latest").click()
    expect(draft(olivia)).to_have_value("Sergio's words.")
    button(olivia, "Approve and send").click()
    expect(olivia.get_by_text("Approved. Sending to")).to_be_visible()

    expect(sergio.get_by_text("This draft has changed since you opened it.")).to_be_visible()
    approve_by_key(sergio)
    expect(sergio.locator(".toast.error")).to_contain_text("already been decided")
    worker.catch_up()
    assert Outgoing.objects.get().body == "Sergio's words."


def test_new_mail_appears_while_a_reply_is_typed_and_the_reply_can_be_undone(visit, staff):
    SavedReply.objects.create(title="Tracking", body="Hi {customer}, the code is [[code]].")
    worker.arrive(WEBCAMS)
    page = visit(staff)
    page.keyboard.press("r")
    page.locator("summary", has_text="Saved replies").click()
    button(page, "Tracking").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".toast.error")).to_contain_text("[[code]]")

    page.keyboard.type("BR1")
    worker.arrive(KEYBOARDS, subject="Keyboards", name="Bruno Lima")
    expect(page.locator(".row-item")).to_have_count(2)
    page.keyboard.type("23")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#subject")).to_have_text("Keyboards")
    page.keyboard.press("z")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("Hi Ana, the code is BR123.")

    page.get_by_label("Attach").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"hi"})
    button(page, "Send").click()
    expect(page.get_by_text("Sending to ana@example.org.")).to_be_visible()
    worker.catch_up()
    assert Outgoing.objects.get(state="sent").files.get().filename == "a.txt"


def test_noting_assigning_snoozing_and_approving_on_a_phone(visit, staff):
    worker.arrive(WEBCAMS, subject="Webcams")
    worker.arrive(KEYBOARDS, subject="Keyboards", name="Bruno Lima")
    page = visit(staff, viewport=PHONE, is_mobile=True, has_touch=True)
    expect(draft(page)).to_be_hidden()
    page.get_by_role("link", name="Ana Souza").tap()
    expect(button(page, "Approve and send")).to_be_in_viewport()
    assert page.evaluate("() => document.querySelector('.reader-body').scrollWidth") <= PHONE["width"]

    page.locator("summary", has_text="Leave a note").tap()
    page.get_by_role("textbox", name="Note").fill("Ask the supplier.")
    button(page, "Save the note").tap()
    expect(page.locator("#thread")).to_contain_text("Ask the supplier.")
    page.locator("#heading").get_by_title("Assign").tap()
    button(page, "sergio").tap()
    expect(page.locator("#thread")).to_contain_text("assigned the conversation")
    page.locator("#heading").get_by_title("Snooze").tap()
    page.get_by_role("button", name="Tomorrow").tap()
    expect(page.locator("#subject")).to_have_text("Keyboards")
    button(page, "Approve and send").tap()
    expect(page.get_by_text("Nothing here")).to_be_visible()

    button(page, "Menu").tap()
    page.get_by_role("link", name="Snoozed").tap()
    expect(page.locator(".row-item")).to_contain_text("Webcams")
    assert Conversation.objects.get(subject="Webcams").assignee == staff


def test_an_admin_pages_name_is_whole_on_a_phone(visit, owner):
    page = visit(owner, viewport=PHONE, locale="pt-BR")
    for path in (
        "/admin/knowledge/product/",
        f"/admin/knowledge/product/{Product.objects.first().pk}/change/",
    ):
        page.goto(path)
        assert page.locator(".crumb").evaluate(
            "name => 40 < name.scrollWidth && name.scrollWidth <= name.clientWidth"
        )


def test_remote_images_load_only_when_asked_for(visit, staff, live_server):
    picture = f"{live_server.url}/static/mailroom/icon.svg"
    html = f'<p>{WEBCAMS}</p><img src="{picture}" alt="logo">'
    message = worker.arrive(flow.eml(html).replace(b"text/plain", b"text/html"))
    page = visit(staff, f"/inbox/{message.conversation_id}/")
    page.get_by_text("The original, in full").click()
    logo = page.frame_locator(".mail-frame").get_by_alt_text("logo")
    assert logo.get_attribute("src") is None
    button(page, "Load remote images").click()
    expect(logo).to_have_attribute("src", picture)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, owner, scheme):
    message = worker.arrive(WEBCAMS + " It is urgent!")
    page = visit(owner, color_scheme=scheme)
    conversation, approval = f"/inbox/{message.conversation_id}/", flow.approval_of(message)
    paths = (conversation, "/inbox/new/?queue=failed", f"/admin/triage/approval/{approval.pk}/change/")
    serious = []
    for path in (*paths, "/admin/triage/approval/"):
        page.goto(path)
        assert ("dark" in (page.locator("html").get_attribute("class") or "")) == (scheme == "dark")
        page.evaluate("() => document.querySelectorAll('.fold, .composer').forEach(one => one.open = true)")
        serious += [
            (path, finding["id"], node["html"][:200])
            for finding in Axe().run(page).response["violations"]
            for node in finding["nodes"]
            if finding["impact"] in ("serious", "critical")
        ]
    assert serious == []


def test_the_theme_and_the_language_are_chosen_once_for_inbox_and_admin(visit, staff):
    page = visit(staff)
    page.locator(".sidebar-account summary").click()
    button(page, "Dark").click()
    page.goto("/admin/triage/approval/")
    expect(page.locator("html")).to_have_class(re.compile("dark"))
    page.locator(".sidebar-account summary").click()
    button(page, "Light").click()
    expect(page.locator("html")).not_to_have_class(re.compile("dark"))
    button(page, "Español").click()
    expect(page.locator("html")).to_have_attribute("lang", "es")
