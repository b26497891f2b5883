"""The application: the routes under /api/v1, and what stands outside that prefix."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from scorelog.services.api import (
    backup,
    events,
    games,
    jobs,
    operations,
    players,
    poker,
    site,
    tennis,
    yahtzee,
)
from scorelog.services.api.access import OnlyThisMachine
from scorelog.services.api.problems import answer_with_problems
from scorelog.services.api.schemas import PROBLEMS, add_body_schemas
from scorelog.services.api.service import Service


def create_app(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        service.changes.start()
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
    for routes in (games, events, players, jobs, tennis, poker, yahtzee, backup):
        app.include_router(routes.router, prefix="/api/v1")
    app.include_router(operations.router)
    app.include_router(site.router)
    if service.access.is_open:
        app.add_middleware(OnlyThisMachine)
    answer_with_problems(app)
    add_body_schemas(app)
    return app
