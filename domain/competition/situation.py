"""Fixtures, tables and who advances: one pure function of the decisions and the results.

Nothing here is stored, so an undo, a void or a late result needs no code of its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import Literal, NamedTuple

from scorelog.domain.competition.commands import PointsRule
from scorelog.domain.competition.decisions import no_such_fixture
from scorelog.domain.competition.entrants import numbers_of
from scorelog.domain.competition.events import Players, Qualifier
from scorelog.domain.competition.pairings import (
    THIRD_PLACE,
    knockout_fixture,
    round_robin,
    stage_of,
)
from scorelog.domain.competition.results import GameId, Result, tag_of
from scorelog.domain.competition.state import Competition, name_of
from scorelog.domain.competition.table import Counts, Row, in_order, record, tour_order
from scorelog.domain.players import identity_of

Status = Literal["waiting", "open", "playing", "done", "bye", "disputed", "conflict"]
Unplayed = Literal["walkover", "withdrawal", "closed"]
Reason = Literal["other_sides", "other_names", "two_games", "no_winner", "no_fixture"]

NOBODY = 0
Berth = int | None
"""Who stands on a line of a draw: a berth, `NOBODY` for a bye, or None while it is not known."""


class Fixture(NamedTuple):
    id: str
    group: str | None
    round: int
    stage: str
    """`RR` in a group, and in a knockout `F`, `BR`, `SF`, `QF`, `R16` and so on."""
    sides: tuple[int | None, ...] = (None, None)
    """The numbers of its two entrants."""
    status: Status = "open"
    winner: int | None = None
    """0 or 1."""
    result: Result | None = None
    unplayed: Unplayed | None = None
    """Why it is done without a game."""
    awaits: tuple[Qualifier | None, ...] = (None, None)


class Conflict(NamedTuple):
    """A game that cannot count as things stand."""

    result: Result
    reason: Reason


class Situation:
    """A competition as it stands."""

    def __init__(self, id: str, state: Competition, results: Iterable[Result]) -> None:
        self.id, self.state, self._tag = id, state, tag_of(id)
        self.results = {result.id: result for result in results}
        self.conflicts: list[Conflict] = []
        self._unplaced: defaultdict[str, list[Result]] = defaultdict(list)
        for _, result in sorted(self.results.items()):
            if result.begun and not result.voided:
                self._unplaced[result.id.fixture].append(result)
        self._ever_in: defaultdict[int, list[int]] = defaultdict(list)
        for number, entrant in enumerate(state.entrants, 1):
            self._ever_in[entrant.berth].append(number)

        groups = {name: list(self._group(name)) for name in state.groups}
        self.tables = {name: self._table(name, fixtures) for name, fixtures in groups.items()}
        """For each group, its rows by entrant, the best first."""
        in_groups = sorted((f for some in groups.values() for f in some), key=lambda f: f.round)
        knockout = list(self._knockout(state.draw and [s or NOBODY for s in state.draw], groups))
        self.fixtures = {fixture.id: fixture for fixture in (*in_groups, *knockout)}
        strays = (result for results in self._unplaced.values() for result in results)
        self.conflicts += [Conflict(result, "no_fixture") for result in strays]

    @property
    def finished(self) -> bool:
        return all(fixture.status in ("done", "bye") for fixture in self.fixtures.values())

    @property
    def winner(self) -> int | None:
        """Who won the final, or in a league that is finished, who alone tops its first group."""
        if final := next((it for it in self.fixtures.values() if it.stage == "F"), None):
            return None if final.winner is None else final.sides[final.winner]
        rows = next(filter(None, self.tables.values()), {})
        best = next(filter(self.state.is_playing, rows), None) if self.finished else None
        return best if best and rows[best].decided_by != "level" else None

    def fixture(self, id: str) -> Fixture:
        if id not in self.fixtures:
            raise no_such_fixture(id)
        return self.fixtures[id]

    def lineups(self, fixture: Fixture) -> list[tuple[int, ...]]:
        """Return who could play a fixture: its sides, and whoever else has held their berths."""
        berths = (self.state.entrant(side).berth if side else NOBODY for side in fixture.sides)
        return list(product(*(self._ever_in[berth] for berth in berths)))

    def is_built_on(self, fixture: Fixture) -> bool:
        """Whether a game of the knockout has begun whose sides depend on this fixture."""
        return any(
            fixture.group or (it.round > fixture.round and {*it.sides} & {*fixture.sides})
            for it in self.fixtures.values()
            if it.result and not it.group
        )

    def sides_of(self, game: GameId) -> tuple[int, ...]:
        """Return the entrants whose game this is, or none if its fixture now has other sides."""
        lineups = self.lineups(self.fixtures[game.fixture]) if game.fixture in self.fixtures else []
        return next((sides for sides in lineups if self._key(sides) == game.sides), ())

    def game_for(self, fixture: str, sides: Sequence[int | None]) -> GameId:
        """Return the id of the game that these sides have for a fixture, or would open."""
        ids = (GameId(self._tag, fixture, self._key(sides), attempt) for attempt in count())
        return next(id for id in ids if not (id in self.results and self.results[id].voided))

    def _key(self, sides: Sequence[int | None]) -> str:
        return "".join(self.state.entrant(side).key for side in sides if side)

    def _group(self, name: str) -> Iterator[Fixture]:
        for id, round, berths in round_robin(self.state.groups[name], self.state.rules.legs):
            if any(map(self.state.is_struck, berths)):
                self._unplaced.pop(id, None)
            else:
                yield self._settled(Fixture(id, name, round, "RR"), berths)

    def _knockout(
        self, lines: Sequence[Berth], groups: Mapping[str, Sequence[Fixture]]
    ) -> Iterator[Fixture]:
        rules, round = self.state.rules, 0
        if rules.qualifiers:
            through = {name: self._qualified(name, fixtures) for name, fixtures in groups.items()}
            lines = [_in_place(it, through[it.group]) if it else NOBODY for it in rules.qualifiers]
        awaits = rules.qualifiers
        losers: list[Berth] = []
        while len(lines) > 1:
            round, stage, fixtures = round + 1, stage_of(len(lines)), []
            for at in range(0, len(lines), 2):
                fixture = Fixture(knockout_fixture(round, at // 2 + 1), None, round, stage)
                fixture = fixture._replace(awaits=awaits[at : at + 2] or fixture.awaits)
                fixtures.append(self._settled(fixture, lines[at : at + 2]))
            yield from fixtures
            if stage == "F" and rules.third_place:
                yield self._settled(Fixture(THIRD_PLACE, None, round, "BR"), losers)
            lines, awaits = [self._going_on(fixture, won=True) for fixture in fixtures], ()
            losers = [self._going_on(fixture, won=False) for fixture in fixtures]

    def _going_on(self, fixture: Fixture, won: bool) -> Berth:
        if fixture.status not in ("done", "bye"):
            return None
        side = None if fixture.winner is None else fixture.sides[fixture.winner ^ (not won)]
        return self.state.entrant(side).berth if side else NOBODY

    def _settled(self, fixture: Fixture, berths: Sequence[Berth]) -> Fixture:
        """Give a fixture its sides, and the status that its games and the decisions make."""
        fixture = fixture._replace(sides=tuple(self.state.holder(s) if s else None for s in berths))
        if not (games := self._unplaced.pop(fixture.id, None)):
            return self._without_a_game(fixture, berths)
        lineups = {self._key(sides): sides for sides in self.lineups(fixture)}
        if strays := [game for game in games if game.id.sides not in lineups]:
            return self._in_conflict(fixture, strays, "other_sides")
        if len(games) > 1:
            return self._in_conflict(fixture, games, "two_games")
        [game] = games
        if any(map(self._is_somebody_else, game.sides, lineups[game.id.sides])):
            return self._in_conflict(fixture, games, "other_names")
        played = fixture._replace(sides=lineups[game.id.sides], result=game, winner=game.winner)
        if game.agreement and game.agreement.status == "disputed":
            return played._replace(status="disputed", winner=None)
        if fixture.group or game.winner is not None or not game.finished:
            return played._replace(status="done" if game.finished else "playing")
        awarded = self._without_a_game(fixture, berths)
        return awarded if awarded.unplayed else self._in_conflict(played, games, "no_winner")

    def _is_somebody_else(self, players: Players, number: int) -> bool:
        """Whether a side of a game has been renamed there, and to another entrant."""
        entrant = self.state.entrant(number)
        if name_of(players) == entrant.name or identity_of(*players) == entrant.entered_as:
            return False
        namesakes = numbers_of(self.state, [player.name for player in players]) if players else []
        return bool(namesakes) and number not in namesakes

    def _in_conflict(self, fixture: Fixture, games: Sequence[Result], reason: Reason) -> Fixture:
        self.conflicts += [Conflict(game, reason) for game in games]
        return fixture._replace(status="conflict", result=games[-1])

    def _without_a_game(self, fixture: Fixture, berths: Sequence[Berth]) -> Fixture:
        state = self.state
        if None in berths:
            return fixture._replace(status="waiting")
        if NOBODY in berths:
            return fixture._replace(
                status="bye", winner=int(not berths[0]) if any(berths) else None
            )
        if walkover := state.walkovers.get(fixture.id):
            sides = tuple(walkover.stand_ins.get(berth, berth) for berth in filter(None, berths))
            if walkover.winner in (None, *sides):
                winner = sides.index(walkover.winner) if walkover.winner else None
                return fixture._replace(
                    sides=sides, status="done", winner=winner, unplayed="walkover"
                )
        if gone := [berth for berth in state.withdrawn if berth in berths]:
            # Of two who withdrew, the later one had been given the walkover by then.
            winner = 1 - berths.index(gone[0])
            then = state.withdrawn[gone[0]].stand_ins if fixture.group else state.stand_ins
            sides = tuple(then.get(berth, berth) for berth in filter(None, berths))
            return fixture._replace(
                sides=sides, status="done", winner=winner, unplayed="withdrawal"
            )
        if fixture.group and state.closed:
            return fixture._replace(status="done", unplayed="closed")
        return fixture

    def _table(self, group: str, fixtures: Sequence[Fixture]) -> dict[int, Row]:
        state, rules = self.state, self.state.rules
        berths = [berth for berth in state.groups[group] if not state.is_struck(berth)]
        taking_part = {side for f in fixtures for side in f.sides} or set(map(state.holder, berths))
        rows = {
            number: Row(state.entrant(number).name, counts=dict.fromkeys(rules.counts, (0, 0)))
            for berth in berths
            for number in self._ever_in[berth]
            if number in taking_part
        }
        for fixture in fixtures:
            if fixture.status == "done":
                self._count(fixture, [rows[side] for side in fixture.sides if side])
        for adjustment in state.adjustments:
            if row := rows.get(adjustment.entrant):
                row.add_points(adjustment.points)
        numbers = {row: number for number, row in rows.items()}
        ordered = in_order(list(rows.values()), rules.order or tour_order(rules.counts))
        return {numbers[row]: row for row in ordered}

    def _count(self, fixture: Fixture, rows: Sequence[Row]) -> None:
        """Add a fixture that is done to its two rows. One that was abandoned counts for nothing."""
        rules, result, winner = self.state.rules, fixture.result, fixture.winner
        counts = (
            result.counts
            if result
            else {name: (0, won) if winner else (won, 0) for name, won in rules.counts.items()}
        )
        if winner is not None or (result and result.drawn):
            record(rows, winner, counts)
            unplayed = not result or result.unplayed
            for own, row in enumerate(rows):
                row.add_points(_earned(rules.points, counts, own, winner, unplayed))
        elif not result and rules.points.unplayed:
            for row in rows:
                row.add_points(rules.points.unplayed[1])

    def _qualified(self, group: str, fixtures: Sequence[Fixture]) -> list[int] | None:
        """Return a finished group's berths, best first, without those who gave up part of it."""
        if any(fixture.status != "done" for fixture in fixtures):
            return None
        state, rows = self.state, self.tables[group]
        gave_up = {f.sides[1 - (f.winner or 0)] for f in fixtures if f.unplayed == "withdrawal"}
        holders = {number: state.holder(state.entrant(number).berth) for number in rows}
        eligible = (
            n for n in rows if n not in gave_up and (holders[n] == n or holders[n] not in rows)
        )
        return list(dict.fromkeys(state.entrant(number).berth for number in eligible))


def _in_place(qualifier: Qualifier, through: Sequence[int] | None) -> Berth:
    if through is None:
        return None
    return through[qualifier.place - 1] if qualifier.place <= len(through) else NOBODY


def _earned(
    rule: PointsRule, counts: Counts, own: int, winner: int | None, unplayed: bool
) -> float:
    lost = winner not in (None, own)
    if unplayed and (rule.unplayed or lost):
        return (rule.unplayed or (0, 0))[lost]
    score = next(("{}-{}".format(*pair[:: -1 if winner else 1]) for pair in counts.values()), "")
    usual = (rule.draw, rule.draw) if winner is None else (rule.win, rule.loss)
    each = (worth * counts.get(name, (0, 0))[own] for name, worth in rule.each.items())
    return rule.by_score.get(score, usual)[lost] + sum(each)
