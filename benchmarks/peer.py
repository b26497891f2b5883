"""The same tennis rules on the `eventsourcing` package and SQLite, set up to be at its fastest."""

from pathlib import Path
from random import Random
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from scorelog.domain import tennis
from scorelog.domain.game import Context
from scorelog.domain.players import Player
from scorelog.domain.tennis.commands import OpenMatch, ScorePoint
from scorelog.domain.tennis.decisions import _point_won

RULES = tennis.GAME
CONTEXT = Context(Random(), lambda name: Player(name=name), str)


class Match(Aggregate):
    def __init__(self, name: str, opened: dict[str, Any]) -> None:
        self.state = RULES.initial(RULES.opened.model_validate(opened))

    @staticmethod
    def create_id(name: str) -> UUID:
        return uuid5(NAMESPACE_URL, name)

    @classmethod
    def open(cls, name: str, opening: OpenMatch) -> "Match":
        return cls(name, RULES.open(opening, CONTEXT).model_dump(mode="json", exclude_none=True))

    def score(self, point: ScorePoint) -> None:
        [won] = RULES.decide(self.state, point, CONTEXT)
        self.point_won(won.winner, won.how)

    @event("PointWon")
    def point_won(self, winner: int, how: str | None) -> None:
        self.state = RULES.evolve(self.state, _point_won(winner=winner, how=how, serve=None))

    def view(self) -> str:
        return RULES.view(self.state).model_dump_json()


class Peer(Application):
    def match(self, name: str) -> Match:
        return self.repository.get(Match.create_id(name))

    def submit(self, name: str, command: object) -> Match:
        match = self.match(name)
        match.score(*RULES.parse_commands([command]))
        self.save(match)
        return match


def peer_at(file: Path, cached: bool = True) -> Peer:
    """Its cache neither copies nor checks for other writers, which suits one process only."""
    cache = {
        "AGGREGATE_CACHE_MAXSIZE": "2000",
        "AGGREGATE_CACHE_FASTFORWARD": "n",
        "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
    }
    store = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(file)}
    peer = Peer(env=store | (cache if cached else {}))
    with peer.factory.datastore.transaction(commit=False) as cursor:
        cursor.execute("PRAGMA synchronous")
        assert cursor.fetchone()[0] == 2, "SQLite must sync every commit, as Redis does here"
    return peer
