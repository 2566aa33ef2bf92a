"""The people who work the inbox."""
