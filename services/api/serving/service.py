"""What the routes share: the backend, with its blocking calls made awaitable."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from fastapi import Request as HttpRequest
from fastapi.concurrency import run_in_threadpool

from scorelog.domain.errors import Refused, Unavailable, Unreadable
from scorelog.services.api.http.access import Access
from scorelog.services.api.http.traffic import request_times
from scorelog.services.api.serving.batcher import Batcher
from scorelog.services.api.serving.changes import Changes, next_change
from scorelog.services.api.serving.pool import Pool, Turns
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import pacing
from scorelog.services.base.streams import no_such_stream
from scorelog.services.commands.requests import Request
from scorelog.services.commands.writer import Written
from scorelog.services.projections.views.store import StoredView
from scorelog.services.queues import SUSPENDED, is_suspended
from scorelog.services.store.folding import Checkpoint
from scorelog.services.verification.signatures import SigningKey

PATIENCE_SECONDS = 10
SHARED_SECONDS = 0.015
"""How much processor a loop may take in the batch that all writers share."""


class Service:
    """What all routes of one process share, and their three ways off the event loop.

    A brief call goes through `run_in_threadpool`, as FastAPI sends a route that is no coroutine.
    What many ask for at once goes through a `Batcher`, and long work through a `Pool`.
    """

    def __init__(
        self,
        backend: Backend,
        token: str | None = None,
        origins: Sequence[str] = (),
        signing_key: SigningKey | None = None,
        private: bool = False,
        public_url: str | None = None,
    ) -> None:
        self.backend = backend
        self.access = Access(token, origins, private)
        self.signing_key, self.public_url = signing_key, public_url
        self.changes = Changes(backend.redis)
        self.viewers = 0
        self.request_times = request_times()
        self.reading, self.writing, self.following = Pool(), Pool(), Pool()
        """Anyone may ask for a long read or follow the feed, and so cannot use up another pool."""
        self.writer = backend.writer()
        self._writes = Turns()
        self._write = Batcher(self._write_briefly)
        self._read = Batcher(self._read_all)
        self._check = Batcher(self._check_all)

    async def write(self, request: Request, caller: HttpRequest | None = None) -> bytes:
        """Try it in the shared batch, which holds one request a game, and else in the pool.

        A command id counts once, so it does not matter how far the first try came.
        """
        async with self._writes.at(request.stream):
            with suppress(_TooLong):
                return await self._write(request)
            reply, write = self.writer.reply, self.writer.write
            return await self.writing.run(caller, request.stream, lambda: reply(write(request)))

    async def require_health(self) -> None:
        await self._check(None)

    async def shown(self, stream: str, min_version: int = 0) -> StoredView:
        """Return a game's view, and wait for it if it is still being folded."""
        found = await self._read(stream)
        if found and found.version >= min_version:
            return found
        head = await run_in_threadpool(self._nudge, stream, min_version)
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self.changes.watching(stream) as changed:
            while not (found := await self._read(stream)) or found.version < min_version:
                if found and found.stuck:
                    raise Unreadable(found.stuck, code="game_stuck", game=stream)
                if time.monotonic() >= deadline or self.changes.closed:
                    if min_version > head:
                        head = await run_in_threadpool(self.backend.store.version, stream)
                    suspended = await run_in_threadpool(is_suspended, self.backend.redis)
                    raise _not_there_yet(min_version, head, suspended)
                await next_change(changed, deadline - time.monotonic())
        return found

    def latest(self, stream: str) -> Checkpoint:
        return self.writer.latest(stream)

    async def follow(self, stream: str, every: float) -> AsyncIterator[StoredView | None]:
        """Yield a game's view now, after each change, and at least `every` so many seconds."""
        with self.changes.watching(stream) as changed:
            while not self.changes.closed:
                yield await self._read(stream)
                await next_change(changed, every)

    def _nudge(self, stream: str, min_version: int) -> int:
        """Ask for a fold, in case the view was deleted, and return the stream's version."""
        head = self.backend.store.version(stream)
        if not head:
            raise no_such_stream(stream)
        if min_version <= head:
            self.backend.store.marks.ask_for_fold(stream)
        return head

    def _write_briefly(self, requests: list[Request]) -> list[bytes | Exception]:
        with pacing(_stop_if_long):
            return list(map(self._reply, self.writer.write_all(requests)))

    def _reply(self, result: Written | Exception) -> bytes | Exception:
        try:
            return result if isinstance(result, Exception) else self.writer.reply(result)
        except Exception as error:
            return error

    def _check_all(self, askers: list[None]) -> list[None]:
        self.backend.require_room()
        self.backend.store.require_writable()
        return askers

    def _read_all(self, streams: list[str]) -> list[StoredView | None]:
        distinct = list(set(streams))
        found = dict(zip(distinct, self.backend.projections.shown(distinct), strict=True))
        return [found[stream] for stream in streams]


class _TooLong(Exception):
    pass


def _stop_if_long(seconds: float) -> None:
    if seconds > SHARED_SECONDS:
        raise _TooLong


def service_of(request: HttpRequest) -> Service:
    service: Service = request.app.state.service
    return service


def _not_there_yet(wanted: int, head: int, suspended: bool) -> Exception:
    if wanted > head:
        return Refused(
            f"The game has not reached version {wanted}; it is at version {head}.",
            code="version_not_reached",
            expected=wanted,
            current=head,
        )
    why = SUSPENDED if suspended else "Is one running?"
    detail = f"The events are stored, but no worker has folded them. {why}"
    return Unavailable(detail, code="not_folded_yet")
