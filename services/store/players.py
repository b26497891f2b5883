"""The registered players, read from their streams."""

import threading
from contextlib import suppress

from scorelog.domain.directory import Biography, Directory
from scorelog.domain.errors import Malformed, Unreadable
from scorelog.domain.players import Player, is_player_id
from scorelog.services.base.streams import Category, id_of
from scorelog.services.store.event_store import EventStore, Pointer
from scorelog.services.store.folding import Fold


class RegisteredPlayers:
    """Keeps the `Directory` of who is who up to date with the store. Any thread may use it.

    It reads every player once, and from then on follows the feed.
    """

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._players: dict[str, Biography] = {}
        self._directory = Directory()
        self._seen: Pointer | None = None
        self._restatements = 0

    def directory(self) -> Directory:
        with self._lock:
            store, head = self._store, self._store.feed_head()
            if (restatements := store.marks.count_restatements()) != self._restatements:
                self._seen, self._restatements = None, restatements
            if (self._seen.cursor if self._seen else "0-0") == head:
                return self._directory
            # After a failover the feed may no longer have what was seen.
            if self._seen and store.feed(self._seen.cursor, count=1) == [self._seen]:
                later = {pointer.stream for pointer in store.feed_after(self._seen.cursor, head)}
                players, changed = dict(self._players), set(filter(Category.PLAYER.holds, later))
            else:
                players, changed = {}, set(store.streams(Category.PLAYER.prefix))
            players |= _biographies(store, *changed)
            if changed or len(players) != len(self._players):
                self._players, self._directory = players, Directory(players)
            self._seen = next(iter(store.feed(head, count=1)), None)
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
