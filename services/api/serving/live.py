"""Replies that stay open and send server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AbstractContextManager, aclosing, suppress
from typing import Any

from fastapi import Response
from fastapi.sse import EventSourceResponse
from redis import RedisError

from scorelog.domain.errors import Unavailable
from scorelog.services.api.serving.service import Service
from scorelog.services.base import limits

KEEP_ALIVE_SECONDS = 5
"""The page takes a stream that is silent for much longer to be dead."""
GIVES_EVENTS: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/event-stream": {}}}},
}


def riding_out_outages() -> AbstractContextManager[None]:
    """Let an outage end a live reply as a 200, after which alone a browser connects again."""
    return suppress(RedisError, Unavailable)


def live_reply(service: Service, events: AsyncGenerator[bytes, None]) -> Response:
    if service.viewers >= (most := limits.LIVE_CONNECTIONS):
        detail = "{n} viewers are connected already."
        raise limits.over(most, detail, code="too_many_viewers", kind=Unavailable)
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return EventSourceResponse(_counted(service, events), headers=headers)


async def _counted(service: Service, events: AsyncGenerator[bytes, None]) -> AsyncIterator[bytes]:
    service.viewers += 1
    try:
        yield b"retry: 1000\n\n"
        with riding_out_outages():
            async with aclosing(events):
                async for event in events:
                    yield event
    finally:
        service.viewers -= 1
