"""Showing that this process is alive while it is busy with one long piece of work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

BEAT_SECONDS = 2


@contextmanager
def beating(beat: Callable[[], object], every: float | None = None) -> Iterator[None]:
    done = threading.Event()

    def keep_beating() -> None:
        while not done.wait(every or BEAT_SECONDS):
            with suppress(RedisError):
                beat()

    thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
