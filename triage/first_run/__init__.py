"""What takes a new owner from an empty home to a first draft."""
