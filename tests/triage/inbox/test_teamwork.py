import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from triage import approvals, outbox
from triage.inbox import teamwork, writing
from triage.models import Approval, Conversation, Message, Outgoing, Presence, SavedReply


def letter(**changes):
    return {
        "token": uuid.uuid4(),
        "to": "ana@example.org",
        "subject": "Re: Hello",
        "body": "By hand.",
    } | changes


def test_a_reply_by_hand_replaces_the_draft_and_a_double_click_sends_it_once(desk, drafted):
    approval, form = drafted(), letter()
    for _click in range(2):
        desk.post(f"/inbox/{approval.conversation_id}/reply/", form)
    assert Outgoing.objects.get().parent == approval.run.message
    assert Approval.objects.get().state == "superseded"
    assert outbox.due() == []


def test_an_undone_reply_comes_back_with_its_attachments_and_one_can_be_left_out(desk, receive):
    reply = f"/inbox/{receive().conversation_id}/reply/"
    quote = SimpleUploadedFile("orçamento.pdf", b"%PDF-\x00\xff", "application/pdf")
    desk.post(reply, letter(files=[quote, SimpleUploadedFile("wrong.txt", b"no")]))

    page = desk.post(f"/inbox/outgoing/{Outgoing.objects.get().pk}/undo/", follow=True).text
    kept, _unticked = re.findall(r'name="kept_files" value="(\d+)" checked', page)
    desk.post(reply, letter(kept_files=[kept], files=[SimpleUploadedFile("right.txt", b"yes")]))

    files = Outgoing.objects.get(state="queued").files.order_by("pk")
    assert [(file.filename, file.content_type, bytes(file.content)) for file in files] == [
        ("orçamento.pdf", "application/pdf", b"%PDF-\x00\xff"),
        ("right.txt", "text/plain", b"yes"),
    ]


def test_a_reply_by_hand_is_refused_while_an_approved_one_is_on_its_way(desk, drafted, owner):
    approval = drafted()
    approvals.approve(approval, version=1, user=owner)
    assert (
        "being carried out"
        in desk.post(f"/inbox/{approval.conversation_id}/reply/", letter(), follow=True).text
    )
    assert not Outgoing.objects.exists()


@pytest.mark.parametrize("wrong", [{"body": "Hi [[name]]"}, {"to": "noreply@example.org"}, {"to": ","}])
def test_a_refused_new_mail_leaves_nothing_and_can_be_mended(desk, shop, wrong):
    form = letter()
    desk.post("/inbox/new/send/", form | wrong)
    assert not Conversation.objects.exists()
    desk.post("/inbox/new/send/", form)
    assert Outgoing.objects.get().conversation.correspondent == "ana@example.org"


def test_what_a_saved_reply_cannot_fill_in_is_a_gap(staff, shop):
    SavedReply.objects.create(title="Late", body="{customer}: {order} {date}. {me}, {shop}")
    filled = writing.saved_replies(customer="Ana Souza", order="", user=staff, shop=shop)
    assert filled == [("Late", "Ana: [[order number]] [[date]]. sergio, Casa Aurora")]


def test_closing_rejects_the_draft_and_undoing_restores_it(desk, drafted):
    pk = drafted().conversation_id
    desk.post("/inbox/close/", {"id": pk})
    assert Approval.objects.get().verdict == "reject"
    desk.post(f"/inbox/reopen/?id={pk}")
    assert Conversation.objects.get().status == "to_approve"


def test_snoozing_into_the_past_is_refused(desk, receive):
    form = {"id": receive().conversation_id, "until": "2020-01-01T09:00"}
    assert "in the future" in desk.post("/inbox/snooze/", form, follow=True).text


def test_filed_mail_comes_back_in_bulk(desk, receive):
    desk.post("/inbox/bring-back/", {"id": receive(outcome=Message.Status.FILED).conversation_id})
    assert Conversation.objects.get().status == "needs_person"


@pytest.mark.parametrize(
    ("verb", "outcome"), [("retry", "queued"), ("mark-sent", "sent"), ("give-up", "cancelled")]
)
def test_a_person_settles_uncertain_mail(desk, receive, verb, outcome):
    conversation = receive().conversation
    outgoing = outbox.queue(conversation, to="ana@example.org", subject="Hi", body="Hi")
    Outgoing.objects.update(state="uncertain", error="The line dropped.")
    address = f"/inbox/outgoing/{outgoing.pk}/{verb}/"
    page = desk.get(f"/inbox/{conversation.pk}/").text
    assert "The line dropped." in page
    assert address in page
    desk.post(address)
    assert Outgoing.objects.get().state == outcome


def test_presence_lapses(receive, staff, owner):
    conversation = receive().conversation
    teamwork.mark_present(conversation, user=owner, typing=False)
    assert [other.user for other in teamwork.others_present(conversation, staff)] == [owner]
    assert teamwork.others_present(conversation, owner) == []
    Presence.objects.update(seen_at=timezone.now() - teamwork.PRESENT_FOR)
    assert teamwork.others_present(conversation, staff) == []


def test_the_customers_other_conversations_are_listed(desk, receive):
    earlier, later = (
        receive(subject="Invoice").conversation,
        receive("And cables?", subject="Cables").conversation,
    )
    assert desk.get(f"/inbox/{later.pk}/").context["earlier"] == [earlier]
