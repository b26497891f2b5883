"""The OpenAPI document: the shapes of requests and replies, drawn from the games' own models."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import reduce
from operator import not_, or_
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

from fastapi import FastAPI, Query, Response
from pydantic import BaseModel, Field, TypeAdapter, create_model

from scorelog.domain.agreement import Agreement
from scorelog.domain.game import Game as GameRules
from scorelog.domain.messages import View
from scorelog.domain.registration import RegisterPlayer
from scorelog.services.api.http.problems import Problem
from scorelog.services.base import limits
from scorelog.services.base.plugins import Plugins
from scorelog.services.base.streams import ID_PATTERN
from scorelog.services.jobs.catalogue import jobs_of

T = TypeVar("T")

_REFERENCE = "#/components/schemas/{model}"

Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ITEMS)]
Version = Annotated[int | None, Query(ge=0, le=2**53)]
Warnings = Annotated[
    list[str],
    Field(exclude_if=not_, description="Present if the answer may not be what was asked for."),
]


class OpenMove(BaseModel):
    label: str
    type: str
    command: dict[str, Any] | None = Field(default=None, description="Absent if it needs a form.")


class Game(BaseModel):
    id: str
    kind: str
    version: int
    finished: bool
    opened_at: datetime | None
    state: Any
    moves: list[OpenMove] | None = Field(
        default=None, description="Present if its kind says what is open."
    )
    moves_failed: str | None = Field(default=None, description="Why `moves` is missing.")
    voided: bool | None = Field(default=None, description="Present if it is void.")
    agreement: Agreement | None = Field(
        default=None, description="Present if a member entered the result."
    )
    erased_at: datetime | None = Field(
        default=None, description="Present if a name was erased from it."
    )
    stuck: str | None = Field(default=None, description="Present if an event cannot be folded.")
    warnings: Warnings = []


class OpenedGame(Game):
    scorer_key: str | None = Field(default=None, description="Present if a token is set.")


class Key(BaseModel):
    key: str | None = Field(description="Null if the service has no use for it.")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Pass it as `cursor` for the page after this one.")
    warnings: Warnings = []


PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {
        "description": meaning,
        "content": {
            "application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}
        },
    }
    for status, meaning in (("4XX", "Refused; `detail` says why."), ("5XX", "Not possible now."))
}

IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same key again returns the first outcome, and stores nothing.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
}


_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
TAKES_A_FILE = {"requestBody": {"content": _FILE}}


def gives_a_file(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


_BODIES: dict[str, Any] = {}
"""The models that routes have named in `takes`."""


def takes(
    schema: str, examples: dict[str, object], *parameters: object, model: Any = None
) -> dict[str, Any]:
    """Document a JSON body that the route reads by itself. `model` defines a new `schema`."""
    if model is not None:
        _BODIES[schema] = model
    content = {"schema": {"$ref": _REFERENCE.format(model=schema)}, "examples": _titled(examples)}
    body = {"required": True, "content": {"application/json": content}}
    return {"requestBody": body, "parameters": list(parameters)}


def add_body_schemas(app: FastAPI) -> None:
    """Complete the document with all that depends on the plug-ins."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document, plugins = generate(), app.state.service.backend.plugins
        schemas = document["components"]["schemas"]
        if "Commands" not in schemas:
            document["components"] = {
                "schemas": dict(sorted((_plugin_schemas(plugins, schemas) | schemas).items())),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            }
            document["security"] = [{}, {"token": []}]
            _add_examples(document, plugins)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _titled(examples: Mapping[str, object]) -> dict[str, object]:
    return {title: {"value": value} for title, value in examples.items()}


def _add_examples(document: dict[str, Any], plugins: Plugins) -> None:
    for route in (route for path in document["paths"].values() for route in path.values()):
        content = route.get("requestBody", {}).get("content", {}).get("application/json", {})
        schema = content.get("schema", {}).get("$ref", "").rpartition("/")[2]
        for plugin in plugins.by_name.values():
            if examples := plugin.examples.get(schema):
                content["examples"] = content.get("examples", {}) | _titled(examples)


def _plugin_schemas(plugins: Plugins, replies: dict[str, Any]) -> dict[str, Any]:
    """Return the schemas of bodies and views, and point the `state` of `replies` at the views."""
    views = reduce(or_, map(_view_of, plugins.games.values()), View)
    named, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(body)) for name, body in _bodies(plugins).items()],
        ref_template=_REFERENCE,
    )
    for schema in shared["$defs"].values():
        # In Python a tag has a default; in JSON it is what tells the models apart.
        tags = [t for t in ("kind", "type") if "const" in schema.get("properties", {}).get(t, {})]
        if tags and schema["title"] != RegisterPlayer.__name__:
            schema["required"] = [*tags, *schema.get("required", [])]
    state = TypeAdapter(views).json_schema(mode="serialization", ref_template=_REFERENCE)
    shown = state.pop("$defs", {})
    for reply in (Game, OpenedGame):
        replies[reply.__name__]["properties"]["state"] = state | {"title": "State"}
    return {**shared["$defs"], **shown, **{name: schema for (name, _), schema in named.items()}}


def _view_of(game: GameRules[Any]) -> Any:
    with suppress(NameError, TypeError):
        return get_type_hints(game.view).get("return", View)
    return View


def _bodies(plugins: Plugins) -> dict[str, Any]:
    games = plugins.games.values()
    command: Any = reduce(or_, (c for game in games for c in game.command_types.values()))
    extras: dict[str, Any] = {
        "id": (Annotated[str, Field(pattern=f"^{ID_PATTERN}$")] | None, None),
        "commands": (list[command], Field(default=[], description="Applied with the opening.")),
    }
    openings = [create_model(g.opening.__name__, __base__=g.opening, **extras) for g in games]
    return _BODIES | {
        "Opening": reduce(or_, openings),
        "Commands": command | list[command],
        "Registration": RegisterPlayer,
        "JobRequest": reduce(or_, (job.request for job in jobs_of(plugins).values())),
        "ProblemDocument": Problem,
    }
