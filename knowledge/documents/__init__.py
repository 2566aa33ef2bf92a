"""The shop's documents: reading them, indexing them, and finding the passage that answers."""
