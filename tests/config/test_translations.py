import gettext
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import unfold
from babel.messages.pofile import read_po
from django.conf import settings
from django.urls import reverse
from django.utils.translation import to_locale

from config import library_messages

LOCALES = [to_locale(code) for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
SOURCES = ["agents", "config", "knowledge", "scheduling", "templates", "triage"]
# What must come through unchanged: %(name)s, %%, {name}, HTML tags and the brackets of a gap.
MARKUP = re.compile(r"%\(\w+\)\w|%%|\{\w*\}|</?\w+>|\[\[|\]\]")

each_locale = pytest.mark.parametrize("locale", LOCALES)


def catalogue_path(locale):
    return settings.LOCALE_PATHS[0] / locale / "LC_MESSAGES" / "django.po"


def messages_in(path):
    with path.open("rb") as file:
        return [message for message in read_po(file, abort_invalid=True) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """The messages in the source, extracted from a copy so that the catalogues are left alone."""
    if not shutil.which("xgettext"):
        pytest.skip("Finding the marked messages needs GNU gettext.")
    copy = tmp_path_factory.mktemp("source")
    left_out = shutil.ignore_patterns("__pycache__", "languages", "locale", "sample", "static")
    for name in SOURCES:
        shutil.copytree(settings.BASE_DIR / name, copy / name, ignore=left_out)
    (copy / "locale").mkdir()
    extract = [sys.executable, "-m", "django", "makemessages", "--locale", "es"]
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run(extract, cwd=copy, env=environment, check=True)
    return {
        (message.context, message.id) for message in messages_in(copy / "locale/es/LC_MESSAGES/django.po")
    }


@each_locale
def test_the_catalogue_holds_exactly_the_marked_messages(marked, locale):
    listed = {(message.context, message.id) for message in messages_in(catalogue_path(locale))}

    assert listed == marked, "Run `make translations`."


@each_locale
def test_every_message_is_translated_and_not_fuzzy(locale):
    messages = messages_in(catalogue_path(locale))

    assert messages
    assert [message.id for message in messages if message.fuzzy or not all(forms(message.string))] == []


@each_locale
def test_translations_keep_their_placeholders(locale):
    for message in messages_in(catalogue_path(locale)):
        for english, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert sorted(MARKUP.findall(translated)) == sorted(MARKUP.findall(english)), english


@each_locale
def test_the_compiled_catalogue_says_what_its_source_says(locale):
    path = catalogue_path(locale)
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)

    for message in messages_in(path):
        first, *plural = forms(message.id)
        key = f"{message.context}\x04{first}" if message.context else first
        found = [compiled.ngettext(key, "", count) for count in (1, 2)] if plural else [compiled.gettext(key)]
        assert found == forms(message.string), "Run `make translations`."


def test_unfold_still_uses_the_texts_that_we_translate_for_it():
    files = [path for path in Path(unfold.__file__).parent.rglob("*") if path.suffix in {".html", ".py"}]
    source = "".join(path.read_text(encoding="utf-8") for path in files).replace("'", '"')

    assert [text for text in library_messages.UNFOLD if f'"{text}"' not in source] == []


@pytest.mark.parametrize(
    ("browser", "language", "queue", "search"),
    [
        ("pt-BR,pt;q=0.9", "pt-br", "Para aprovar", "Digite para buscar"),
        ("pt-PT", "pt-br", "Para aprovar", "Digite para buscar"),
        ("es-MX,es;q=0.9", "es", "Por aprobar", "Escribe para buscar"),
        ("de", "en", "To approve", "Type to search"),
    ],
)
def test_pages_come_in_the_browsers_language(client, shop, owner, browser, language, queue, search):
    client.force_login(owner)
    headers = {"Accept-Language": browser}

    inbox = client.get(reverse("inbox"), headers=headers).text
    products = client.get(reverse("admin:knowledge_product_changelist"), headers=headers).text

    assert f'lang="{language}"' in inbox
    assert queue in inbox
    assert search in products


def test_the_admin_confirms_a_save_without_a_wrong_gender(client, shop, owner):
    client.force_login(owner)
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "es"

    page = client.post(reverse("admin:triage_savedreply_add"), {"title": "Hola", "body": "Hola"}, follow=True)

    assert "Se añadió: plantilla" in page.text


def test_a_chosen_language_wins_over_the_browsers(client, shop, owner):
    client.force_login(owner)

    client.post(reverse("set_language"), {"language": "es"})

    assert "Por aprobar" in client.get(reverse("inbox"), headers={"Accept-Language": "pt-BR"}).text
