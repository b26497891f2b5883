"""Exports, receipts and restoring."""

import logging
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.http.bodies import chunks, download
from scorelog.services.api.http.schemas import TAKES_A_FILE, gives_a_file
from scorelog.services.api.http.traffic import caller_of
from scorelog.services.api.serving.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import Restored, restore
from scorelog.services.base import limits
from scorelog.services.base.disk import writing_to
from scorelog.services.projections.views.projector import FOLD_PATIENCE_SECONDS, await_folds

log = logging.getLogger(__name__)

router = APIRouter(tags=["backup"])

_GIVES_LINES = gives_a_file("application/jsonl")


class PublicKey(BaseModel):
    key: str | None = Field(description="A signed note's verifier key.")


@router.get("/signing-key")
async def read_signing_key(request: Request) -> PublicKey:
    """Read the public half of the key that signs receipts and exports."""
    key = service_of(request).signing_key
    return PublicKey(key=key and str(key.verifier))


@router.get("/export", **_GIVES_LINES)
def export_store(request: Request) -> Response:
    """Export everything as it is at one moment, the seeds of unfinished games included."""
    service = service_of(request)
    service.access.require(request)
    lines = export(service.backend.store, service.signing_key)
    log.info("An export goes to %s.", caller_of(request.scope))
    return download(service.writing.stream(request, "/export", lines), "scorelog.jsonl")


@router.get("/games/{id}/receipt", **_GIVES_LINES)
def export_receipt(request: Request, id: str) -> Response:
    """Export one game, as a signed file that anyone can verify."""
    service, stream = service_of(request), stream_of_game(id)
    lines = receipt(service.backend.store, stream, service.signing_key)
    return download(service.reading.stream(request, stream, lines), f"{id}.jsonl")


@router.post("/restore", openapi_extra=TAKES_A_FILE)
async def restore_export(request: Request) -> Restored:
    """Check a whole backup against the store, and then add what is missing or damaged."""
    service = service_of(request)
    service.access.require(request)
    with writing_to(Path(gettempdir())), TemporaryFile() as file:
        async for chunk in chunks(request, limits.RESTORE_BYTES):
            file.write(chunk)
        file.seek(0)
        work = partial(_restore, service.backend, file)
        report = await service.writing.run(request, "/restore", work, patient=True)
    log.info("A restore by %s added events: %s.", caller_of(request.scope), report.restored)
    return report


def _restore(backend: Backend, file: IO[bytes]) -> Restored:
    report = restore(backend.store, file)
    await_folds(backend.store, backend.store.marks.all_unfolded(), FOLD_PATIENCE_SECONDS)
    return report
