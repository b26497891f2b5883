"""Counting, timing and logging requests."""

import logging
import time

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

log = logging.getLogger(__name__)


def request_times() -> Histogram:
    return Histogram(
        "scorelog_request_seconds",
        "Time until a reply begins, in this process.",
        ["method", "route", "status"],
        buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5),
        registry=None,
    )


class Traffic:
    """Middleware that times and logs requests. No label is a caller's text, so they are few."""

    def __init__(self, app: ASGIApp, times: Histogram) -> None:
        self._app = app
        self._times = times

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, answered = time.perf_counter(), False

        async def noting(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                self._note(scope, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except Exception:
            if not answered:
                self._note(scope, 500, time.perf_counter() - began)
            raise

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "other")
        self._times.labels(method, route, status).observe(seconds)
        level = logging.WARNING if status in (401, 403) else logging.DEBUG
        if log.isEnabledFor(level):
            line = "%s %.200s from %s: %s in %.0f ms."
            log.log(level, line, method, scope["path"], caller_of(scope), status, seconds * 1e3)


def caller_of(scope: Scope) -> str:
    return str((scope.get("client") or ["an unknown address"])[0])
