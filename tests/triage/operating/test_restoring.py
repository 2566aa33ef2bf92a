from django.utils import timezone

from triage.models import Conversation
from triage.operating import restoring


def test_what_was_about_to_leave_waits_for_a_person_after_a_restore(db):
    conversation = Conversation.objects.create()
    approval = conversation.approvals.create(
        run=conversation.runs.create(graph_version=1),
        state="decided",
        version=1,
        decision={"verdict": "approve"},
        resume_at=timezone.now(),
    )
    approval.drafts.create(version=1)
    outgoing = conversation.outgoing.create(to=["ana@example.org"])

    restoring.hold_what_may_have_left()

    approval.refresh_from_db()
    outgoing.refresh_from_db()
    assert (approval.state, outgoing.state) == ("open", "uncertain")
    assert "may have gone already" in approval.error
