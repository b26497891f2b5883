"""A relay in front of Redis that can lose the reply to an append which has been stored."""

import socket
import socketserver
import threading
from contextlib import suppress


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, redis_socket):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.redis_socket, self.port = redis_socket, self.server_address[1]
        self.replies_to_drop = 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            socket.socket(socket.AF_UNIX) as redis,
        ):
            redis.connect(str(self.server.redis_socket))
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._copy, args=[self.request, redis], daemon=True).start()
            self._copy(redis, self.request)

    def _copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if target is self.request and self.server.replies_to_drop and b"\nstored\r" in data:
                    self.server.replies_to_drop -= 1
                    break
                target.sendall(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
