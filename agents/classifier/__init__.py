"""Reads a mail with no chat model: its language, categories, urgency and questions."""

from agents.state import Mail, Reading
from agents.trace import Trace


def read(mail: Mail, trace: Trace) -> Reading:
    # Imported here so that the package's light modules can be used without numpy and the encoder.
    from agents.classifier.reading import read_mail

    return read_mail(mail, trace)
