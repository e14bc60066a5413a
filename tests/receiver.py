"""A server on loopback for the webhook to post to."""

import email
import json
import queue
import threading
from collections import deque
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.serving import PATIENCE_S

HANG_UP = "hang up"


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/hook/SECRET"
        self.answers = deque()
        """Each is HANG_UP, or a status with optional headers and body. After them comes 204."""
        self.answering = threading.Event()
        """While this is clear, requests are left waiting."""
        self.answering.set()
        self.paths = []
        self.agents = set()
        self.bodies = queue.Queue()

    def take(self, count):
        return [self.bodies.get(timeout=PATIENCE_S) for _ in range(count)]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        answer = receiver.answers.popleft() if receiver.answers else (204,)
        receiver.paths.append(self.path)
        receiver.agents.add(self.headers["User-Agent"])
        receiver.bodies.put(self._body())
        receiver.answering.wait(PATIENCE_S)
        if answer != HANG_UP:
            self._answer(*answer)

    def _body(self):
        """The JSON. From a form, as Discord takes one, with its file under "file"."""
        kind, content = (
            self.headers["Content-Type"],
            self.rfile.read(int(self.headers["Content-Length"])),
        )
        if kind == "application/json":
            return json.loads(content)
        form = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + content)
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        return json.loads(fields["payload_json"]) | {"file": fields["files[0]"]}

    def _answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def receiving():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.answering.set()
            receiver.shutdown()
