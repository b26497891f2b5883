"""Tells waiting requests that a projection has changed. All of them share one Redis connection."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis import Redis
from redis.exceptions import NoPermissionError

from scorelog.services.base.background import carrying_on
from scorelog.services.competitions.reading import tag_in
from scorelog.services.projections.views.store import EVERYTHING, channel_of

PING_SECONDS = 5
ANYTHING = ""
"""Watch this in place of a stream, to hear of every change."""


class Changes:
    """Signals that a view has changed. One carries no data, so a slow watcher delays nobody."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self.closed = False

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._keep_listening, name="changes", daemon=True).start()

    def close(self) -> None:
        """End every wait. Any thread may call it."""
        self.closed = True
        self._announce(EVERYTHING)

    @contextmanager
    def watching(self, stream: str) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        self._watchers[stream].add(changed)
        try:
            yield changed
        finally:
            self._watchers[stream].discard(changed)
            if not self._watchers[stream]:
                del self._watchers[stream]

    def _keep_listening(self) -> None:
        while not self.closed:
            with carrying_on("Listening for changes"):
                try:
                    self._listen()
                except NoPermissionError:  # With no channel, everybody looks again.
                    self._announce(EVERYTHING)
            time.sleep(0.5)

    def _listen(self) -> None:
        with self._redis.pubsub() as subscription:
            subscription.subscribe(channel_of(self._redis))
            while not self.closed:
                message = subscription.get_message(timeout=PING_SECONDS)
                if message is None:
                    subscription.ping()
                elif message["type"] == "subscribe":
                    self._announce(EVERYTHING)  # Whatever changed while Redis was away.
                elif message["type"] == "message":
                    self._announce(message["data"].decode())

    def _announce(self, stream: str) -> None:
        """Wake whoever watches a stream, or the tag of the competition that it belongs to."""
        names = [stream, tag_in(stream) or stream, ANYTHING]
        if stream == EVERYTHING or any(name in self._watchers for name in names):
            with suppress(RuntimeError):  # The loop has ended.
                self._loop.call_soon_threadsafe(self._wake, names)

    def _wake(self, names: list[str]) -> None:
        for name in list(self._watchers) if EVERYTHING in names else names:
            for changed in self._watchers.get(name, ()):
                changed.set()


async def next_change(changed: asyncio.Event, seconds: float) -> None:
    """Wait for a signal, or for that long."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await changed.wait()
    changed.clear()
