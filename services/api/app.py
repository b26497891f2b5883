"""The application: the routes under /api/v1, and what stands outside that prefix."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route

from scorelog.services.api import site
from scorelog.services.api.games import competitions, events, feed, kinds, outcomes, tables
from scorelog.services.api.games import routes as games
from scorelog.services.api.http.access import OnlyThisMachine
from scorelog.services.api.http.head import HeadAsGet
from scorelog.services.api.http.problems import answer_with_problems
from scorelog.services.api.http.schemas import PROBLEMS, add_body_schemas
from scorelog.services.api.http.shortcut import Shortcut
from scorelog.services.api.http.traffic import Traffic
from scorelog.services.api.operations import backup, jobs, keys
from scorelog.services.api.operations import routes as operations
from scorelog.services.api.records import members, players, projections
from scorelog.services.api.serving.private import OnlyWithAKey
from scorelog.services.api.serving.service import Service
from scorelog.services.base.plugins import Plugins, unique

PREFIX = "/api/v1"


def routers_of(plugins: Plugins) -> list[APIRouter]:
    """Return the routers under /api/v1, provided that no plug-in's route hides another."""
    # A player's route takes the rest of the path as a name, so those of members come before it.
    modules = (games, events, feed, competitions, keys, members, players, projections, tables)
    own = [module.router for module in (*modules, outcomes, kinds, jobs, backup)]
    brought = plugins.parts("routes", APIRouter)
    taken = [name for router in (*own, operations.router) for name in _addresses(router)]
    unique("route", brought, _addresses, taken, pattern=".+")
    return [*own, *(router for _, router in brought)]


def _addresses(router: APIRouter) -> list[str]:
    return [
        f"{method} {re.sub(r'{.*?}', '{}', route.path).removeprefix(PREFIX)}"
        for route in router.routes
        if isinstance(route, Route)
        for method in route.methods or ()
    ]


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        service.changes.start()
        key = service.signing_key
        with service.backend.roster.present("API", key.verifier.label if key else None):
            yield
        service.changes.close()

    app = FastAPI(
        title="scorelog",
        summary="A scorekeeper that can prove its score.",
        version=version("scorelog"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.routes[:0] = (Shortcut(PREFIX, games.router, it) for it in (games.submit, games.read_game))
    for router in (routers := routers_of(service.backend.plugins)):
        app.include_router(router, prefix=PREFIX)
    app.include_router(operations.router)
    app.include_router(site.router)
    app.mount("/assets", site.assets())
    app.add_middleware(HeadAsGet)
    if service.access.is_private:
        app.add_middleware(OnlyWithAKey, PREFIX, routers)
    if origins := service.access.origins:
        app.add_middleware(
            CORSMiddleware, origins, allow_methods=["*"], allow_headers=["*"], expose_headers=["*"]
        )
    if service.access.is_open:
        app.add_middleware(OnlyThisMachine, origins)
    app.add_middleware(Traffic, service.request_times)
    answer_with_problems(app)
    add_body_schemas(app)
    return app
