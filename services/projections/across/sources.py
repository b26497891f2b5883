"""What the projections across games need of the backend, which lies in a layer above them."""

from functools import cached_property

from redis import Redis

from scorelog.services.base.plugins import Plugins
from scorelog.services.base.roster import Roster
from scorelog.services.projections.views.store import ViewStore
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.players import RegisteredPlayers


class Sources:
    redis: Redis
    store: EventStore
    projections: ViewStore

    @property
    def plugins(self) -> Plugins:
        return self.store.plugins

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.redis, self.plugins)

    @cached_property
    def players(self) -> RegisteredPlayers:
        return RegisteredPlayers(self.store)
