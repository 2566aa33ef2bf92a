import pytest

from agents import classifier
from agents.trace import Trace


@pytest.fixture
def read(shop):
    def read(text, subject="", **fields):
        mail = {
            "id": 1,
            "correspondent": "ana@mail.example.org",
            "sender_name": "Ana",
            "subject": subject,
            "text": text,
            "date": "2027-03-01T10:00:00-03:00",
            "machine": None,
            "attachments": [],
            "calendar": "",
            "history": [],
        }
        return classifier.read(mail | fields, Trace("classifier"))

    return read
