"""Looking after an installation: checks, metrics, backups, retention and erasure."""
