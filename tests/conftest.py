import pytest
from django.utils import timezone, translation
from hypothesis import settings as hypothesis_settings
from langgraph.checkpoint.postgres import PostgresSaver

from config import database
from config.services import postgres
from knowledge.models import Shop
from tests.servers.ollama import MODEL, scripted_ollama
from triage.roles import Role, give_role

PASSWORD = "correct horse battery"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    postgres.start()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), database.connect() as connection:
        PostgresSaver(connection).setup()


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def default_language_and_zone():
    """A request leaves its own active in the thread, where the next test would meet them."""
    translation.deactivate()
    timezone.deactivate()


@pytest.fixture
def shop(db):
    return Shop.objects.create(
        name="Casa Aurora",
        address="loja@example.com",
        currency="BRL",
        timezone="America/Sao_Paulo",
        language="pt",
    )


def _member(django_user_model, name, role):
    user = django_user_model.objects.create_user(name, f"{name}@example.com", PASSWORD)
    give_role(user, role)
    return user


@pytest.fixture
def viewer(django_user_model):
    return _member(django_user_model, "vera", Role.VIEWER)


@pytest.fixture
def staff(django_user_model):
    return _member(django_user_model, "sergio", Role.STAFF)


@pytest.fixture
def owner(django_user_model):
    return _member(django_user_model, "olivia", Role.OWNER)


@pytest.fixture
def ollama(db, settings):
    """Every agent uses a chat model whose answers the test scripts with `ollama.say(...)`."""
    with scripted_ollama() as server:
        settings.OLLAMA_URL, settings.MAILROOM_CHAT_MODEL = server.url, MODEL
        yield server
