"""Stands between a client and an unencrypted server on loopback, and cuts or hangs in mid-command."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.port, self.target_port = self.server_address[1], target_port
        self.faults = []

    def cut_at(self, command: bytes):
        """The next time a client sends this, in any case, it gets the start of the answer and no more."""
        self.faults.append((command, False))

    def hang_at(self, command: bytes):
        self.faults.append((command, True))


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client, faults = self.request, self.server.faults
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target_port)) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (server if source is client else client).sendall(data)
                if source is client and faults and faults[0][0].lower() in data.lower():
                    _command, hangs = faults.pop(0)
                    # No answer comes if the rest of the command is still to be sent.
                    answer = server.recv(65536) if select.select([server], [], [], 0.2)[0] else b""
                    client.sendall(answer[: len(answer) // 2])
                    while hangs and client.recv(65536):
                        pass
                    return


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def running_proxy(target_port):
    return serving(Proxy(target_port))
