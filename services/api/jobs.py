"""Long jobs, and the files that they read."""

import asyncio

from fastapi import APIRouter, Request
from pydantic import BaseModel

from scorelog.domain.messages import parse_tagged
from scorelog.services import limits
from scorelog.services.api.bodies import chunks, json_body
from scorelog.services.api.schemas import TAKES_A_FILE, takes
from scorelog.services.api.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.folding import no_such_game
from scorelog.services.jobs import (
    JOB_TYPES,
    JobReport,
    JobRequest,
    Rebuild,
    Simulate,
    job_report,
    require_room,
    start_job,
)
from scorelog.services.simulations import contestants
from scorelog.services.uploads import Upload

router = APIRouter(tags=["jobs"])

_JOBS: dict[str, object] = {
    "a match": {"type": "simulate", "players": ["weak", "strong"], "format": "fast4", "seed": 1},
    "many games": {"type": "simulate", "players": ["middle", "strong"], "count": 10_000},
    "replay": {"type": "replay"},
    "import": {"type": "import", "upload": "5f1c0e6b2a9d4c7e8b3a1f20"},
}


class Uploaded(BaseModel):
    id: str
    size: int


@router.post("/jobs", status_code=202, openapi_extra=takes("JobRequest", _JOBS))
async def create_job(request: Request) -> JobReport:
    service_of(request).access.require(request)
    job = parse_tagged(JOB_TYPES, await json_body(request), "type", "job")
    return await asyncio.to_thread(_start, service_of(request).backend, job)


def _start(backend: Backend, job: JobRequest) -> JobReport:
    """What can be seen to fail is refused now, and not after a wait in the queue."""
    if isinstance(job, Simulate):
        contestants(backend.store, job)
    if isinstance(job, Rebuild) and job.game and not backend.store.version(job.game):
        raise no_such_game(job.game)
    return start_job(backend.queues.long, job)


@router.get("/jobs/{id}")
def read_job(request: Request, id: str) -> JobReport:
    return job_report(service_of(request).backend.queues.long, id)


@router.post("/uploads", status_code=201, openapi_extra=TAKES_A_FILE)
async def upload_file(request: Request) -> Uploaded:
    """Holds a file for a job to read, for at most a day."""
    service_of(request).access.require(request)
    backend = service_of(request).backend
    await asyncio.to_thread(require_room, backend.queues.long)
    upload, pending, size = Upload(backend.redis), bytearray(), 0
    try:
        async for chunk in chunks(request, limits.IMPORT_BYTES):
            pending += chunk
            size += len(chunk)
            if len(pending) >= limits.MIB:
                await asyncio.to_thread(upload.add, bytes(pending))
                pending.clear()
        await asyncio.to_thread(upload.add, bytes(pending))
    except Exception:
        await asyncio.to_thread(upload.discard)
        raise
    return Uploaded(id=upload.id, size=size)
