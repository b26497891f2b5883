"""Work that a thread repeats in the background, such as showing that its process is alive."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import TTLCache
from redis import RedisError

BEAT_SECONDS = 2

log = logging.getLogger(__name__)

_LOGGED: TTLCache[tuple[str, str], None] = TTLCache(maxsize=100, ttl=600)
_LOCK = threading.Lock()


@contextmanager
def carrying_on(what: str) -> Iterator[None]:
    """Let no error end a thread that will try again. A bug is logged once in ten minutes."""
    try:
        yield
    except RedisError as error:
        log.debug("%s waits for Redis: %s", what, error)
    except Exception as error:
        with _LOCK:
            if (bug := (what, repr(error))) not in _LOGGED:
                _LOGGED[bug] = None
                log.exception("%s failed, and is tried again.", what)


@contextmanager
def beating(beat: Callable[[], object], every: float | None = None) -> Iterator[None]:
    done = threading.Event()

    def keep_beating() -> None:
        while not done.wait(every or BEAT_SECONDS):
            with carrying_on("A heartbeat"):
                beat()

    thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
