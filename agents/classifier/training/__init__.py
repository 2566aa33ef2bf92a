"""Fits the classifier to the example mails. Only `mailroom train_classifier` imports this."""
