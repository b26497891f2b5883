"""Recognising a row of results as a game that is stored, however that came in.

They are one game if they have the same two sides, day and competition, now or when the game was
opened. Where several could be, those that agree the most are paired first.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from more_itertools import chunked

from scorelog.domain.errors import ScorelogError
from scorelog.domain.game import Standing
from scorelog.domain.history import History
from scorelog.domain.players import identity_of, name_key
from scorelog.services.backend import Backend
from scorelog.services.importers.findings import Difference, Found, RejectedResult
from scorelog.services.importers.ledger import Ledger
from scorelog.services.projections.views.lists import (
    LOOSELY_DATED,
    VOID,
    game_list,
    stored_lists,
    term_list,
)
from scorelog.services.projections.views.store import stream_of
from scorelog.services.store.folding import Checkpoint, catch_up
from scorelog.services.store.records import fact_in

AT_ONCE = 500
MOST_A_DAY = 8
"""A row is compared with so many earlier ones of its sides and day."""

Sides = tuple[frozenset[str], ...]
"""Each side's people, by their ids or the keys of their names."""


class Recognised(NamedTuple):
    at: Checkpoint
    difference: Difference
    is_sure: bool
    """False if it has another result, and no day shows whether it is the same meeting."""


class _Identity(NamedTuple):
    """What a stored game is known by, at one time of its life."""

    at: Checkpoint
    sides: Sides
    date: str | None
    competition: str
    is_former: bool


