import pytest
from django.utils import translation
from django.utils.translation import gettext

from config import stored_text
from config.stored_text import translated

REFUSED = "%(host)s refused the user name %(user)s or its password. It said: %(answer)s"
ADVICE = "This provider needs an app password, made in the account's security settings."
GIVEN_UP = "Given up after %(days)s days of trying. %(cause)s"


def nested_error():
    refusal = gettext(REFUSED) % {"host": "mail.example.com", "user": "ana", "answer": "535 100% wrong"}
    return gettext(GIVEN_UP) % {"days": 3, "cause": f"{refusal} {gettext(ADVICE)}"}


@pytest.mark.parametrize("language", ["pt-br", "es", "en"])
def test_an_error_stored_in_english_reads_as_if_it_had_been_written_for_the_reader(language):
    stored = nested_error()

    with translation.override(language):
        assert translated(stored) == nested_error()


def test_every_sentence_of_the_catalogue_is_recognised():
    values = type("Values", (), {"__getitem__": lambda _self, name: f"<{name}>"})()
    with translation.override("pt-br"):
        for sentence in stored_text._sentences():
            assert translated(sentence.english % values) == gettext(sentence.english) % values


@pytest.mark.parametrize("text", ["", "550 Mailbox Closed. Send %(later)s", "x answered: " * 5000])
def test_other_text_stays_as_it_is(text):
    with translation.override("pt-br"):
        assert translated(text) == text
