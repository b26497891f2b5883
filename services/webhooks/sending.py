"""Sending an endpoint its messages. It is a named follower, whose cursor moves as it accepts them.

Any number of processes may have the same endpoint. One sends at a time, on a lease that it holds
only while there is something to send.
"""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import httpx
from pydantic import Field
from redis.exceptions import LockError

from scorelog.services.backend import Backend
from scorelog.services.base.background import BEAT_SECONDS, beating, carrying_on
from scorelog.services.store.feed import Cursor, Filter
from scorelog.services.store.followers import Follower
from scorelog.services.store.outcomes import Outcomes
from scorelog.services.webhooks.endpoints import FOLLOWER_PREFIX, Endpoint

LOOK_SECONDS = 0.05
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 300
LEASE_SECONDS = 2.5 * BEAT_SECONDS
LINGER_SECONDS = 1
"""In a game that goes on, the lease is taken and the cursor saved no oftener than this."""
TROUBLES = "scorelog:webhook-troubles"

log = logging.getLogger(__name__)


class WebhookReport(Follower):
    failures: int = Field(default=0, description="How often in a row its next message has failed.")
    error: str | None = None
    failing: str | None = Field(
        default=None, description="Move it to this cursor to go on without."
    )


def reports(backend: Backend, followers: Sequence[Follower]) -> list[WebhookReport]:
    own = [follower for follower in followers if follower.name.startswith(FOLLOWER_PREFIX)]
    redis: Any = backend.redis
    troubles = redis.hmget(TROUBLES, [follower.name for follower in own]) if own else []
    return [
        WebhookReport(**dict(follower), **json.loads(trouble or "{}"))
        for follower, trouble in zip(own, troubles, strict=True)
    ]


def cursor_of(backend: Backend, endpoint: Endpoint) -> Cursor:
    """Return how far an endpoint has been told. A new one begins now."""
    if not (cursor := backend.followers.cursor(endpoint.name)):
        head = next(iter(backend.store.feed(backend.store.feed_head(), count=1)), None)
        cursor = Cursor(head.cursor, head.last) if head else Cursor()
        backend.followers.move(endpoint.name, cursor)
    return cursor


def start_sending(backend: Backend, endpoints: Sequence[Endpoint]) -> None:
    """Give each endpoint a thread, so that none waits for another."""
    for endpoint in endpoints:
        sending = _Sender(backend, endpoint).run()
        threading.Thread(target=asyncio.run, args=[sending], name="webhook", daemon=True).start()


class _Sender:
    """Its event loop is only there to give a request one deadline, so other calls may block it."""

    def __init__(self, backend: Backend, endpoint: Endpoint) -> None:
        self._backend, self._endpoint, self._name = backend, endpoint, endpoint.name
        self._redis: Any = backend.redis
        self._lease = self._redis.lock(f"scorelog:{self._name}", LEASE_SECONDS, thread_local=False)
        self._outcomes = Outcomes(
            backend.store, backend.projections.snapshots, Filter(), for_sending=True
        )
        self._failures = 0

    async def run(self) -> None:
        async with httpx.AsyncClient(
            timeout=None, headers={"user-agent": "scorelog"}
        ) as self._http:
            while True:
                with carrying_on(f"The {self._name}"), suppress(LockError):
                    is_behind = (
                        cursor_of(self._backend, self._endpoint).entry
                        != self._backend.store.feed_head()
                    )
                    if is_behind and self._lease.acquire(blocking=False):
                        try:
                            with beating(self._renew):
                                await self._keep_up()
                        finally:
                            self._lease.release()
                        continue
                await asyncio.sleep(LOOK_SECONDS)

    def _renew(self) -> None:
        with suppress(LockError):
            self._lease.reacquire()

    async def _keep_up(self) -> None:
        """Send for a while, or until a message fails. The operator may then move the cursor."""
        saved = cursor = cursor_of(self._backend, self._endpoint)
        deadline = time.monotonic() + LINGER_SECONDS
        while time.monotonic() < deadline:
            read = self._outcomes.read(cursor, 1 if self._failures else 100)
            for change in read.entries:
                if not self._lease.owned():
                    return None
                if trouble := await self._endpoint.post(self._http, change.id, change.as_json()):
                    return await self._pause(self._move(saved, cursor), change.cursor, trouble)
                saved = cursor = self._move(saved, change.cursor)
                self._succeed()
            cursor = read.reached
            if read.obstacle:
                return await self._pause(self._move(saved, cursor), *read.obstacle)
            await asyncio.sleep(LOOK_SECONDS * read.at_end)
        self._move(saved, cursor)
        return self._succeed()

    def _move(self, saved: Cursor, reached: Cursor) -> Cursor:
        """Save the cursor, unless somebody else has moved it meanwhile."""
        if reached != saved and self._backend.followers.cursor(self._name) == saved:
            self._backend.followers.move(self._name, reached)
        return reached

    def _succeed(self) -> None:
        if self._failures or self._redis.hexists(TROUBLES, self._name):
            self._failures = 0
            self._redis.hdel(TROUBLES, self._name)
            log.info("The %s at %s goes on.", self._name, self._endpoint.host)

    async def _pause(self, saved: Cursor, failing: Cursor, trouble: str) -> None:
        """Wait twice as long as the last time, or until the operator moves the cursor.

        It keeps the lease meanwhile, so that nobody tries sooner.
        """
        if not self._failures:
            log.warning("The %s at %s waits. %s", self._name, self._endpoint.host, trouble)
        self._failures += 1
        report = {"failures": self._failures, "error": trouble, "failing": str(failing)}
        self._redis.hset(TROUBLES, self._name, json.dumps(report))
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(self._failures - 1, 20), LONGEST_PAUSE_SECONDS)
        deadline = time.monotonic() + pause
        while time.monotonic() < deadline:
            if cursor_of(self._backend, self._endpoint) != saved:
                return self._succeed()
            await asyncio.sleep(LOOK_SECONDS)
        return None
