"""The search index as Postgres knows it. Chroma holds only vectors, which these rows can rebuild."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from knowledge.models.documents import Document, SavedAnswer


class SearchIndex(models.Model):
    """One generation of the index. Searches use the active one while the next is being built."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # names its Chroma collections
    model = models.CharField(max_length=200, blank=True)  # an Ollama model, or "" for the built-in encoder
    active = models.BooleanField(default=False)
    whole = models.BooleanField(default=False)  # has been active; if it no longer is, it awaits removal
    sizes = models.JSONField(default=dict)  # rows and vectors when they were last known to agree

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_index"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)


class Passage(models.Model):
    """A piece of a document under one heading, or a saved answer."""

    index = models.ForeignKey(SearchIndex, models.CASCADE, related_name="passages")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="passages")
    saved_answer = models.ForeignKey(SavedAnswer, models.CASCADE, null=True, related_name="passages")
    version = models.CharField(max_length=64)  # of the source's content, and of the way it was split
    title = models.TextField()  # the headings above its own
    heading = models.TextField()
    text = models.TextField()
    language = models.CharField(max_length=8)
    sentences = models.JSONField()  # of splitting.Sentence
    terms = ArrayField(models.TextField())
    words = ArrayField(models.TextField())
    vector_ids = ArrayField(models.TextField())

    class Meta:
        indexes = [
            GinIndex(fields=["terms"], name="passage_terms"),
            GinIndex(fields=["vector_ids"], name="passage_vector_ids"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(document=None) ^ models.Q(saved_answer=None), name="passage_has_one_source"
            )
        ]

    def __str__(self) -> str:
        return self.heading

    @property
    def url(self) -> str:
        if self.document_id:
            return reverse("admin:knowledge_document_change", args=[self.document_id])
        return reverse("admin:knowledge_savedanswer_change", args=[self.saved_answer_id])
