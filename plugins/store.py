"""What a plug-in's routes, jobs and computer players may see of the store."""

from starlette.requests import Request

from scorelog.domain.projection import PlayedGame
from scorelog.services.backend import Backend
from scorelog.services.base.streams import Category, no_such_stream
from scorelog.services.jobs.long import Work
from scorelog.services.projections.across.games import PlayedGames


class StoreView:
    """A view of the stored games that can only read. Its calls block while they read."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def ids(self) -> list[str]:
        """Return the id of every game, voided ones too."""
        return list(filter(Category.GAME.holds, self._backend.store.streams()))

    def version(self, id: str) -> int:
        """Return how many events a game has, which is 0 if there is no such game."""
        return self._backend.store.version(id) if Category.GAME.holds(id) else 0

    def game(self, id: str) -> PlayedGame:
        """Return a game as a projection's `contribute` gets it. Raises if it is stuck."""
        if not self.version(id):
            raise no_such_stream(id, Category.GAME)
        kind = self._backend.writer().latest(id).game.kind
        return PlayedGames(self._backend).read([id], {kind})[id]


def store_of(source: Request | Work | Backend) -> StoreView:
    """Take a route's request, a job's `Work`, or the second argument of a computer's `move`."""
    match source:
        case Request():
            return StoreView(source.app.state.service.backend)
        case Work():
            return StoreView(source.backend)
        case Backend():
            return StoreView(source)
    raise TypeError(f"store_of takes a route's Request or a job's Work, not {source!r:.80}")


def require_token(request: Request) -> None:
    """Refuse a request that may not write."""
    request.app.state.service.access.require(request)
