"""The shapes of the service's replies."""

from typing import Any, NotRequired, TypedDict

Json = dict[str, Any]


class Game(TypedDict):
    id: str
    kind: str
    version: int
    finished: bool
    opened_at: str
    state: Json
    moves: NotRequired[list[Json]]
    voided: NotRequired[bool]
    agreement: NotRequired[Json]
    erased_at: NotRequired[str]
    stuck: NotRequired[str]
    scorer_key: NotRequired[str]
    warnings: NotRequired[list[str]]


class Event(TypedDict):
    version: int
    type: str
    at: str
    command: int
    schema: int
    data: Json
    hash: str


class FeedEvent(Event):
    game: str
    cursor: str
    kind: str
    view: NotRequired[Game]


class Player(TypedDict):
    id: str
    name: str
    gender: str | None
    skill: str
    record: dict[str, dict[str, int]]
    warnings: list[str]
