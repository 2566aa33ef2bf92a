"""A labelled row as the agents would get it."""

from agents.state import Mail


def mail_of(row: dict[str, str]) -> Mail:
    return Mail(
        id=None,
        correspondent="customer@example.org",
        sender_name="",
        subject=row["subject"],
        text=row["text"],
        date="2027-03-01T09:00:00+00:00",
        machine=None,
        attachments=[],
        calendar="",
        history=[],
    )
