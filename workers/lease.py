"""The right to run the commands queue, which one worker has at a time."""

import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from redis import Redis

from scorelog.services.base.background import beating
from scorelog.services.base.connection import load_script
from scorelog.services.base.keys import HOLDER
from scorelog.services.store.event_store import Deposed

LEASE = "scorelog:commands-lease"
LEASE_MS = 1_000
"""How long the queue waits for a worker that has died or stalled."""


class Lease:
    """A worker's hold on the commands queue. It lapses by time, but safety rests on the token."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._script = load_script(redis, __package__, "lease.lua")
        self.token = ""
        """Empty unless this worker has taken the lease. It is new each time."""

    def take(self) -> bool:
        """Return whether this worker holds the queue, as far as it knows."""
        if not self.token and self._step("take", token := secrets.token_hex(8)):
            self.token = token
        return bool(self.token)

    def release(self) -> None:
        token, self.token = self.token, ""
        if token:
            self._step("release", token)

    def kept_alive(self) -> AbstractContextManager[None]:
        return beating(lambda: self.token and self._step("keep", self.token), LEASE_MS / 5_000)

    @contextmanager
    def transaction(self) -> Iterator[Any]:
        """Yield a watching pipeline, which is not executed once another worker has taken over."""
        with self._redis.pipeline() as transaction:
            transaction.watch(HOLDER)
            if transaction.get(HOLDER) != self.token.encode():
                raise Deposed
            yield transaction

    def _step(self, step: str, token: str) -> bool:
        return bool(self._script([HOLDER, LEASE], [step, token, LEASE_MS]))
