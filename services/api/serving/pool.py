"""Long work, done beside the event loop and the shared batches so that nobody waits for it."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from fastapi import Request
from starlette.requests import ClientDisconnect

from scorelog.domain.errors import Unavailable
from scorelog.services.base.pacing import pacing

T = TypeVar("T")

THREADS = 3
PATIENCE_SECONDS = 5


class Turns:
    """A lock for each name, for as long as somebody holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def at(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())


class Pool:
    """A few threads. Work under one name, such as a game's id, takes only one of them."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS)
        self._free = asyncio.Semaphore(THREADS)
        self._turns = Turns()

    async def run(
        self, request: Request | None, name: str, work: Callable[[], T], *, patient: bool = False
    ) -> T:
        """Run `work` in a thread, once the body is read. `paced` loops stop if the caller leaves.

        Unless it is `patient`, it is refused when its turn is too long in coming.
        """
        left = threading.Event()

        def stop_if_left(seconds: float = 0) -> None:
            if left.is_set():
                raise ClientDisconnect

        def paced_work() -> T:
            with pacing(stop_if_left):
                return work()

        async with AsyncExitStack() as exits:
            if request:
                watching = asyncio.create_task(_departure(request))
                watching.add_done_callback(lambda _: left.set())
                exits.callback(watching.cancel)
            try:
                async with asyncio.timeout(None if patient else PATIENCE_SECONDS):
                    await exits.enter_async_context(self._turns.at(name))
                    await exits.enter_async_context(self._free)
            except TimeoutError:
                detail = "The service is busy with other long requests. Try again shortly."
                raise Unavailable(detail, code="too_busy") from None
            stop_if_left()
            return await asyncio.wrap_future(self._threads.submit(paced_work))

    async def stream(
        self, request: Request, name: str, chunks: Iterator[bytes]
    ) -> AsyncIterator[bytes]:
        """Yield a reply's chunks, each in its own turn, so that a slow reader holds no thread."""
        take = partial(next, chunks, None)
        with suppress(ClientDisconnect):
            while (chunk := await self.run(request, name, take, patient=True)) is not None:
                yield chunk


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
