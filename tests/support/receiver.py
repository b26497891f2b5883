"""A webhook's endpoint on loopback, which verifies each request with the standard's library."""

import json
import os
import threading
import time
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

from tests.support.processes import eventually

SECRET = f"whsec_{b64encode(os.urandom(24)).decode()}"
WITH_SECRET = {"SCORELOG_WEBHOOK_SECRET": SECRET}


class Receiver(ThreadingHTTPServer):
    """`answer` gives the status for a request, or answers it and gives None."""

    def __init__(self, answer=lambda request: 204):
        super().__init__(("127.0.0.1", 0), _Request)
        self.answer, self.tried, self.accepted = answer, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def told(self, count):
        """The type and the game of every message that it has accepted, once it has `count`."""
        eventually(lambda: len(self.accepted) >= count)
        return [(message["type"], message["data"]["id"]) for message in self.accepted]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        Webhook(SECRET).verify(body, dict(self.headers))
        message = json.loads(body) | {"id": self.headers["webhook-id"], "at": time.perf_counter()}
        self.server.tried.append(message)
        with suppress(OSError):
            if status := self.server.answer(self):
                self.server.accepted += [message] * (status < 300)
                self.send_response(status)
                self.send_header("location", "/elsewhere")
                self.send_header("content-length", "0")
                self.end_headers()

    def log_message(self, *_):
        pass
