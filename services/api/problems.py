"""Errors as RFC 9457 problem documents."""

import json
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from redis import RedisError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from scorelog.domain.errors import ScorelogError
from scorelog.domain.messages import describe
from scorelog.services.statuses import STATUSES


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    extra = {503: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}.get(status, {})
    return Response(
        json.dumps(body | {"detail": detail}),
        status,
        headers=extra | (headers or {}),
        media_type="application/problem+json",
    )


async def _as_problem(request: Request, error: Exception) -> Response:
    match error:
        case ScorelogError():
            status = next(code for kind, code in STATUSES.items() if isinstance(error, kind))
            return problem(status, str(error))
        case RequestValidationError():
            return problem(422, describe({**e, "loc": e["loc"][1:]} for e in error.errors()))
        case HTTPException():
            detail = f"{error.detail}: {request.method} {request.url.path}. See /docs."
            return problem(error.status_code, detail, dict(error.headers or {}))
        case RedisError():
            return problem(503, f"The store cannot be used just now: {error}")
        case ClientDisconnect():
            return problem(400, "The request was cut off.")
    return problem(500, "This is a bug in scorelog. The service's log has the details.")


def answer_with_problems(app: FastAPI) -> None:
    kinds = (ScorelogError, RequestValidationError, HTTPException, RedisError, ClientDisconnect)
    for kind in (*kinds, Exception):
        app.add_exception_handler(kind, _as_problem)
