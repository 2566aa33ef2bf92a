"""The products: reading them from files, and finding the ones that a mail asks about."""
