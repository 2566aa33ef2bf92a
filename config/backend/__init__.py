"""Django's PostgreSQL backend, with a cheaper check of its connection."""
