import pytest
from django.utils import timezone

from config.errors import MailroomError
from config.models import Heartbeat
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


def test_a_database_that_workers_are_using_is_not_restored_into(db):
    restoring.check_empty()
    Heartbeat.record("workers")
    with pytest.raises(MailroomError, match="Stop them"):
        restoring.check_empty()
