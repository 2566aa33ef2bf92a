"""What the shop has written down, and what its staff have taught since."""

from django.db import models
from django.db.models.functions import MD5, Concat
from django.utils.translation import gettext_lazy as _

from knowledge import languages


def _hash_of(*fields: str) -> models.GeneratedField:
    """Worked out by Postgres, so that no way of changing a row can hide the change from the index."""
    return models.GeneratedField(
        expression=MD5(Concat(*fields, output_field=models.TextField())),
        output_field=models.CharField(max_length=32),
        db_persist=True,
    )


class Document(models.Model):
    class Origin(models.TextChoices):
        WRITTEN = "written", _("Written here")
        UPLOAD = "upload", _("Uploaded")
        WEB = "web", _("Web page")
        FILE = "file", _("File on the server")
        SHOP = "shop", _("Shop folder")

    name = models.CharField(_("name"), max_length=500, unique=True)
    text = models.TextField(_("text"), blank=True)
    content_hash = _hash_of("name", "text")
    origin = models.CharField(_("origin"), max_length=8, choices=Origin.choices, default=Origin.WRITTEN)
    url = models.URLField(_("web address"), max_length=1000, blank=True)
    path = models.TextField(_("path"), blank=True)
    folder = models.TextField(_("folder"), blank=True)  # the one that was given, which `path` lies under
    file_hash = models.CharField(max_length=64, blank=True, editable=False)
    problem = models.TextField(_("problem"), blank=True)  # why the last reading failed; the older text stays
    fetched_at = models.DateTimeField(_("last fetched"), null=True, blank=True)
    updated_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Lesson(models.Model):
    """Something learnt from a message. A plain number, because this package does not know the inbox."""

    language = models.CharField(_("language"), max_length=8, choices=languages.choices)
    message_id = models.BigIntegerField(_("from message"), null=True, blank=True, db_index=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        abstract = True


class SavedAnswer(Lesson):
    PREFIX = "saved-answers/"

    question = models.CharField(_("question"), max_length=500)
    answer = models.TextField(_("answer"), help_text=_("Quoted whole, so leave out greetings and names."))
    content_hash = _hash_of("question", "answer", "language")

    class Meta:
        verbose_name = _("saved answer")
        verbose_name_plural = _("saved answers")

    def __str__(self) -> str:
        return self.question

    @property
    def name(self) -> str:
        return f"{self.PREFIX}{self.pk}"


class Translation(Lesson):
    """A person's wording of an excerpt. It is found by the excerpt, so it lapses when that changes."""

    source = models.TextField(_("original"))
    text = models.TextField(_("translation"))

    class Meta:
        verbose_name = _("translation")
        verbose_name_plural = _("translations")
        constraints = [models.UniqueConstraint(MD5("source"), "language", name="one_translation_per_excerpt")]

    def __str__(self) -> str:
        return self.source[:80]


class UnansweredQuestion(Lesson):
    text = models.CharField(_("question"), max_length=500)
    topic = models.UUIDField(db_index=True, editable=False)  # shared by questions that ask the same
    vector = models.BinaryField()

    class Meta:
        verbose_name = _("unanswered question")
        verbose_name_plural = _("unanswered questions")
        constraints = [models.UniqueConstraint(fields=["message_id", "topic"], name="one_topic_per_message")]

    def __str__(self) -> str:
        return self.text
