"""From many waiting requests to one blocking call."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Runs one batch at a time in a thread. What arrives meanwhile makes up the next.

    A lone request waits for nothing, and a crowd shares its round trips and its syncs to disk.
    """

    def __init__(self, run: Callable[[list[Item]], Sequence[Result | Exception]]) -> None:
        self._run = run
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        self._draining = self._draining or asyncio.create_task(self._drain())
        return await future

    async def _drain(self) -> None:
        while batch := self._waiting:
            self._waiting = []
            items = [item for item, _ in batch]
            try:
                results = await asyncio.wrap_future(self._thread.submit(self._run, items))
            except Exception as error:
                results = [error] * len(batch)
            for (_, future), result in zip(batch, results, strict=True):
                if future.done():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
        self._draining = None
