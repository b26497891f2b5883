"""Checking the projections across games against the events, while play goes on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import partial

from scorelog.domain.errors import some_of
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import wait_until
from scorelog.services.base.streams import Category
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.parts import Part, digests_of
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.across.store import Entry, Head, Heads, Slot, heads_of
from scorelog.services.projections.across.subscription import GAMES_A_STEP
from scorelog.services.projections.across.watchdog import Stuck, Watchdog
from scorelog.services.store.folding import Checkpoint
from scorelog.services.verification.checking import Verdict

PATIENCE_SECONDS = 5


def await_projections(backend: Backend) -> None:
    """Give running workers a moment for what was just stored, so that it is compared too."""
    if backend.roster.processes():
        is_marked = backend.store.marks.count_unfolded
        wait_until(lambda: not (is_marked() or lagging(backend, or_stuck=False)), PATIENCE_SECONDS)


class ProjectionsCheck:
    """Checks that each value is the fold of its parts, and each game's parts what it gives."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._games = backend, PlayedGames(backend)
        self._heads = heads_of(backend, list(backend.roster.newest_projections()))
        self._began_at = backend.store.feed_head()
        self._waiting: dict[str, Checkpoint | None] = {}
        self._checks: dict[str, _Check] = {}
        for name, heads in self._heads.items():
            head, edition = heads.served, backend.roster.me.projections.get(name)
            if head and edition and heads.is_current(head, edition) and not _stuck(heads):
                slot = Slot(backend.redis, name, "served")
                self._checks[name] = _Check(backend.plugins.projections[name], slot, head)
                self._checks[name].take_values()

    def take(self, states: Mapping[str, Checkpoint | None]) -> None:
        """Take some streams, each with its state if that has just been folded."""
        self._waiting |= states
        if len(self._waiting) >= GAMES_A_STEP:
            self._compare_waiting()

    def finish(self, verdict: Verdict, damaged: Set[str] = frozenset()) -> None:
        """Give the verdict. No replay would mend what a damaged game has contributed."""
        self._compare_waiting()
        for name, heads in self._heads.items():
            if name in self._checks:
                self._conclude(self._checks[name], verdict, damaged)
            elif stuck := _stuck(heads):
                verdict.object(stuck)
            else:
                verdict.note(
                    f'The projection "{name}" was not compared: it is being filled, '
                    "or this worker lacks its plug-in."
                )

    def _compare_waiting(self) -> None:
        self._games.keep(filter(None, self._waiting.values()), self._began_at)
        streams, self._waiting = list(self._waiting), {}
        for check in self._checks.values():
            read = self._games.counting_for(check.projection, streams, self._began_at)
            check.take_games(streams, read.games)

    def _conclude(self, check: "_Check", verdict: Verdict, damaged: Set[str]) -> None:
        store = self._backend.store
        later = list(store.feed_after(check.head.cursor, store.feed_head()))
        since = {it.stream for it in later}
        if changes := [it for it in later if Category.PLAYER.holds(it.stream)]:
            since |= self._games.renamed_by(changes)
        if problem := check.problem(passing_over=since | damaged):
            verdict.object(problem)
        elif passed_over := check.differing() & since:
            verdict.note(
                f'The projection "{check.projection.name}" is behind, '
                f"so it was not compared with {some_of(passed_over)}."
            )
        verdict.projections += 1


def _stuck(heads: Heads) -> str | None:
    return next((it.stuck for it in (heads.served, heads.building) if it and it.stuck), None)


class _Check:
    def __init__(self, projection: Projection, slot: Slot, head: Head) -> None:
        self.projection, self.head = projection, head
        self._slot = slot
        self._watchdog = Watchdog(projection)
        self._stuck: str | None = None
        self._wrong_keys: list[str] = []
        self._wrong_games: set[str] = set()
        self._counted: defaultdict[str, int] = defaultdict(int)
        """For each game, the sum of the hashes of its parts that the values hold."""

    def take_values(self) -> None:
        for entries in self._pages():
            for part in (part for entry in entries.values() for part in entry.parts):
                self._counted[part.game] += hash(part)
            self._watched(partial(self._compare_values, entries))

    def take_games(self, streams: Sequence[str], games: dict[str, PlayedGame]) -> None:
        self._watched(partial(self._compare_parts, self._slot.parts_by_game(streams), games))

    def differing(self) -> set[str]:
        """Return the games whose stored parts are not what they contribute now."""
        return {*self._wrong_games, *self._counted}

    def problem(self, passing_over: Set[str]) -> str | None:
        """Say what is wrong, but for games that are damaged or have been played on meanwhile."""
        if self._stuck:
            return self._stuck
        name = self.projection.name
        games = sorted(self.differing() - passing_over)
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
            counted = self._counted.pop(stream, 0)
            if (parts, counted) != (digests_of(true), sum(map(hash, true))):
                self._wrong_games.add(stream)

    def _watched(self, work: Callable[[], None]) -> None:
        try:
            if not self._stuck:
                self._watchdog.run(work)
        except Stuck as stuck:
            self._stuck = str(stuck)
