"""The registered players, read from their streams."""

import threading
from contextlib import suppress

from scorelog.domain.directory import Biography, Directory
from scorelog.domain.errors import Malformed, Unreadable
from scorelog.domain.players import Player, is_player_id
from scorelog.services.base.streams import Category, id_of
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Fold
from scorelog.services.store.watching import FeedWatch


class RegisteredPlayers:
    """Keeps the `Directory` of who is who up to date with the store. Any thread may use it.

    It reads every player once, and from then on follows the feed.
    """

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._players: dict[str, Biography] = {}
        self._directory = Directory()
        self._watch = FeedWatch(store)

    def directory(self) -> Directory:
        with self._lock, self._watch.changes() as changed:
            known = {} if changed is None else self._players
            streams = self._store.streams(Category.PLAYER.prefix) if changed is None else changed
            if (grown := list(filter(Category.PLAYER.holds, streams))) or len(known) < len(
                self._players
            ):
                self._players = known | _biographies(self._store, *grown)
                self._directory = Directory(self._players)
            return self._directory


def find_player(store: EventStore, name_or_id: str) -> Player:
    """Return whom a command names. It reads one stream, so that no command waits for them all."""
    if not is_player_id(name_or_id):
        return Player(name=name_or_id)
    alone = Directory(_biographies(store, Category.PLAYER.stream(name_or_id)))
    if not alone.ids:
        detail = f'There is no registered player "{name_or_id}".'
        raise Malformed(detail, code="no_such_player", player=name_or_id)
    return alone.who(Player(name="", id=name_or_id), opened_at="")


def _biographies(store: EventStore, *streams: str) -> dict[str, Biography]:
    """Read players by their ids. One who is stuck counts as far as they got."""
    found = {}
    for stream in streams:
        fold, facts, times = Fold(stream, None, store.plugins), [], []
        with suppress(Unreadable):
            for record in store.read(stream):
                facts.append(fold.take(record))
                times.append(record.fields()["at"])
        if facts:
            found[id_of(stream)] = Biography(facts, times)
    return found
