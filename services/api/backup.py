"""Exports, receipts and restoring."""

import asyncio
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from scorelog.domain.errors import Unavailable
from scorelog.services import limits
from scorelog.services.api.bodies import chunks
from scorelog.services.api.games import stream_of_game
from scorelog.services.api.schemas import TAKES_A_FILE
from scorelog.services.api.service import service_of
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import Restored, restore

router = APIRouter(tags=["backup"])

_LINES = "application/jsonl"
_GIVES_LINES: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {_LINES: {}}}},
}


@router.get("/export", **_GIVES_LINES)
def export_store(request: Request) -> Response:
    """A consistent cut of everything, the seeds of unfinished games included."""
    service = service_of(request)
    service.access.require(request)
    return _download(export(service.backend.store), "scorelog")


@router.get("/games/{id}/receipt", **_GIVES_LINES)
def export_receipt(request: Request, id: str) -> Response:
    """One game, as a file that anyone can verify."""
    return _download(receipt(service_of(request).backend.store, stream_of_game(id)), id)


@router.post("/restore", openapi_extra=TAKES_A_FILE)
async def restore_export(request: Request) -> Restored:
    """Checks the whole file against the store, then adds what is missing."""
    service = service_of(request)
    service.access.require(request)
    with TemporaryFile() as file:
        try:
            async for chunk in chunks(request, limits.RESTORE_BYTES):
                file.write(chunk)
            file.seek(0)
        except OSError as error:
            raise Unavailable(
                f"The file cannot be held for checking: {error.strerror}.",
                code="disk_failed",
                cause=error.strerror,
            ) from None
        return await asyncio.to_thread(restore, service.backend.store, file)


def _download(lines: Iterator[bytes], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.jsonl"'}
    return StreamingResponse(lines, media_type=_LINES, headers=headers)
