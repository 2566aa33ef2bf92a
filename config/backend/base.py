import selectors

from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        """Asked before every task, request and tool call."""
        return self._is_quiet_local_socket() or super().is_usable()

    def _is_quiet_local_socket(self) -> bool:
        """When a local server goes, its socket becomes readable. Only a network can drop one silently."""
        info = self.connection and self.connection.info
        if not info or info.transaction_status != TransactionStatus.IDLE or not info.host.startswith("/"):
            return False
        with selectors.PollSelector() as selector:
            selector.register(self.connection, selectors.EVENT_READ)
            return not selector.select(timeout=0)
