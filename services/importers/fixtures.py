"""Putting a file's games on the fixtures of the competitions that they name.

Rows may come in any order, so they are placed in waves: each may open fixtures for the next.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from scorelog.domain.competition.checks import has_a_game, require_playable
from scorelog.domain.competition.results import GameId, Result
from scorelog.domain.competition.situation import Fixture, Situation
from scorelog.domain.corrections import Void
from scorelog.domain.errors import Refused, ScorelogError
from scorelog.domain.players import Player, as_named, name_key
from scorelog.domain.rounds import round_named
from scorelog.services.backend import Backend
from scorelog.services.commands.requests import Request
from scorelog.services.competitions.playing import (
    game_of,
    labels_of,
    on_a_new_game,
    opening_for,
    swapped,
)
from scorelog.services.importers.findings import Finding, Found, Imported, Rejected, Remark
from scorelog.services.importers.ledger import Ledger
from scorelog.services.store.event_store import StoredCommand
from scorelog.services.store.folding import Checkpoint


class FixtureImport:
    """Keeps back the games that name a competition, and stores them once the file is read."""

    def __init__(self, backend: Backend, ledger: Ledger) -> None:
        self._backend, self._ledger = backend, ledger
        self._ids = backend.competitions.ids_by_name()
        self._twins: dict[int, Checkpoint] = {}
        self._kept_back: defaultdict[str, list[Found]] = defaultdict(list)

    def takes(self, found: Found) -> str | None:
        """Return the id of the competition on whose fixtures a game goes, if there is one."""
        name = getattr(found.opening, "competition", None)
        return self._ids.get(name_key(name)) if name and not found.recognise else None

    def moving(self, row: Found, twin: Checkpoint) -> Found | Imported:
        """Deal with a row whose match is stored on no fixture. An update moves it onto its own."""
        note = f'It was stored on no fixture, as "{twin.stream}". An update moves it onto its own.'
        row = row.noting(Remark(note, "stored_off_fixture", {"game": twin.stream}))
        if not self._ledger.corrects:
            return Imported.of(row, twin.stream, twin.version, is_new=False)
        self._twins[row.line] = twin
        return row

    def taken_from(self, steps: Iterable[Finding | Imported]) -> Iterator[Finding | Imported]:
        """Yield all that is for no competition's fixtures."""
        for step in steps:
            if isinstance(step, Found) and (id := self.takes(step)):
                self._kept_back[id].append(step)
            else:
                yield step

    def store(self, progress: Callable[[int], None]) -> list[Imported]:
        records: list[Imported] = []
        for id, games in self._kept_back.items():
            for record in _Placing(self._backend, self._ledger, id).place(games):
                if record.line in self._twins and record.status != "rejected":
                    with suppress(Refused):  # It has just changed, and the next import tells of it.
                        self._ledger.correct(self._twins[record.line], [Void()])
                    record = record.model_copy(update={"status": "updated"})
                records.append(record)
                progress(len(records))
        return records


class _Row(NamedTuple):
    found: Found
    stored: StoredCommand | None
    """What an import has stored for this very row."""
    sides: tuple[list[int], ...]
    """Each side's numbers as an entrant, in the row's own order. A lucky loser has two."""

    @property
    def date(self) -> str:
        return str(getattr(self.found.opening, "date", None) or "")


