"""Secrets at rest, encrypted with a key derived from the secret key."""

import base64
from typing import TYPE_CHECKING, Any

from cryptography.fernet import Fernet
from django.db import models
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    TextField = models.TextField[str, str]
else:
    TextField = models.TextField


def _cipher() -> Fernet:
    key = salted_hmac("mailroom.encryption", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


class EncryptedTextField(TextField):
    """Plain text in Python, ciphertext in the database. It cannot be searched."""

    def get_prep_value(self, value: Any) -> Any:
        return _cipher().encrypt(value.encode()).decode() if value else value

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return _cipher().decrypt(value).decode() if value else value
