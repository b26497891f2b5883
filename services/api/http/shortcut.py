"""A way round FastAPI for the busiest routes, where it would cost as much as their own work."""

from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Request, Response
from starlette.routing import Match, Route
from starlette.types import Receive, Scope, Send


class Shortcut(Route):
    """A route that takes another's requests with no query, which FastAPI need not validate.

    The route's function must take the request and its path's parameters, as text.
    """

    def __init__(
        self, prefix: str, router: APIRouter, endpoint: Callable[..., Awaitable[Response]]
    ) -> None:
        async def call(request: Request) -> Response:
            return await endpoint(request, **request.path_params)

        [self._route] = (
            r for r in router.routes if isinstance(r, Route) and r.endpoint is endpoint
        )
        super().__init__(prefix + self._route.path, call, methods=self._route.methods)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope.get("method") in (self.methods or ()) and not scope["query_string"]:
            return super().matches(scope)
        return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self._route
        await self.app(scope, receive, send)