class _Placing:
    """Places the rows of one competition. A fixture takes one row."""

    def __init__(self, backend: Backend, ledger: Ledger, id: str) -> None:
        self._backend, self._ledger, self._writer, self._id = backend, ledger, ledger.writer, id
        self._rehearsed: dict[GameId, Result] = {}
        self._taken: set[str] = set()
        self._look()

    def place(self, games: Sequence[Found]) -> Iterator[Imported]:
        rows = []
        for found, stored in self._ledger.look_up(games, within=f"{self._id}-"):
            try:
                rows.append(_Row(found, stored, self._entrants_in(found.opening)))
            except ScorelogError as error:
                yield Imported.rejecting(Rejected.because(found.line, error))
        waiting = yield from _settled(sorted(rows, key=lambda row: row.date), self._imported_before)
        for settle in (self._entered_before, partial(self._entered_before, on_any_day=True)):
            waiting = yield from _settled(waiting, settle)
        before = None
        while before != len(waiting):
            before, waiting = len(waiting), (yield from _settled(waiting, self._play))
            self._look()
        yield from map(self._left_over, (yield from _settled(waiting, self._differing)))

    def _look(self) -> None:
        now = self._now = self._backend.competitions.read(self._id)
        results = now.situation.results | self._rehearsed
        self._situation = Situation(self._id, now.situation.state, results.values())
        self._game = game_of(now, self._backend.plugins)
        self._of_pair = defaultdict(list)
        for fixture in self._situation.fixtures.values():
            for sides in self._situation.lineups(fixture):
                self._of_pair[frozenset(sides)].append((fixture, sides))

    def _entrants_in(self, opening: Any) -> tuple[list[int], ...]:
        state = self._situation.state
        if opening.kind != state.rules.kind:
            detail = f"{state.name} is played in {state.rules.kind}, and this is {opening.kind}."
            raise Refused(detail, code="wrong_kind", expected=state.rules.kind)
        numbers = []
        for side in opening.players:
            names = [side] if isinstance(side, str) else side
            found = self._now.entrants_called(names)
            if not (found := [n for n in found if len(state.entrant(n).players) == len(names)]):
                given = " / ".join(names)
                detail = f'The row fits no fixture: "{given}" is not entered in {state.name}.'
                raise Refused(detail, code="not_entered", given=given)
            numbers.append(found)
        return tuple(numbers)

    def _fixtures_for(self, row: _Row) -> list[tuple[Fixture, tuple[int, ...]]]:
        """Two may meet in a group and again in the knockout, which the row's round tells apart."""
        found = [it for pair in product(*row.sides) for it in self._of_pair[frozenset(pair)]]
        round = getattr(row.found.opening, "round", None)
        if round and self._situation.state.rules.qualifiers:
            in_a_group = round_named(round).stage != "knockout"
            return [
                (fixture, sides) for fixture, sides in found if bool(fixture.group) == in_a_group
            ]
        return found

    def _imported_before(self, row: _Row) -> Imported | None:
        """A row is stored once, whatever has been done to its game since."""
        if not row.stored:
            return None
        for fixture, sides in self._fixtures_for(row):
            if self._game_of(fixture, sides) == row.stored.stream:
                return self._settle(row, fixture, sides)
        return Imported.of(row.found, row.stored.stream, row.stored.version, is_new=False)

    def _game_of(self, fixture: Fixture, sides: Sequence[int]) -> str:
        """Return a fixture's game, also if all that was played in it has been undone."""
        return str(
            fixture.result.id if fixture.result else self._situation.game_for(fixture.id, sides)
        )

    def _settle(self, row: _Row, fixture: Fixture, sides: Sequence[int]) -> Imported:
        """Take a row for the game that a fixture has. Only its score and its date can differ."""
        self._taken.add(fixture.id)
        at = self._writer.latest(self._game_of(fixture, sides))
        if not row.found.compare:
            return Imported.of(row.found, at.stream, at.version, is_new=False)
        difference = row.found.compare(at.state, sides[0] not in row.sides[0], ["date"])
        return self._ledger.settle(row.found, at, difference)

    def _entered_before(self, row: _Row, on_any_day: bool = False) -> Imported | None:
        """Find a fixture that has the row's result already, however that came in."""
        for fixture, sides in self._fixtures_for(row):
            if fixture.status != "done" or fixture.id in self._taken or fixture.sides != sides:
                continue
            with suppress(ScorelogError):
                own, known = self._result_of(row, fixture, sides), fixture.result
                same_day = on_any_day or not (row.date and known) or known.date == row.date
                if known and same_day and (own.winner, own.score) == (known.winner, known.score):
                    return self._settle(row, fixture, sides)
                if not known and own.unplayed and own.winner == fixture.winner:
                    self._taken.add(fixture.id)
                    return Imported(line=row.found.line, status="duplicate")
        return None

    def _play(self, row: _Row) -> Imported | None:
        free = [pair for pair in self._fixtures_for(row) if pair[0].id not in self._taken]
        # A result that no other row has may be this one, mistyped, unless the row's day is later.
        if any(it.result and (it.result.date or "") >= row.date for it, _ in free):
            return None
        for fixture, sides in free:
            if fixture.status == "open":
                try:
                    request = self._request(row, fixture, sides)
                    id = self._situation.game_for(fixture.id, sides)
                    if self._ledger.is_dry:
                        self._taken.add(fixture.id)
                        at = self._writer.draft(request).after
                        self._rehearsed[id] = _result_at(id, at)
                        return Imported.rehearsed(row.found, at)
                    request = on_a_new_game(self._writer, request, self._situation, id)
                    stream, version, stored = self._writer.write(request)
                except ScorelogError as error:
                    return self._meanwhile(row) or Imported.rejecting(
                        Rejected.because(row.found.line, error)
                    )
                if stored:
                    self._taken.add(fixture.id)
                return Imported.of(row.found, stream, version, bool(stored))
        return None

    def _meanwhile(self, row: _Row) -> Imported | None:
        """Find what has been stored for a row since it was looked up, by this import or another."""
        [(found, stored)] = self._ledger.look_up([row.found], within=f"{self._id}-")
        return stored and Imported.of(found, stored.stream, stored.version, is_new=False)

    def _differing(self, row: _Row) -> Imported | None:
        for fixture, sides in self._fixtures_for(row) if row.found.compare else ():
            if fixture.result and fixture.status != "conflict" and fixture.id not in self._taken:
                return self._settle(row, fixture, sides)
        return self._meanwhile(row)

    def _left_over(self, row: _Row) -> Imported:
        try:
            for fixture, _ in self._fixtures_for(row):
                if fixture.result and fixture.status != "conflict":
                    raise has_a_game(fixture.result.names, str(fixture.result.id))
                require_playable(self._situation, fixture)
            raise _fitting_no_fixture(self._situation, [side[0] for side in row.sides])
        except ScorelogError as error:
            return Imported.rejecting(Rejected.because(row.found.line, error))

    def _request(self, row: _Row, fixture: Fixture, sides: Sequence[int]) -> Request:
        """Return the row's game from the view of the fixture's first side, under its rules."""
        request, state = self._ledger.request(row.found, f"{self._id}-"), self._situation.state
        opening, *commands = (
            row.found.opening,
            *row.found.commands,
            *filter(None, [row.found.ending]),
        )
        if sides[0] not in row.sides[0]:
            opening, *commands = swapped(self._game, [opening, *commands])
        stated = opening.model_dump(exclude_unset=True)
        own = {
            name: value
            for name, value in state.rules.game.items()
            if stated.get(name) is None or name in row.found.guessed
        }
        players = map(
            _in_the_rows_order, (state.entrant(n).players for n in sides), stated["players"]
        )
        labels = labels_of(self._situation, fixture)
        opening = opening_for(self._game, list(players), stated | own, labels)
        return request._replace(opening=opening, commands=commands)

    def _result_of(self, row: _Row, fixture: Fixture, sides: Sequence[int]) -> Result:
        at = self._writer.draft(self._request(row, fixture, sides)).after
        return _result_at(self._situation.game_for(fixture.id, sides), at)


def _result_at(id: GameId, at: Checkpoint) -> Result:
    return Result.of(id, at.history(), at.opened_at, lambda: None)


def _settled(
    rows: Iterable[_Row], settle: Callable[[_Row], Imported | None]
) -> Generator[Imported, None, list[_Row]]:
    """Yield the records of the rows that a step settles, and return the other rows."""
    waiting = []
    for row in rows:
        if record := settle(row):
            yield record
        else:
            waiting.append(row)
    return waiting


def _fitting_no_fixture(situation: Situation, entrants: Sequence[int]) -> Refused:
    sides = " v ".join(situation.state.entrant(number).name for number in entrants)
    waits = any(fixture.status == "waiting" for fixture in situation.fixtures.values())
    detail = f"The row fits no fixture: {sides} is not to be played in {situation.state.name}."
    return Refused(
        detail + " Is an earlier result missing?" * waits, code="fits_no_fixture", sides=sides
    )


def _in_the_rows_order(players: Sequence[Player], written: Sequence[str]) -> list[str]:
    """Keep a pair in the order of the row, by which a file of points says who serves."""
    return [
        as_named(p) for p in sorted(players, key=lambda p: name_key(p.name) != name_key(written[0]))
    ]
