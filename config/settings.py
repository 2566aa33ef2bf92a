"""Settings, read from the environment and from `MAILROOM_HOME/settings.env`. See docs/settings.md."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from config import home
from config.services import postgres

django_stubs_ext.monkeypatch()

# Our matrices are small, and numpy's spare threads would spin on the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

BASE_DIR = Path(__file__).resolve().parent.parent
MAILROOM_HOME = home.home()

env = environ.Env()
if (MAILROOM_HOME / "settings.env").is_file():
    env.read_env(MAILROOM_HOME / "settings.env", encoding="utf-8-sig")

SECRET_KEY = home.secret_key()
DEBUG = env.bool("MAILROOM_DEBUG", default=False)

MAILROOM_HOST = env.str("MAILROOM_HOST", default="127.0.0.1")
MAILROOM_PORT = env.int("MAILROOM_PORT", default=8000)
MAILROOM_URL = env.str("MAILROOM_URL", default="").rstrip("/") or f"http://127.0.0.1:{MAILROOM_PORT}"
MAILROOM_WORKERS = env.int("MAILROOM_WORKERS", default=2)
MAILROOM_CATALOGUE_STALE_DAYS = env.int("MAILROOM_CATALOGUE_STALE_DAYS", default=30)
MAILROOM_UNDO_SECONDS = env.float("MAILROOM_UNDO_SECONDS", default=10)

MAILROOM_BACKUPS_KEPT = env.int("MAILROOM_BACKUPS_KEPT", default=7)
MAILROOM_KEEP_DAYS = env.int("MAILROOM_KEEP_DAYS", default=0)
MAILROOM_METRICS_TOKEN = env.str("MAILROOM_METRICS_TOKEN", default="")

MAILROOM_CHAT_MODEL = env.str("MAILROOM_CHAT_MODEL", default="")
MAILROOM_AGENT_MODELS = {
    agent: env.str(f"MAILROOM_{agent.upper()}_MODEL", default="")
    for agent in ("classifier", "drafter", "ask")
}
MAILROOM_CHAT_CONTEXT = env.int("MAILROOM_CHAT_CONTEXT", default=8192)
MAILROOM_CHAT_SECONDS = env.float("MAILROOM_CHAT_SECONDS", default=180)
MAILROOM_OPENAI_URL = env.str("MAILROOM_OPENAI_URL", default="")
MAILROOM_CHAT_API_KEY = env.str("MAILROOM_CHAT_API_KEY", default="")
MAILROOM_SEARXNG_URL = env.str("MAILROOM_SEARXNG_URL", default="").rstrip("/")
MAILROOM_EMBEDDING_MODEL = env.str("MAILROOM_EMBEDDING_MODEL", default="")
MAILROOM_ENCODER_FOLDER = env.str("MAILROOM_ENCODER_FOLDER", default="")
MAILROOM_WEB_PAGE_HOURS = env.float("MAILROOM_WEB_PAGE_HOURS", default=24)
OLLAMA_URL = env.str("OLLAMA_URL", default="http://127.0.0.1:11434")

MAILROOM_MCP_URL = env.str("MAILROOM_MCP_URL", default="")
MAILROOM_MCP_TOKEN = env.str("MAILROOM_MCP_TOKEN", default="")

MAILROOM_SMTP_URL = env.str("MAILROOM_SMTP_URL", default="")
MAILROOM_MAIL_TIMEOUT = env.float("MAILROOM_MAIL_TIMEOUT", default=30)
MAILROOM_FETCH_SECONDS = env.float("MAILROOM_FETCH_SECONDS", default=3)
EMAIL_BACKEND = "triage.mail.system.NoticeBackend"

_public = urlsplit(MAILROOM_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", MAILROOM_HOST, _public.hostname or ""]
ALLOWED_HOSTS += env.list("MAILROOM_ALLOWED_HOSTS", default=[])
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.netloc  # the web server's own port does not speak TLS
    SECURE_REDIRECT_EXEMPT = [r"^health/", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "triage",
    "agents",
    "scheduling",
    "knowledge",
    "config",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_q",
    "ninja",  # for the local copy of Swagger UI
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "triage.views.zone.ShopZoneMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.security.content_security_policy",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "after-login"

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Not by address alone: an office, or everyone behind a proxy, shares one.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# No pool: forked workers would share its connections and lose tasks.
DATABASES = {"default": {**postgres.django_settings(), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DATABASES["default"]["OPTIONS"].setdefault("prepare_threshold", 1)  # reaches only config.queries
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português (Brasil)"), ("es", "Español")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
TIME_ZONE = "UTC"

# The admin's colours and navigation are the inbox's: see templates/admin/.
UNFOLD = {"SITE_TITLE": "Mailroom", "SITE_HEADER": "Mailroom", "SHOW_VIEW_ON_SITE": False}

# Served straight from the packages, so there is no collectstatic step to forget.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

MAILROOM_TASK_SECONDS = env.int("MAILROOM_TASK_SECONDS", default=900)
Q_CLUSTER = {
    "name": "mailroom",
    "orm": "default",
    "broker_class": "triage.queues.Broker",
    "workers": MAILROOM_WORKERS,
    "poll": 0.1,
    "queue_limit": 1,
    "save_limit": -1,
    "recycle": 5000,
    "ack_failures": True,
    "catch_up": False,
    "timeout": MAILROOM_TASK_SECONDS,
    # The retry clock starts when a task is prefetched, not when it starts.
    "retry": 4 * MAILROOM_TASK_SECONDS,
    "log_level": "WARNING",
    # A queue of its own, so that an approval never waits behind unread mail.
    "ALT_CLUSTERS": {"approvals": {"workers": 1}},
}

# Tasks that the workers run again and again: dotted path -> minutes between runs.
MAILROOM_PERIODIC_TASKS: dict[str, int] = {
    "knowledge.catalogue.sources.import_due": 1,
    "triage.questions.forget_old": 24 * 60,
    "triage.operating.backups.nightly": 30,
    "triage.operating.retention.prune": 60,
    "knowledge.documents.tasks.refresh_web_pages": 10,
    "knowledge.documents.tasks.update_index": 10,
    "scheduling.tasks.sync_calendars": 10,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "config.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("MAILROOM_LOG_LEVEL", default="WARNING")},
}
