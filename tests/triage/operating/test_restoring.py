import pytest
from django.utils import timezone

from config import settings_file
from config.errors import MailroomError
from config.models import Heartbeat
from triage.models import Conversation
from triage.operating import restoring
from triage.operating.backups import Backup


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


def test_a_draft_that_was_waiting_is_marked_after_a_restore(db):
    conversation = Conversation.objects.create()
    approval = conversation.approvals.create(run=conversation.runs.create(graph_version=1), version=1)

    restoring.hold_what_may_have_left()

    approval.refresh_from_db()
    assert "has not been answered since" in approval.error


def test_the_backups_settings_join_the_homes_own(settings, tmp_path):
    settings.MAILROOM_HOME = tmp_path
    settings_file.path().write_text("# Ours\nMAILROOM_PORT=8473\nMAILROOM_WORKERS=2")
    saved = (
        "DATABASE_URL=postgresql://old/db\r\nMAILROOM_PORT=8000\r\nMAILROOM_WORKERS=2\r\n"
        "export MAILROOM_SMTP_URL='smtp://a:b#c@mail'\r\n"
    )

    differing = restoring.adopt_settings(Backup(tmp_path, "key", saved.encode("utf-8-sig")))

    assert differing == ["MAILROOM_PORT"]
    assert settings_file.path().read_text().splitlines() == [
        "# Ours",
        "MAILROOM_PORT=8473",
        "MAILROOM_WORKERS=2",
        "MAILROOM_SMTP_URL='smtp://a:b#c@mail'",
    ]


def test_a_database_that_workers_are_using_is_not_restored_into(db):
    restoring.check_empty()
    Heartbeat.record("workers")
    with pytest.raises(MailroomError, match="Stop them"):
        restoring.check_empty()
