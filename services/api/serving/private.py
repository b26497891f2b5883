"""A private service: nothing is read without the token or a key that is good for it."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress

from anyio import CancelScope
from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from redis import RedisError
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scorelog.domain.competition.results import GameId
from scorelog.domain.errors import NotAllowed, ScorelogError
from scorelog.services.api.http.access import refusal_of, shows
from scorelog.services.api.http.problems import as_problem
from scorelog.services.api.serving.callers import member_calling
from scorelog.services.api.serving.service import service_of
from scorelog.services.base.streams import ID_PATTERN, Category

OPEN_TO_ALL: dict[str, object] = {"security": [{}]}
"""The `openapi_extra` of a GET route that shows nothing of the store, and so needs no key."""
LOOK_AGAIN_SECONDS = 1

_ABOUT = re.compile(rf"/api/v1/(game|competition)s/({ID_PATTERN})(?:/.*)?")


class OnlyWithAKey:
    """Middleware that guards all of the API, and so also a route that a plug-in adds."""

    def __init__(self, app: ASGIApp, prefix: str, routers: Iterable[APIRouter]) -> None:
        self._app, self._guarded = app, (prefix, "/metrics")
        self._open = [
            compile_path(prefix + route.path)[0]
            for router in routers
            for route in router.routes
            if isinstance(route, APIRoute) and route.openapi_extra == OPEN_TO_ALL
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").startswith(self._guarded) or self._is_open(scope):
            return await self._app(scope, receive, send)
        request = Request(scope)
        try:
            member = await member_calling(request)
            if not (member or await _has_a_key(request)):
                needed = "a key to this private service: the token, a member's key, or a link's key"
                raise refusal_of(request, needed, "key_needed", "wrong_key")
        except (ScorelogError, RedisError) as error:
            return await (await as_problem(request, error))(scope, receive, send)
        return await (self._until_revoked if member else self._app)(scope, receive, send)

    def _is_open(self, scope: Scope) -> bool:
        is_read = scope["method"] in ("GET", "HEAD")
        return is_read and any(path.match(scope["path"]) for path in self._open)

    async def _until_revoked(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a member, and end a live reply once their key no longer works."""
        looked = time.monotonic()

        async def send_while_allowed(message: Message) -> None:
            nonlocal looked
            if message.get("more_body") and time.monotonic() > looked + LOOK_AGAIN_SECONDS:
                looked = time.monotonic()
                try:
                    await member_calling(Request(scope))
                except (NotAllowed, RedisError):
                    await send({"type": "http.response.body"})
                    route.cancel()
            if not route.cancel_called:
                await send(message)

        with CancelScope() as route:
            await self._app(scope, receive, send_while_allowed)


async def _has_a_key(request: Request) -> bool:
    """Whether a request has the token, or a key to the game or competition that it is about."""
    service, path = service_of(request), request.scope["path"]
    access = service.access
    about = {found[1]: found[2]} if (found := _ABOUT.fullmatch(path)) else {}
    if path == "/api/v1/access":
        about = dict(request.query_params)
    game, competition = about.get("game"), about.get("competition")
    with suppress(NotAllowed):
        access.require_seat(request, game)
        return True
    if game and Category.GAME.holds(game) and shows(request, access.watch_key(game)):
        return True
    if id := GameId.parse(game or ""):
        competition = await run_in_threadpool(service.backend.competitions.id_with_tag, id.tag)
    stream = competition and Category.COMPETITION.stream(competition)
    return shows(request, stream and access.watch_key(stream))
