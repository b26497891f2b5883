"""Taking the feed's next entries into one slot of one projection."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from scorelog.domain.directory import Directory
from scorelog.domain.projection import Folded, Projection
from scorelog.services.base.streams import Category
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.parts import Change, Part
from scorelog.services.projections.across.rebuilding import begin_building
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.across.store import Head, Refold, Slot, SlotName
from scorelog.services.projections.across.watchdog import Stuck, Watchdog
from scorelog.services.projections.views.generations import REVISION
from scorelog.services.store.event_store import PAGE, Pointer, position_of
from scorelog.services.store.records import timestamp

GAMES_A_STEP = 1_000
MOST_RENAMED = 1_000
"""How many games players' events may touch at once, or one for 30 appends if that is more."""
PARTS_A_WAYPOINT = 500
BULK_APPENDS, BULK_CHANGES = 50, 10
SECONDS_A_STEP = 1
"""A slow projection commits after this long, so that its progress shows and is kept."""


class Subscription:
    """Keeps one slot of a projection up with the feed. If overtaken, it raises `WatchError`."""

    def __init__(
        self, backend: Sources, games: PlayedGames, projection: Projection, slot: SlotName
    ) -> None:
        self._backend = backend
        self._games = games
        self._projection = projection
        self._edition = backend.roster.me.projections[projection.name]
        self._slot = Slot(backend.redis, projection.name, slot)
        self._kept_to = "", Directory()
        self.took_in_bulk = False
        """Whether the latest step met more than people can enter in its time."""

    def step(self) -> bool:
        """Take one batch, and return whether there may be more. Raises `Stuck`, and records it."""
        self.took_in_bulk = False
        with self._slot.watching() as transaction:
            head = self._slot.head()
            if head is None or head.edition != self._edition:
                return False
            pointers = self._backend.store.feed(f"({head.cursor}", count=PAGE)
            directory = self._directory(head.who_as_of)
            if pointers:
                renamed = self._games_renamed(head, pointers)
                if renamed and len(renamed) > self._most_renamed():
                    self._give_way(transaction, head)
                    return True
                try:
                    parts, stuck_games, taken = self._parts_after(
                        head, pointers, renamed, directory
                    )
                    old = self._slot.parts_by_game(list(parts))
                    compared = (Change(game, old[game], new) for game, new in parts.items())
                    changes = [change for change in compared if change.added or change.gone]
                    values, refolds = self._values_after(changes)
                except Stuck as stuck:
                    if head.stuck != str(stuck):
                        why = {"stuck": str(stuck), "stuck_on": stuck.params["game"]}
                        self._slot.commit(transaction, head.model_copy(update=why))
                    raise
                if not taken:
                    return False
                moved = {"cursor": pointers[taken - 1].cursor, "taken": head.taken + taken}
                head = head.model_copy(update=moved | {"stuck": None, "stuck_on": None})
                self._slot.note_stuck(transaction, parts, stuck_games)
                self._slot.commit(transaction, head, changes, values, refolds)
                self.took_in_bulk = taken >= BULK_APPENDS or len(changes) >= BULK_CHANGES
                if taken < len(pointers) or taken == PAGE:
                    return True
        return self._slot.name == "building" and not self._take_over()

    def _directory(self, as_of: str | None) -> Directory:
        if as_of and self._kept_to[0] != as_of:
            self._kept_to = as_of, self._backend.players.directory().as_of(as_of)
        return self._kept_to[1] if as_of else self._backend.players.directory()

    def _games_renamed(self, head: Head, pointers: Sequence[Pointer]) -> set[str] | None:
        """Return the games that the next players' events touch, or None if that is not yet known.

        A slot that is being filled looks ahead, at those that have come since it was begun.
        """
        if position_of(head.cursor) < position_of(head.began_at):
            pointers = self._backend.store.feed(f"({head.began_at}", count=PAGE)
        changes = [it for it in pointers if Category.PLAYER.holds(it.stream)]
        if head.who_as_of or not changes:
            return set()
        if self._backend.projections.generations.served().revision < REVISION:
            return None  # The lists that would name the games are being rebuilt.
        return self._games.renamed_by(changes)

    def _most_renamed(self) -> int:
        return max(MOST_RENAMED, self._backend.store.count_appends() // 30)

    def _give_way(self, transaction: Any, head: Head) -> None:
        """Leave who is who to a rebuild, so that new results need not wait behind the old games."""
        if self._slot.name == "building":
            begin_building(self._backend, self._projection.name, self._edition)
        else:
            taken_until = datetime.fromtimestamp((position_of(head.cursor)[0] + 1) / 1e3, UTC)
            kept_to = head.model_copy(update={"who_as_of": timestamp(taken_until)})
            self._slot.commit(transaction, kept_to)

    def _parts_after(
        self,
        head: Head,
        pointers: Sequence[Pointer],
        renamed: set[str] | None,
        directory: Directory,
    ) -> tuple[dict[str, set[Part]], set[str], int]:
        """Return some games' parts, the stuck games, and how many of the pointers that covers."""
        first_named, taken = _games_named(head, pointers, renamed)
        streams = list(first_named)
        since = max(head.began_at, pointers[taken - 1].cursor, key=position_of)
        games, stuck = self._games.counting_for(self._projection, streams, since, directory)
        watchdog = Watchdog(self._projection)

        def contribute() -> dict[str, set[Part]]:
            found, deadline = {}, time.monotonic() + SECONDS_A_STEP
            for _, of_one_pointer in groupby(streams, first_named.get):
                for stream in of_one_pointer:
                    found[stream] = watchdog.parts_of(games[stream]) if stream in games else set()
                if time.monotonic() > deadline:
                    break
            return found

        new = watchdog.run(contribute)
        taken = next((at for stream, at in first_named.items() if stream not in new), taken)
        return new, stuck, taken

    def _values_after(
        self, changes: Sequence[Change]
    ) -> tuple[dict[str, Folded | None], list[Refold]]:
        """Return the new values. A part that comes last goes on from one; others fold it again."""
        if not changes:
            return {}, []
        gone = {part for change in changes for part in change.gone}
        added: defaultdict[str, list[Part]] = defaultdict(list)
        for part in sorted(part for change in changes for part in change.added):
            added[part.key].append(part)
        earliest = {
            p.key: p for p in sorted([*gone, *(a[0] for a in added.values())], reverse=True)
        }

        growing = sorted(added.keys() - {part.key for part in gone})
        starts = {
            key: folded.value if folded else None
            for key, (last, folded) in self._slot.entries(growing, last_part_only=True).items()
            if not last or (folded and last < added[key][:1])
        }
        refolds = {key: Refold(earliest[key], []) for key in earliest.keys() - starts.keys()}
        stored = self._slot.since_waypoints([earliest[key] for key in refolds])
        for key, (start, parts) in zip(refolds, stored, strict=True):
            starts[key] = start
            kept = (part for part in parts if part.blank not in gone)
            added[key] = sorted((*kept, *added[key]))

        watchdog = Watchdog(self._projection)
        values = watchdog.run(
            lambda: {
                key: _fold(watchdog, added[key], starts[key], refolds.get(key)) for key in starts
            }
        )
        return values, list(refolds.values())

    def _take_over(self) -> bool:
        """Serve what was built, and return True. It is False while readers would step back."""
        served = Slot(self._backend.redis, self._projection.name, "served")
        with self._slot.watching(served) as transaction:
            new, old = self._slot.head(), served.head()
            if new is None or new.edition != self._edition:
                return True
            needed = max(position_of(new.began_at), position_of(old.cursor if old else "0-0"))
            if position_of(new.cursor) < min(needed, position_of(self._backend.store.feed_head())):
                return False
            self._slot.replace(transaction, served)
        return True


def _games_named(
    head: Head, pointers: Sequence[Pointer], renamed: set[str] | None
) -> tuple[dict[str, int], int]:
    """Return a step's games, each with its first pointer, and how many pointers that takes."""
    began_at = position_of(head.began_at)
    first_named: dict[str, int] = {}
    for at, (cursor, stream, first, *_) in enumerate(pointers):
        is_news = position_of(cursor) > began_at
        if Category.GAME.holds(stream) and (is_news or first == 1):
            if len(first_named) >= GAMES_A_STEP:
                return first_named, at
            first_named.setdefault(stream, at)
        elif is_news and Category.PLAYER.holds(stream):
            if renamed is None:
                return first_named, at
            first_named |= dict.fromkeys(renamed - first_named.keys(), at)
            renamed = set()
    return first_named, len(pointers)


def _fold(
    watchdog: Watchdog, parts: Sequence[Part], start: str | None, refold: Refold | None
) -> Folded | None:
    """Fold parts. A refold leaves waypoints, each no larger than the parts that it saves."""
    if not (parts or start):
        return None
    passed = 0
    while refold and len(parts) > PARTS_A_WAYPOINT:
        stretch, parts = parts[:PARTS_A_WAYPOINT], parts[PARTS_A_WAYPOINT:]
        start = watchdog.fold(stretch, start).value
        passed += sum(len(part.json) + len(part.order) for part in stretch)
        if len(start) <= passed:
            refold.waypoints.append(stretch[-1]._replace(json=start))
            passed = 0
    return watchdog.fold(parts, start)