class Recogniser:
    def __init__(self, backend: Backend, ledger: Ledger) -> None:
        self._backend, self._ledger = backend, ledger
        self._directory = backend.players.directory()
        self._person = cache(self._called)
        self._listed, self._games_of = cache(self._read_list), cache(self._read_games_of)
        self._known: defaultdict[frozenset[frozenset[str]], list[_Identity]] = defaultdict(list)
        self._rows: defaultdict[object, deque[Found]] = defaultdict(
            lambda: deque(maxlen=MOST_A_DAY)
        )
        self._considered: list[tuple[tuple[bool, ...], int, Recognised]] = []
        self._erased: dict[str, Checkpoint] = {}
        self._seen: set[str] = set()
        """Every game that was looked at, or that this import stores."""
        self._unfolded = backend.store.marks.all_unfolded()
        """A game that is in no list yet is still marked, so the marks are read first."""

    def consider(self, rows: Sequence[Found]) -> set[int]:
        """Look for the games that some rows may be, and return the lines of those that have any."""
        if not rows:
            return set()
        own: dict[int, str] = {}
        for row, (latest, stored) in zip(rows, self._ledger.look_up(rows), strict=True):
            own |= {row.line: stored.stream} if stored else {}
            self._seen |= {
                row._replace(attempt=taken_back).id for taken_back in range(1, latest.attempt)
            }
        self._load(
            self._unfolded.union(own.values(), *map(self._candidates, rows)), rows[0].opening.kind
        )
        pairings = [pairing for row in rows for pairing in self._pairings(row)]
        # The game that was stored for this very row may no longer have its names.
        pairings += [
            ((), line, Recognised(at, Difference(None, {}, ()), is_sure=True))
            for line, stream in own.items()
            if (at := self._erased.get(stream))
        ]
        self._considered += pairings
        return {line for _, line, _ in pairings}

    def recognised(self) -> dict[int, Recognised]:
        """Return the stored game of each row that has one, by its line. No two share a game."""
        found: dict[int, Recognised] = {}
        taken = set()
        for _, line, recognised in sorted(self._considered, key=lambda pairing: pairing[:2]):
            if line not in found and recognised.at.stream not in taken:
                found[line] = recognised
                taken.add(recognised.at.stream)
        return found

    def as_new(self, row: Found) -> Found:
        """Give a row an id that no game has, under which later rows will not take it for theirs."""
        while (id := row.id) in self._seen:
            row = row.next_attempt()
        self._seen.add(id)
        return row

    def repeated_by(self, row: Found) -> int | None:
        """Return the line of an earlier row with a date that this one only says again."""
        if not getattr(row.opening, "date", None):
            return None
        earlier = self._rows[self._occasion(row)]
        for first in earlier:
            assert row.compare
            is_reversed, state = self._sides(row) != self._sides(first), self._state_of(first)
            if state and not row.compare(state, is_reversed).corrections:
                return first.line
        earlier.append(row)
        return None

    def rivals(self, rows: Iterable[Found], rejected: Iterable[RejectedResult]) -> dict[int, int]:
        """Return the lines whose match a rejected row may as well be, each with that row's line."""
        lines = {(frozenset(self._sides(it)), it.date): it.line for it in rejected}
        return {
            row.line: line
            for row in (rows if lines else ())
            for date in (None, getattr(row.opening, "date", None))
            if (line := lines.get((frozenset(self._sides(row)), date)))
        }

    def _occasion(self, row: Found) -> object:
        opening: Any = row.opening
        return (
            frozenset(self._sides(row)),
            opening.date,
            name_key(opening.competition or ""),
            bool(opening.round),
        )

    def _state_of(self, row: Found) -> Any:
        with suppress(ScorelogError):
            return self._ledger.writer.draft(self._ledger.request(row)).after.state
        return None

    def _called(self, name: str) -> str:
        ids = self._directory.called(name)
        return ids[0] if len(ids) == 1 else name_key(name)

    def _sides(self, row: Found | RejectedResult) -> Sides:
        having: Any = row.opening if isinstance(row, Found) else row
        return tuple(frozenset(map(self._person, side)) for side in having.players)

    def _candidates(self, row: Found) -> set[str]:
        """Return the games that may be this row, and have not been looked at."""
        kind, date = row.opening.kind, getattr(row.opening, "date", None)
        one, two = (self._games_of(kind, min(side), bool(date)) for side in self._sides(row))
        if not date:
            return (one & two) - self._seen
        of_the_day = self._listed(game_list(kind), term_list("day", str(date)))
        found = one | two | of_the_day
        for seen in (one, two, of_the_day):
            seen.clear()  # They are about to be loaded, and need not come up again.
        return found

    def _read_games_of(self, kind: str, person: str, loosely_dated: bool) -> set[str]:
        keys = {span.key for span in self._directory.spans_of(person)} | {person}
        lists = ([game_list(kind, player=key), *[LOOSELY_DATED] * loosely_dated] for key in keys)
        return set[str]().union(*(self._read_list(*names) for names in lists))

    def _read_list(self, *names: str) -> set[str]:
        """Return the games that are in all of these lists, whether they are void or not."""
        stored = [it for name in names for it in stored_lists(name)]
        found = self._backend.projections.read_served(
            lambda pipeline, at: [
                pipeline.zinter([at.key("list", void + name) for name in stored])
                for void in ("", VOID)
            ]
        )
        return {stream_of(entry.decode()) for entries in found for entry in entries}

    def _load(self, streams: set[str], kind: str) -> None:
        store = self._backend.store
        for batch in chunked(streams - self._seen, AT_ONCE):
            self._seen.update(batch)
            folds = catch_up(store, dict.fromkeys(batch))
            games = [at for fold in folds if (at := fold.reached) and at.game.kind == kind]
            gone = self._ledger.taken_back([at.stream for at in games if at.voided])
            self._erased |= {
                at.stream: at for at in games if at.erased_at and at.stream not in gone
            }
            for at in games:
                for identity in () if at.stream in gone else self._identities(at):
                    self._known[frozenset(identity.sides)].append(identity)

    def _identities(self, at: Checkpoint) -> Iterator[_Identity]:
        now = at.game.standing(at.state)
        standings = [now]
        if at.version > 2:
            opened: Any = fact_in(next(self._backend.store.read(at.stream, last=1)), at.game).event
            standings.append(at.game.standing(History.begin(at.game, opened).state))
        ways: list[dict[Any, None]] = [
            dict.fromkeys(sides for it in standings for sides in self._sides_in(it, at.opened_at)),
            dict.fromkeys(it.date and str(it.date) for it in standings),
            dict.fromkeys(name_key(it.competition or "") for it in standings),
        ]
        for number, (sides, date, competition) in enumerate(
            () if now.simulated else product(*ways)
        ):
            yield _Identity(at, sides, date, competition, is_former=number > 0)

    def _sides_in(self, standing: Standing, opened_at: str) -> Iterator[Sides]:
        """Yield the sides as the people that they are, and then as a sheet would name them."""
        for key_of in (
            lambda player: identity_of(self._directory.who(player, opened_at)),
            lambda player: self._person(player.name),
        ):
            yield tuple(frozenset(map(key_of, side)) for side in standing.sides)

    def _pairings(self, row: Found) -> Iterator[tuple[tuple[bool, ...], int, Recognised]]:
        """Yield each game that the row may be, with all that speaks against it, the worst first."""
        opening: Any = row.opening
        sides, date = self._sides(row), opening.date and str(opening.date)
        names = {
            name_key(name or "")
            for name in (opening.competition, row.also_in or opening.competition)
        }
        for at, stored_sides, stored_date, competition, is_former in self._known.get(
            frozenset(sides), ()
        ):
            day, in_it = stored_date or at.opened_at[:10], competition in names
            if (competition and "" not in names and not in_it) or (
                date and stored_date and date != day
            ):
                continue
            assert row.compare
            difference = row.compare(at.state, stored_sides != sides)
            differs, rounds = bool(difference.scores), difference.details.get("round")
            is_own, is_other_round = at.stream == row.id, bool(rounds and rounds[0])
            if differs and (at.voided or is_other_round) and not is_own:
                continue
            # Where one of them has no day, more must agree. Nothing is played after it is entered.
            is_dated = date == day or is_own
            if not is_dated and (is_other_round or (date or "") > day):
                continue
            is_sure = (
                is_dated
                or not differs
                or bool(competition and in_it and opening.round and not rounds)
            )
            doubts = (
                not is_sure,
                differs,
                at.voided,
                is_other_round,
                is_former,
                date != day,
                not in_it,
            )
            yield (
                (*doubts, bool(difference.details), not is_own),
                row.line,
                Recognised(at, difference, is_sure),
            )
