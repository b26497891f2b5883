"""What the feed of events and that of outcomes share: their pages, and following them live."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from typing import NamedTuple, TypeVar

from pydantic_core import to_json

from scorelog.services.api.games.filters import require_kind
from scorelog.services.api.serving.changes import ANYTHING, next_change
from scorelog.services.api.serving.service import Service
from scorelog.services.store.feed import Cursor, Filter, any_of

T = TypeVar("T")

LOOK_SECONDS = 1
"""A fold announces each append. With no worker running, a follower finds it this much later."""
REST_SECONDS = 0.01


class PageRead(NamedTuple):
    items: list[tuple[Cursor, bytes]]
    reached: Cursor
    at_end: bool

    def as_json(self) -> bytes:
        following = self.items[-1][0] if self.items else None if self.at_end else self.reached
        rest = to_json({"next": following and str(following), "reached": str(self.reached)})
        return b'{"items":[%s],%s' % (b",".join(item for _, item in self.items), rest[1:])

    def as_events(self) -> bytes:
        events = (b"id: %s\ndata: %s\n\n" % (str(cursor).encode(), it) for cursor, it in self.items)
        return b"".join([*events, b": reached %s\n\n" % str(self.reached).encode()])


async def pages_live(
    service: Service, after: Cursor, read: Callable[[Cursor], Awaitable[PageRead]]
) -> AsyncGenerator[bytes, None]:
    """Yield a feed a page at a time, each read only once the last has been sent."""
    with service.changes.watching(ANYTHING) as changed:
        while not service.changes.closed:
            page = await read(after)
            after = page.reached
            yield page.as_events()
            if page.at_end:
                await asyncio.sleep(REST_SECONDS)
                await next_change(changed, LOOK_SECONDS)


async def in_the_pool(service: Service, work: Callable[..., T], *args: object) -> T:
    call = partial(work, *args)
    return await service.following.run(None, str(id(call)), call, patient=True)


def filter_for(service: Service, kinds: list[str] | None, games: list[str] | None) -> Filter:
    for kind in any_of(kinds):
        require_kind(kind, service.backend.plugins.kinds)
    return Filter(any_of(kinds), any_of(games))
