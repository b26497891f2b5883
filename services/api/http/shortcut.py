"""A way round FastAPI for the busiest routes, where it would cost as much as their own work."""

import re
from collections.abc import Awaitable, Callable
from inspect import signature

from fastapi import APIRouter, Request, Response
from starlette.routing import Match, Route
from starlette.types import Receive, Scope, Send


class Shortcut(Route):
    """A route that takes another's requests if they have nothing for FastAPI to validate.

    That is no query, or only a version. The route's function must take the request and its path's
    parameters, as text.
    """

    def __init__(
        self, prefix: str, router: APIRouter, endpoint: Callable[..., Awaitable[Response]]
    ) -> None:
        takes_a_version = "expected_version" in signature(endpoint).parameters
        self._plain = re.compile(rb"(expected_version=[1-9]\d{0,4})?" if takes_a_version else b"")

        async def call(request: Request) -> Response:
            _, _, version = request.scope["query_string"].partition(b"=")
            query = {"expected_version": int(version)} if version else {}
            return await endpoint(request, **request.path_params, **query)

        [self._route] = (
            r for r in router.routes if isinstance(r, Route) and r.endpoint is endpoint
        )
        super().__init__(prefix + self._route.path, call, methods=self._route.methods)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope.get("method") in (self.methods or ()) and self._plain.fullmatch(
            scope["query_string"]
        ):
            return super().matches(scope)
        return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self._route
        await self.app(scope, receive, send)
