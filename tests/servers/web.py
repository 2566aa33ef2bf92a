"""A loopback web server whose pages a test sets."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests = {}, []

    def serve(self, path, body=b"", *, status=200, **headers):
        """`body` is bytes, or a function of the request's body that yields them piece by piece."""
        self.pages[path] = (status, headers, body)
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path, self.headers, sent))
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            for piece in body(sent) if callable(body) else [body]:
                self.wfile.write(piece)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *args):
        pass


@contextmanager
def web_site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
