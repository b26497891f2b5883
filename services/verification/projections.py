"""Checking the projections across games against the events, while play goes on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from more_itertools import sliced

from scorelog.domain.errors import some_of
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import Progress, wait_until
from scorelog.services.base.streams import Category, id_of
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.parts import Part, digests_of
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.across.store import Entry, Head, Slot, heads_of
from scorelog.services.projections.across.subscription import GAMES_A_STEP
from scorelog.services.projections.across.watchdog import Stuck, Watchdog
from scorelog.services.verification.checking import Verdict

PATIENCE_SECONDS = 5


def await_projections(backend: Backend) -> None:
    """Give running workers a moment for what was just stored, so that it is compared too."""
    if backend.roster.processes():
        is_marked = backend.store.marks.count_unfolded
        wait_until(lambda: not (is_marked() or lagging(backend, or_stuck=False)), PATIENCE_SECONDS)


def verify_projections(backend: Backend, verdict: Verdict, progress: Progress) -> None:
    """Check that each value is the fold of its parts, and each game's parts what it gives."""
    checks = []
    for name, heads in heads_of(backend, list(backend.roster.newest_projections())).items():
        head, edition = heads.served, backend.roster.me.projections.get(name)
        if stuck := (head and head.stuck) or (heads.building and heads.building.stuck):
            verdict.object(stuck)
        elif head and edition and heads.is_current(head, edition):
            slot = Slot(backend.redis, name, "served")
            checks.append(_Check(backend.plugins.projections[name], slot, head))
        else:
            verdict.note(
                f'The projection "{name}" was not compared: it is being filled, '
                "or this worker lacks its plug-in."
            )
    games, streams = PlayedGames(backend), backend.store.streams()
    for check in checks:
        check.take_values()
    # A batch at a time for all of them, so that each game is folded once.
    for number, batch in enumerate(sliced(streams, GAMES_A_STEP)):
        now = backend.store.feed_head()
        for check in checks:
            check.take_games(batch, games.counting_for(check.projection, batch, now).games)
        progress(number * GAMES_A_STEP + len(batch), len(streams))
    for check in checks:
        later = backend.store.feed_after(check.head.cursor, backend.store.feed_head())
        since = {pointer.stream for pointer in later}
        if players := list(filter(Category.PLAYER.holds, since)):
            since |= games.named_by(*map(id_of, players))
        if problem := check.problem(played_since=since):
            verdict.object(problem)
        elif passed_over := check.differing() & since:
            verdict.note(
                f'The projection "{check.projection.name}" is behind, '
                f"so it was not compared with {some_of(passed_over)}."
            )
        verdict.projections += 1


class _Check:
    def __init__(self, projection: Projection, slot: Slot, head: Head) -> None:
        self.projection, self.head = projection, head
        self._slot = slot
        self._watchdog = Watchdog(projection)
        self._stuck: str | None = None
        self._wrong_keys: list[str] = []
        self._wrong_games: set[str] = set()
        self._counted: defaultdict[str, set[int]] = defaultdict(set)
        """For each game, the hashes of its parts that the values hold."""

    def take_values(self) -> None:
        for entries in self._pages():
            for part in (part for entry in entries.values() for part in entry.parts):
                self._counted[part.game].add(hash(part))
            self._watched(partial(self._compare_values, entries))

    def take_games(self, streams: Sequence[str], games: dict[str, PlayedGame]) -> None:
        self._watched(partial(self._compare_parts, self._slot.parts_by_game(streams), games))

    def differing(self) -> set[str]:
        """Return the games whose stored parts are not what they contribute now."""
        return {*self._wrong_games, *self._counted}

    def problem(self, played_since: set[str]) -> str | None:
        """Say what is wrong, passing over the games that were played on since the checkpoint."""
        if self._stuck:
            return self._stuck
        name = self.projection.name
        games = sorted(self.differing() - played_since)
        places = [*(f'key "{k}"' for k in self._wrong_keys), *(f'game "{g}"' for g in games)]
        if not places:
            return None
        return (
            f'The projection "{name}" differs from its events, at the {places[0]}. '
            f"`scorelog replay --projection {name}` mends it."
        )

    def _pages(self) -> Iterator[dict[str, Entry]]:
        keys = self._slot.keys(None, 100)
        while keys:
            yield self._slot.entries(keys)
            keys = self._slot.keys(keys[-1], 100)

    def _compare_values(self, entries: dict[str, Entry]) -> None:
        for key, (parts, folded) in entries.items():
            if folded != (self._watchdog.fold(parts) if parts else None):
                self._wrong_keys.append(key)

    def _compare_parts(self, stored: dict[str, set[Part]], games: dict[str, PlayedGame]) -> None:
        for stream, parts in stored.items():
            true = self._watchdog.parts_of(games[stream]) if stream in games else set()
            counted = self._counted.pop(stream, set())
            if (parts, counted) != (digests_of(true), set(map(hash, true))):
                self._wrong_games.add(stream)

    def _watched(self, work: Callable[[], None]) -> None:
        try:
            if not self._stuck:
                self._watchdog.run(work)
        except Stuck as stuck:
            self._stuck = str(stuck)
