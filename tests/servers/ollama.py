"""A loopback server that speaks Ollama's protocol and gives scripted answers."""

import json
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted:1b"
HANG = object()


@dataclass
class Refusal:
    status: int
    error: str


@dataclass
class CutShort:
    text: str


@dataclass
class Dripping:
    """Each word comes after a pause. With `then_hang`, the answer never ends."""

    text: str
    pause: float
    then_hang: bool = False


class ToolCall:
    def __init__(self, name, /, **arguments):
        self.message = {"content": "", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


class ScriptedOllama(ThreadingHTTPServer):
    """An answer is text, a dict (sent as JSON), one of the types above, or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models, self.library = {MODEL}, set()
        self.answers, self.otherwise = deque(), Refusal(500, "no answer was scripted")
        self.requests, self.frozen = [], False
        self.calls_left_hanging = 0
        self.stopping = threading.Event()
        self.caller = threading.local()  # its `port`, for an answer that is a function

    def say(self, *answers):
        self.answers.extend(answers)

    def hang(self):
        self.otherwise = HANG

    def freeze(self):
        """Like a stopped process: it no longer lists its models either."""
        self.hang()
        self.frozen = True

    def prompt(self, index=-1):
        return "\n".join(message.get("content", "") for message in self.requests[index]["messages"])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.frozen:
            self.server.stopping.wait()
        self._send({"models": [{"name": name, "model": name} for name in self.server.models]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (self._pull if self.path == "/api/pull" else self._chat)(request)

    def _pull(self, request):
        if request["model"] not in self.server.library:
            return self._send({"error": "pull model manifest: file does not exist"})
        self.server.models.add(request["model"])
        layer = {"status": "pulling 1a2b", "digest": "sha256:1a2b", "total": 2000}
        return self._send(layer | {"completed": 1000}, layer | {"completed": 2000}, {"status": "success"})

    def _chat(self, request):
        server = self.server
        server.requests.append(request)
        server.caller.port = self.client_address[1]
        if request["model"] not in server.models:
            return self._send({"error": f"model '{request['model']}' not found"}, status=404)
        answer = server.answers.popleft() if server.answers else server.otherwise
        if callable(answer):
            answer = answer(request)
        reason = "stop"
        match answer:
            case Refusal():
                return self._send({"error": answer.error}, status=answer.status)
            case Dripping():
                return self._drip(request["model"], answer)
            case ToolCall():
                message = answer.message
            case CutShort():
                message, reason = {"content": answer.text}, "length"
            case str() | dict():
                message = {"content": answer if isinstance(answer, str) else json.dumps(answer)}
            case _:
                server.calls_left_hanging += 1
                return server.stopping.wait()
        message = {"role": "assistant", **message}
        if self.path == "/v1/chat/completions":
            return self._send({"choices": [{"index": 0, "message": message, "finish_reason": reason}]})
        return self._send(
            {"model": request["model"], "message": message, "done": True, "done_reason": reason}
        )

    def _drip(self, model, answer):
        def write(text, **more):
            line = {"model": model, "message": {"role": "assistant", "content": text}, "done": False, **more}
            self.wfile.write(json.dumps(line).encode() + b"\n")

        with suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            for word in answer.text.split():
                self.server.stopping.wait(answer.pause)
                write(f"{word} ")
            if answer.then_hang:
                self.server.stopping.wait()
            write("", done=True, done_reason="stop")

    def _send(self, *lines, status=200):
        body = "".join(json.dumps(line) + "\n" for line in lines).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def scripted_ollama():
    with ScriptedOllama() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
