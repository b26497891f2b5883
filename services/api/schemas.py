"""The OpenAPI document: the shapes of requests and replies, drawn from the games' own models."""

from datetime import datetime
from functools import reduce
from operator import or_
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

from fastapi import FastAPI, Query
from pydantic import BaseModel, Field, TypeAdapter, create_model

from scorelog.domain.messages import View
from scorelog.domain.poker.equity import EquityQuestion
from scorelog.domain.registration import RegisterPlayer
from scorelog.domain.registry import GAMES
from scorelog.services import limits
from scorelog.services.api.problems import Problem
from scorelog.services.jobs import JobRequest
from scorelog.services.requests import ID_PATTERN

T = TypeVar("T")

Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ITEMS)]
Version = Annotated[int | None, Query(ge=0, le=2**53)]

AnyView: Any = reduce(or_, (get_type_hints(game.view)["return"] for game in GAMES.values()), View)


class Game(BaseModel):
    id: str
    kind: str
    version: int
    finished: bool
    opened_at: datetime | None
    state: AnyView
    stuck: str | None = Field(default=None, description="Present if an event cannot be folded.")


class OpenedGame(Game):
    scorer_key: str | None = Field(default=None, description="Present if a token is set.")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Pass it as `cursor` for the page after this one.")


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


def takes(schema: str, examples: dict[str, object], *parameters: object) -> dict[str, Any]:
    """Documents a JSON body that the route reads by itself."""
    content = {
        "schema": {"$ref": f"#/components/schemas/{schema}"},
        "examples": {name: {"value": value} for name, value in examples.items()},
    }
    body = {"required": True, "content": {"application/json": content}}
    return {"requestBody": body, "parameters": list(parameters)}


def add_body_schemas(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        schemas = document["components"]["schemas"]
        if "Commands" not in schemas:
            document["components"] = {
                "schemas": _body_schemas() | schemas,
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            }
            document["security"] = [{}, {"token": []}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _body_schemas() -> dict[str, Any]:
    command: Any = reduce(or_, (c for game in GAMES.values() for c in game.command_types.values()))
    extras: dict[str, Any] = {
        "id": (Annotated[str, Field(pattern=f"^{ID_PATTERN}$")] | None, None),
        "commands": (list[command], Field(default=[], description="Applied with the opening.")),
    }
    openings = [
        create_model(game.opening.__name__, __base__=game.opening, **extras)
        for game in GAMES.values()
    ]
    bodies = {
        "Opening": reduce(or_, openings),
        "Commands": command | list[command],
        "Registration": RegisterPlayer,
        "JobRequest": JobRequest,
        "EquityRequest": EquityQuestion,
        "ProblemDocument": Problem,
    }
    named, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(body)) for name, body in bodies.items()],
        ref_template="#/components/schemas/{model}",
    )
    for schema in shared["$defs"].values():
        # In Python a tag has a default; in JSON it is what tells the models apart.
        tags = [t for t in ("kind", "type") if "const" in schema.get("properties", {}).get(t, {})]
        if tags and schema["title"] != RegisterPlayer.__name__:
            schema["required"] = [*tags, *schema.get("required", [])]
    return {**shared["$defs"], **{name: schema for (name, _), schema in named.items()}}
