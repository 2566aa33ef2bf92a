"""An OAuth2 server on loopback that checks PKCE and replaces refresh tokens as they are used."""

import hashlib
import json
import secrets
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.servers.dovecot import ACCESS_TOKEN
from tests.servers.proxy import serving

CLIENT_ID, CLIENT_SECRET = "mailroom-app", "client-secret-1"


class TokenServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.codes, self.refresh_token, self.issued, self.down = {}, None, 0, False

    def consent(self, consent_page):
        """The owner says yes. Gives the address that their browser is sent back to."""
        asked = dict(parse_qsl(urlsplit(consent_page).query))
        code = secrets.token_hex(8)
        self.codes[code] = (asked["code_challenge"], asked["redirect_uri"])
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def answer(self, form):
        if self.down:
            return 503, {"error": "temporarily_unavailable"}
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return 401, {"error": "invalid_client"}
        if form["grant_type"] == "refresh_token":
            granted = form["refresh_token"] == self.refresh_token
        else:
            challenge = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            granted = self.codes.pop(form["code"], None) == (
                challenge.decode().rstrip("="),
                form["redirect_uri"],
            )
        if not granted:
            return 400, {"error": "invalid_grant"}
        self.refresh_token, self.issued = secrets.token_hex(8), self.issued + 1
        return 200, {"access_token": ACCESS_TOKEN, "refresh_token": self.refresh_token, "expires_in": 3600}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = self.server.answer(form)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


def running_token_server():
    return serving(TokenServer())
