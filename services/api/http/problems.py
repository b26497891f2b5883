"""Errors as RFC 9457 problem documents."""

import json
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from scorelog.domain.errors import Crashed, ScorelogError, Unavailable
from scorelog.domain.messages import malformed
from scorelog.services.base.connection import store_unavailable
from scorelog.services.base.problems import as_document
from scorelog.services.jobs.long import JobProgress


class FieldProblem(BaseModel):
    path: list[str | int] = Field(description="Within its opening or command. Lists count from 0.")
    code: str
    params: dict[str, Any]
    detail: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="For people. Its words may change.")
    code: str = Field(default="error", description="For programs. It does not change.")
    params: dict[str, Any] = {}
    errors: list[FieldProblem] = Field(default=[], description="The fields at fault.")
    progress: JobProgress | None = Field(default=None, description="While it is being computed.")


def problem(
    status: int, detail: str, headers: dict[str, str] | None = None, code: str | None = None
) -> Response:
    """Answer for a fault of the HTTP request itself. Its code is by default the status's name."""
    error = ScorelogError(detail, code=code or HTTPStatus(status).name.lower())
    return _reply(as_document(error, status), headers)


def _reply(document: dict[str, Any], headers: dict[str, str] | None = None) -> Response:
    status = document["status"]
    extra = {503: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}.get(status, {})
    return Response(
        json.dumps(document), status, extra | (headers or {}), "application/problem+json"
    )


async def as_problem(request: Request, error: Exception) -> Response:
    match error:
        case ScorelogError():
            known = error
        case RequestValidationError():
            known = malformed({**e, "loc": e["loc"][1:]} for e in error.errors())
        case RedisError():
            known = _why_away(request, error)
        case HTTPException():
            detail = f"{error.detail}: {request.method} {request.url.path}. See /docs."
            return problem(error.status_code, detail, dict(error.headers or {}))
        case ClientDisconnect():
            return problem(400, "The request was cut off.")
        case _:
            known = Crashed("This is a bug in scorelog or a plug-in. The service's log has more.")
    return _reply(as_document(known))


def _why_away(request: Request, error: RedisError) -> ScorelogError:
    """Name a full disk if that is why Redis is gone: it ends when it cannot sync a write."""
    try:
        request.app.state.service.backend.require_room()
    except Unavailable as full:
        return full
    return store_unavailable(error)


def answer_with_problems(app: FastAPI) -> None:
    kinds = (ScorelogError, RequestValidationError, HTTPException, RedisError, ClientDisconnect)
    for kind in (*kinds, Exception):
        app.add_exception_handler(kind, as_problem)
