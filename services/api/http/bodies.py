"""Request bodies, read within their limits, and replies that are JSON already."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import from_json, to_json

from scorelog.domain.errors import Malformed
from scorelog.services.base import limits
from scorelog.services.store.documents import with_warnings


async def chunks(request: Request, most: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > most:
            detail = "The body of this request is at most {mib} MiB."
            raise limits.over(most, detail, code="body_too_large")
        yield chunk


async def json_body(request: Request) -> Any:
    """Read a body as JSON. The writer validates it, since a command depends on its game."""
    body = b"".join([chunk async for chunk in chunks(request, limits.BODY_BYTES)])
    try:
        return from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(
            f"The body is not JSON that can be used: {error}.", code="not_json", cause=str(error)
        ) from None


def json_reply(body: bytes, status: int = 200) -> Response:
    return Response(body, status, media_type="application/json")


def page_reply(
    items: Iterable[bytes], next_cursor: str | None, warnings: Sequence[str] = ()
) -> Response:
    page = b'{"items":[%s],"next":%s}' % (b",".join(items), to_json(next_cursor))
    return json_reply(with_warnings(page, warnings))


def download(
    chunks: AsyncIterator[bytes], name: str, media_type: str = "application/jsonl"
) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chunks, media_type=media_type, headers=headers)
