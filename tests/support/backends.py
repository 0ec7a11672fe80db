"""A mock HTTP server on loopback, and connecting a repository to it as its Hindsight."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from memhooks_engine.recall.connecting import save_connection
from memhooks_engine.recall.connections import Connection


class Reply(NamedTuple):
    body: object = b""  # bytes, or what is sent as JSON
    status: int = 200
    headers: dict = {}


class Request(NamedTuple):
    path: str
    headers: object  # its keys are of any case
    body: dict


class MockServer(ThreadingHTTPServer):
    """Answers each POST with `answer(body)`, a `Reply`, after `delay` seconds. For `with`."""

    request_queue_size = 64

    def __init__(self, answer=lambda body: hindsight_reply(), delay=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.delay = delay
        self.requests = []
        self.address = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        return self.answer(request.body)

    def handle_error(self, request, address):
        """A client that gives up closes its connection, which is no fault here."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        request = Request(self.path, self.headers, body)
        self.server.requests.append(request)
        time.sleep(self.server.delay)
        reply = self.server.reply_to(request)
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(data), **reply.headers}
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def hindsight_reply(*texts, tags=()):
    """Hindsight's answer with these memories, best first. Each text is its own id too."""
    results = [
        {"id": text, "text": text, "tags": tags, "scores": {"final": 1, "semantic": 0.9 / rank}}
        for rank, text in enumerate(texts, 1)
    ]
    return Reply({"results": results})


def connect(repo, server, **settings):
    """Connect a repository to the bank `ferry` of a mock, in the test's own home folder."""
    table = {"backend": "hindsight", "address": server.address, "bank": "ferry", **settings}
    save_connection(repo.root, Connection.of_table(table))
