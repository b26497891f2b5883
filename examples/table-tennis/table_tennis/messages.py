"""What an umpire says, and what a match remembers."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from scorelog.plugins import Command, Event, Name, Opened, Opening, Player

Side = Literal[1, 2]


class OpenMatch(Opening):
    kind: Literal["table-tennis"] = "table-tennis"
    players: tuple[Name, Name] = Field(description="The first serves first.")
    best_of: Literal[1, 3, 5, 7] = 5


class ScoreRally(Command):
    type: Literal["rally"] = "rally"
    winner: Side


class Retire(Command):
    type: Literal["retire"] = "retire"
    side: Side = Field(description="The side that gives up.")


class MatchOpened(Opened):
    players: tuple[Player, Player]
    best_of: int


class RallyWon(Event):
    """Version 1 of this package stored `{"by_first": true}`, and version 2 stores a side."""

    schema_version: ClassVar[int] = 2
    winner: Side

    @classmethod
    def upgrade(cls, data: dict[str, Any], schema_version: int) -> dict[str, Any]:
        return {"winner": 1 if data["by_first"] else 2}


class Retired(Event):
    side: Side
