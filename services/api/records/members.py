"""A member's key, and erasing a person."""

import asyncio
import secrets
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from scorelog.domain.membership import KeysRevoked, PersonErased
from scorelog.services.api.http.schemas import IDEMPOTENCY_KEY, Key
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.erasing.planning import ErasureReport, plan_erasure, require_not_erased
from scorelog.services.jobs.erasing import resume_erasing

PATIENCE_SECONDS = 30
POLL_SECONDS = 0.05

router = APIRouter(tags=["players"])


@router.get("/players/{id:path}/key")
def read_member_key(request: Request, id: str) -> Key:
    """Read a registered player's own key, with which they play their fixtures in any season."""
    service = service_of(request)
    service.access.require(request)
    require_not_erased(service.backend, id := service.backend.players.directory().find(id))
    revocations = service.backend.membership.read().revocations.get(id, 0)
    return Key(key=service.access.member_key(id, revocations))


@router.delete("/players/{id:path}/key", openapi_extra={"parameters": [IDEMPOTENCY_KEY]})
def revoke_member_key(request: Request, id: str) -> Key:
    """Make a player's key stop working, and nobody else's. The reply is their new one."""
    service = service_of(request)
    service.access.require(request)
    directory, key = service.backend.players.directory(), request.headers.get("idempotency-key")
    own = directory.find(id)
    revoked = KeysRevoked(ids=directory.ids_of(own))
    service.backend.membership.add(service.writer, revoked, key and f"{own}/{key}"[:255])
    return read_member_key(request, id)


@router.post("/players/{id:path}/erase", openapi_extra={"parameters": [IDEMPOTENCY_KEY]})
async def erase_player(
    request: Request,
    response: Response,
    id: str,
    dry_run: Annotated[bool, Query(description="Only report what it would touch.")] = False,
) -> ErasureReport:
    """Erase a person for good, registered or not. It is 202 if that takes over 30 s."""
    service, key = service_of(request), request.headers.get("idempotency-key")
    service.access.require(request)
    backend = service.backend
    if dry_run:
        number = len((await run_in_threadpool(backend.membership.read)).erasures) + 1
        plan = partial(plan_erasure, backend, id, number, secrets.token_bytes())
        return (await service.writing.run(request, "/erase", plan, patient=True)).report
    # It goes on if the caller leaves, so that a page which asks again finds it recorded.
    erasure, report = await service.writing.run(
        None, "/erase", partial(_record, service, id, key), patient=True
    )
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline and not service.changes.closed:
        if finished := (await run_in_threadpool(backend.membership.read)).finished.get(
            erasure.number
        ):
            return report.model_copy(update={"done": True, "left": list(finished.left)})
        await asyncio.sleep(POLL_SECONDS)
    response.status_code = 202
    return report


def _record(
    service: Service, name_or_id: str, key: str | None
) -> tuple[PersonErased, ErasureReport]:
    """Record an erasure and call a worker. Asked again, only the stand-in can still be told."""
    backend, membership = service.backend, service.backend.membership
    if erasure := membership.erasure_under(key):
        return erasure, ErasureReport(stand_in=erasure.stand_in)
    state, version = membership.read_with_version()
    secret = membership.secret() or secrets.token_hex(32).encode()
    erasure, report = plan_erasure(backend, name_or_id, len(state.erasures) + 1, secret)
    membership.add(service.writer, erasure, key, version, secret)
    resume_erasing(backend)
    return erasure, report.without_the_name()
