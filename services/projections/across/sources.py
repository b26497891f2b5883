"""What the projections across games need of the backend, which lies in a layer above them."""

from typing import Protocol

from redis import Redis

from scorelog.services.base.plugins import Plugins
from scorelog.services.base.roster import Roster
from scorelog.services.projections.views.store import ViewStore
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.players import RegisteredPlayers


class Sources(Protocol):
    @property
    def redis(self) -> Redis: ...
    @property
    def store(self) -> EventStore: ...
    @property
    def projections(self) -> ViewStore: ...
    @property
    def plugins(self) -> Plugins: ...
    @property
    def roster(self) -> Roster: ...
    @property
    def players(self) -> RegisteredPlayers: ...
