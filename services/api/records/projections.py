"""Reading the projections across games."""

import asyncio
import time
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from pydantic_core import to_json

from scorelog.domain.errors import NotFound, Unavailable
from scorelog.domain.players import name_key
from scorelog.services.api.http.bodies import json_reply, page_reply
from scorelog.services.api.http.schemas import Limit, Page, Warnings
from scorelog.services.api.serving.service import PATIENCE_SECONDS, service_of
from scorelog.services.backend import Backend
from scorelog.services.base import limits
from scorelog.services.projections.across.reports import (
    ProjectionReport,
    current,
    edition_of,
    reports,
    warnings_of,
)
from scorelog.services.projections.across.store import Slot, heads_of
from scorelog.services.projections.across.watchdog import Stuck
from scorelog.services.queues import SUSPENDED, is_suspended
from scorelog.services.store.documents import with_warnings

POLL_SECONDS = 0.02

router = APIRouter(tags=["projections"])

Fresh = Annotated[bool, Query(description="Wait until it holds all that is stored by now.")]
EarlierNames = Annotated[
    bool, Query(description="`fresh` need not wait for the rebuild after many changes to players.")
]


class KeyAndValue(BaseModel):
    key: str
    value: Any
    warnings: Warnings = []


@router.get("/projections")
def list_projections(request: Request) -> Page[ProjectionReport]:
    return Page(items=reports(service_of(request).backend), next=None)


@router.get("/projections/{name}", response_model=Page[KeyAndValue])
async def read_projection(
    request: Request,
    name: str,
    fresh: Fresh = False,
    cursor: str | None = None,
    limit: Limit = 100,
    values: Annotated[bool, Query(description="If false, every value is null.")] = True,
    earlier_names: EarlierNames = False,
) -> Response:
    """List a projection's values, in the order of their keys."""
    served = await served_slot(request, name, fresh, earlier_names)
    items, more = await run_in_threadpool(served.page, cursor, limit)
    shown = (_item(key, value if values else b"null") for key, value in items)
    return page_reply(shown, more, await run_in_threadpool(warnings_of, served))


@router.get("/projections/{name}/{key:path}", response_model=KeyAndValue)
async def read_value(
    request: Request,
    name: str,
    key: str,
    fresh: Fresh = False,
    or_null: Annotated[bool, Query(description="A missing key is null, and no 404.")] = False,
    earlier_names: EarlierNames = False,
) -> Response:
    served = await served_slot(request, name, fresh, earlier_names)
    key, value = await run_in_threadpool(_found, service_of(request).backend, served, key)
    warnings = await run_in_threadpool(warnings_of, served)
    if value is None and not or_null:
        detail = f'The projection "{name}" has nothing under "{key:.255}".'
        known = await run_in_threadpool(served.keys, None, limits.PAGE_ITEMS)
        detail += "".join(f' Did you mean "{k}"?' for k in known if name_key(k) == name_key(key))
        detail = " ".join([detail, *warnings])
        raise NotFound(detail, code="key_not_in_projection", projection=name, key=key[:255])
    return json_reply(with_warnings(_item(key, value or b"null"), warnings))


def _found(backend: Backend, served: Slot, key: str) -> tuple[str, bytes | None]:
    projection = backend.plugins.projections.get(served.projection)
    if not (keys := projection and projection.by_player and keys_of_player(backend, served, key)):
        return served.item(key)
    return key, next(filter(None, map(served.shown, keys)), None)


def keys_of_player(backend: Backend, served: Slot, name_or_id: str) -> list[str]:
    """Return a registered player's id, and then the names that a lagging projection may have."""
    directory, head = backend.players.directory(), served.head()
    if len(ids := directory.called(name_or_id)) != 1:
        return []
    lags = head and (head.who_as_of or head.taken < backend.store.count_appends())
    return [*ids, *(span.key for span in directory.spans_of(ids[0]) if lags)]


def _item(key: str, value: bytes) -> bytes:
    return b'{"key":%s,"value":%s}' % (to_json(key), value)


async def served_slot(
    request: Request, name: str, fresh: bool, earlier_names: bool = False
) -> Slot:
    """Wait until the projection has been filled, and with `fresh` until it has caught up."""
    service = service_of(request)
    backend, deadline = service.backend, time.monotonic() + PATIENCE_SECONDS
    appends = await run_in_threadpool(backend.store.count_appends) if fresh else None
    while wait := await run_in_threadpool(_reason_to_wait, backend, name, appends, earlier_names):
        if isinstance(wait, Stuck) or time.monotonic() > deadline or service.changes.closed:
            raise wait
        await asyncio.sleep(POLL_SECONDS)
    return Slot(backend.redis, name, "served")


def _reason_to_wait(
    backend: Backend, name: str, appends: int | None, earlier_names: bool
) -> Unavailable | None:
    edition, heads = edition_of(backend, name), heads_of(backend, [name])[name]
    if earlier_names and heads.served:
        heads = heads._replace(served=heads.served.model_copy(update={"who_as_of": None}))
    head, served = current(heads, edition), heads.served
    if served and (appends is None or (head is served and served.taken >= appends)):
        return None
    if head and head.stuck:
        return Stuck(head.stuck, projection=name, game=head.stuck_on)
    if is_suspended(backend.redis):
        detail = f'The projection "{name}" is behind. {SUSPENDED}'
        return Unavailable(detail, code="no_worker", projection=name)
    workers = (process for process in backend.roster.processes() if process.role == "worker")
    if edition not in (worker.projections.get(name) for worker in workers):
        detail = f'The projection "{name}" is behind, and no worker with its plug-in is running.'
        return Unavailable(detail, code="no_worker", projection=name)
    backend.queues.keepers.send()
    return Unavailable(
        f'The projection "{name}" is still {"catching up" if served else "being filled"}.',
        code="projection_behind",
        progress={"done": head.taken if head else 0, "total": heads.appends},
        projection=name,
    )
