from email.utils import format_datetime

import pytest
from django.utils import timezone

from knowledge.models import SavedAnswer
from triage import approvals
from triage.inbox.drafts import Shown
from triage.models import Approval, Event


def form(approval, **changes):
    draft = approval.current_draft()
    return {"shown": str(Shown.of(draft)), "text": draft.text, "cc": ""} | changes


def post(client, approval, verb, data):
    return client.post(f"/inbox/approvals/{approval.pk}/{verb}/", data, headers={"HX-Request": "true"})


def state(approval):
    return Approval.objects.get(pk=approval.pk).state


def new_version(approval):
    approval.drafts.create(version=2, to="ana@example.org", body="Now 130.", text="Now 130.")
    Approval.objects.filter(pk=approval.pk).update(version=2)


def test_both_cards_warn_of_another_recipient_and_link_the_order(desk, drafted, shop):
    shop.order_url = "https://shop.example/orders/{number}"
    shop.save()
    approval = drafted(order="A/77", mail={"Reply_To": "other@example.net"})
    for page in (f"/inbox/{approval.conversation_id}/", f"/admin/triage/approval/{approval.pk}/change/"):
        text = desk.get(page).text
        in_order = [
            "What do webcams cost?</p>",
            "outbox folder",
            "replies to go to other@example.net",
            "They cost 120.",
        ]
        assert sorted(in_order, key=text.index) == in_order
        assert "https://shop.example/orders/A%2F77" in text


def test_times_are_the_shops(desk, receive):
    noon = timezone.now().replace(year=2020, month=6, day=1, hour=12, minute=0)
    message = receive(Date=format_datetime(noon))
    assert "2020, 09:00" in desk.get(f"/inbox/{message.conversation_id}/").text


def test_an_outside_proposal_has_a_card_without_a_mail(desk, drafted):
    approval = drafted()
    approval.conversation.runs.update(message=None)
    assert "An outside assistant proposed" in desk.get(f"/inbox/{approval.conversation_id}/").text


def test_a_stale_page_cannot_approve_a_newer_version(desk, drafted):
    approval = drafted()
    stale = form(approval)
    new_version(approval)
    assert "newer version" in post(desk, approval, "approve", stale).text
    assert state(approval) == "open"


def test_saving_never_overwrites_a_colleagues_edit(desk, drafted, owner):
    approval = drafted()
    stale = form(approval, text="Mine")
    approvals.save_edit(approval, version=1, text="Hers", user=owner)
    assert "shown" not in post(desk, approval, "save", stale).json()
    assert approval.current_draft().text == "Hers"


def test_a_save_whose_answer_was_lost_can_be_repeated(desk, drafted):
    approval = drafted()
    typed = form(approval, text="One\r\nTwo\r\n", cc='"Lima, B" <b@example.org>; c@example.org')
    assert post(desk, approval, "save", typed).json() == post(desk, approval, "save", typed).json()
    assert approval.current_draft().cc == ["b@example.org", "c@example.org"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"text": "It costs [[price]]"}, "[[price]]"),
        ({"text": " "}, "empty"),
        ({"cc": "bob"}, "bob"),
        ({"shown": "x"}, "Reload"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_page_alone(desk, drafted, change, why):
    approval = drafted()
    response = post(desk, approval, "approve", form(approval, **change))
    assert why in response.text
    assert (response["HX-Reswap"], state(approval)) == ("none", "open")


def test_bulk_approval_takes_only_what_the_list_showed(desk, drafted, owner):
    same, newer, edited = map(drafted, "abc")
    unsure = drafted("d", needs_person=True)
    everyone = (same, newer, edited, unsure)
    rows = desk.get("/inbox/?queue=all").context["page"].rows
    shown = {f"shown-{row.conversation.pk}": str(row.shown_draft) for row in rows if row.shown_draft}
    new_version(newer)
    approvals.save_edit(edited, version=1, text="Half a thought", user=owner)
    chosen = {"id": [approval.conversation_id for approval in everyone]}
    assert "3 were left out" in desk.post("/inbox/approvals/approve/", chosen | shown, follow=True).text
    assert list(map(state, everyone)) == ["decided", "open", "open", "open"]


def test_a_viewer_reads_the_card_and_cannot_decide(client, viewer, drafted):
    approval = drafted()
    client.force_login(viewer)
    text = client.get(f"/inbox/{approval.conversation_id}/").text
    assert "They cost 120." in text
    assert "Approve and send" not in text
    assert post(client, approval, "approve", form(approval)).status_code == 403


def test_next_never_leads_off_the_site(desk, drafted):
    approval = drafted()
    response = desk.post(
        f"/inbox/approvals/{approval.pk}/approve/", form(approval, next="https://example.net/")
    )
    assert response.url == "/inbox/"


def test_a_rejection_is_undone_until_a_worker_claims_it(desk, drafted):
    approval = drafted()
    for claimed, expected in ((False, "open"), (True, "claimed")):
        post(desk, approval, "reject", {"version": 1})
        if claimed:
            Approval.objects.update(state="claimed")
        desk.post(f"/inbox/approvals/undo/?id={approval.pk}")
        assert state(approval) == expected


def test_an_answer_to_a_gap_becomes_knowledge(desk, drafted):
    approval = drafted()
    post(desk, approval, "keep-answer", {"question": "Do you wrap gifts?", "answer": "[[answer]]"})
    post(desk, approval, "keep-answer", {"question": "Do you wrap gifts?", "answer": "Yes, for free."})
    saved = SavedAnswer.objects.get()
    assert (saved.answer, saved.message_id) == ("Yes, for free.", approval.run.message_id)


def test_the_audit_trail_shows_the_edit_and_cannot_be_changed(client, owner, drafted):
    approvals.approve(drafted(), version=1, user=owner, text="<b>Free</b>")
    client.force_login(owner)
    page = f"/admin/triage/event/{Event.objects.get().pk}/"
    assert "<del>They cost 120.</del><ins>&lt;b&gt;Free&lt;/b&gt;</ins>" in client.get(page + "change/").text
    assert client.post(page + "delete/", {"post": "yes"}).status_code == 403


def test_with_a_chat_model_a_draft_can_be_redrafted_by_instruction(desk, drafted, ollama):
    approval = drafted()
    page = f"/inbox/{approval.conversation_id}/"
    assert 'name="instruction"' in desk.get(page).text
    post(desk, approval, "revise", {"version": 1, "instruction": "Shorter"})
    assert Approval.objects.get().decision["revision"] == {"instruction": "Shorter"}
    assert "Updating the draft" in desk.get(page).text
