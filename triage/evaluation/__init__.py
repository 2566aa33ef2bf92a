"""Scores the current set-up on labelled mail. See docs/models.md."""
