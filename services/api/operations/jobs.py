"""Long jobs, and the files that they read."""

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from scorelog.domain.messages import parse_tagged
from scorelog.services.api.http.bodies import chunks, json_body
from scorelog.services.api.http.schemas import IDEMPOTENCY_KEY, TAKES_A_FILE, takes
from scorelog.services.api.serving.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.base import limits
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.services.jobs.long import JobReport, cancel_job, job_report, require_room, start_job
from scorelog.services.queues.uploads import Upload

router = APIRouter(tags=["jobs"])

_JOBS: dict[str, object] = {
    "replay": {"type": "replay"},
    "one projection": {"type": "replay", "projection": "careers"},
    "import": {"type": "import", "upload": "5f1c0e6b2a9d4c7e8b3a1f20"},
}


class Uploaded(BaseModel):
    id: str
    size: int


@router.post("/jobs", status_code=202, openapi_extra=takes("JobRequest", _JOBS, IDEMPOTENCY_KEY))
async def create_job(request: Request) -> JobReport:
    service_of(request).access.require(request)
    key, body = request.headers.get("idempotency-key"), await json_body(request)
    return await run_in_threadpool(_start, service_of(request).backend, body, key)


def _start(backend: Backend, body: object, key: str | None) -> JobReport:
    jobs = jobs_of(backend.plugins)
    wanted = parse_tagged({type: job.request for type, job in jobs.items()}, body, "type", "job")
    jobs[wanted.type].check(wanted, backend)  # type: ignore[attr-defined]
    return start_job(backend.queues.long, wanted, key)


@router.get("/jobs/{id}")
def read_job(request: Request, id: str) -> JobReport:
    return job_report(service_of(request).backend.queues.long, id)


@router.delete("/jobs/{id}")
def delete_job(request: Request, id: str) -> JobReport:
    """Cancel a job, which fails with `job_cancelled`. One that has ended stays as it is."""
    service_of(request).access.require(request)
    return cancel_job(service_of(request).backend.queues.long, id)


@router.post("/uploads", status_code=201, openapi_extra=TAKES_A_FILE)
async def upload_file(request: Request) -> Uploaded:
    """Hold a file for a job to read, for at most a day."""
    service_of(request).access.require(request)
    backend = service_of(request).backend
    await run_in_threadpool(require_room, backend.queues.long)
    upload, pending, size = Upload(backend.redis), bytearray(), 0
    try:
        async for chunk in chunks(request, limits.IMPORT_BYTES):
            pending += chunk
            size += len(chunk)
            if len(pending) >= limits.MIB:
                await run_in_threadpool(upload.add, bytes(pending))
                pending.clear()
        await run_in_threadpool(upload.add, bytes(pending))
    except Exception:
        await run_in_threadpool(upload.discard)
        raise
    return Uploaded(id=upload.id, size=size)
