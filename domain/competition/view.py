"""A competition as it is served."""

import datetime
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal

from pydantic import ConfigDict, Field

from scorelog.domain.competition.commands import PointsRule
from scorelog.domain.competition.events import Players, Qualifier
from scorelog.domain.competition.results import Result
from scorelog.domain.competition.situation import Fixture, Reason, Situation, Status, Unplayed
from scorelog.domain.competition.state import Competition
from scorelog.domain.competition.table import Row, tour_order
from scorelog.domain.messages import Value

Left = Literal["withdrew", "struck", "replaced"]

_WAYS_OUT: dict[Reason, str] = {
    "other_sides": "was played for a fixture that now has other sides. Mend the earlier result, "
    "undo the decision that changed them, or void this game.",
    "other_names": "was renamed to an entrant whose fixture it is not. Undo that in the game, or "
    "void it and enter it on the right fixture.",
    "two_games": "is one of two games for one fixture. Void one of them.",
    "no_winner": "has no winner, and a knockout needs one. Void it and play again, or award a "
    "walkover.",
    "no_fixture": "was played for a fixture that no longer exists. Put its sides back, or void it.",
}


class EntrantView(Value):
    number: int
    name: str
    players: Players
    berth: int = Field(description="A stand-in has that of the entrant whom they replaced.")
    group: str | None
    seed: int | None
    left: Left | None


class RowView(Value):
    """A row of a table. It also has each of the competition's `counts`, as won and lost."""

    model_config = ConfigDict(extra="allow")

    entrant: int
    player: str
    played: int
    wins: int
    draws: int
    losses: int
    points: int | float
    decided_by: str | None = Field(description="The step of `order` that placed it, or `level`.")
    left: Left | None


class GroupView(Value):
    name: str
    rows: list[RowView]


class AgreementView(Value):
    """How a result stands that a member has entered, with the members by name."""

    status: Literal["unconfirmed", "confirmed", "disputed"]
    entered_by: str
    side: int | None = Field(description="The side that entered it: 1 or 2.")
    answered_by: str | None = Field(description="Null if nobody has answered, or the host did.")
    reason: str | None
    winner: str | None = Field(description="As it was entered, also while it is disputed.")
    version: int = Field(description="The game's, to send as `expected_version` with an answer.")


class FixtureView(Value):
    id: str
    group: str | None = Field(description="Null in a knockout.")
    round: int = Field(description="It counts from 1 in the groups, and again in the knockout.")
    stage: str = Field(examples=["RR", "R16", "QF", "SF", "BR", "F"])
    sides: tuple[str | None, str | None]
    entrants: tuple[int | None, int | None] = Field(description="The numbers of its sides.")
    awaits: tuple[Qualifier | None, Qualifier | None]
    status: Status
    winner: str | None
    game: str | None
    score: str | None = Field(description="From the first side's view.")
    unplayed: Unplayed | None = Field(description="Why it is done with no play.")
    played_on: datetime.date | None
    agreement: AgreementView | None = Field(
        default=None, description="Null unless a member entered the result."
    )
    date: datetime.date | None = Field(default=None, description="For when it is scheduled.")
    time: str | None = None
    court: str | None = None


class ConflictView(Value):
    fixture: str
    game: str
    sides: tuple[str, ...] = Field(description="Those who played the game.")
    reason: Reason
    detail: str = Field(description="What is wrong, and the way out.")


class AdjustmentView(Value):
    player: str
    points: int | float
    reason: str


class CompetitionView(Value):
    id: str
    name: str
    kind: str
    version: int = Field(description="Of the organiser's decisions. A result does not change it.")
    voided: bool
    finished: bool
    winner: str | None
    game: dict[str, Any]
    legs: int
    points: PointsRule
    order: list[str]
    counts: list[str]
    qualify: int | None
    closed: bool
    entrants: list[EntrantView]
    groups: list[GroupView]
    fixtures: list[FixtureView]
    adjustments: list[AdjustmentView]
    conflicts: list[ConflictView]
    warnings: list[str] = Field(default=[])


def view(situation: Situation, version: int, voided: bool) -> CompetitionView:
    state, rules, winner = situation.state, situation.state.rules, situation.winner
    names: dict[int | None, str] = {n: it.name for n, it in enumerate(state.entrants, 1)}
    groups = {berth: name for name, berths in state.groups.items() for berth in berths}
    return CompetitionView(
        id=situation.id,
        name=state.name,
        version=version,
        voided=voided,
        finished=situation.finished,
        winner=names.get(winner),
        **rules.model_dump(include={"kind", "game", "legs", "points"}),
        order=list(rules.order or tour_order(rules.counts)),
        counts=list(rules.counts),
        qualify=max((it.place for it in rules.qualifiers if it), default=None),
        closed=state.closed,
        entrants=[
            EntrantView(
                number=number,
                name=names[number],
                players=entrant.players,
                berth=entrant.berth,
                group=groups.get(entrant.berth),
                seed=number if number <= state.seeds else None,
                left=_left(state, number),
            )
            for number, entrant in enumerate(state.entrants, 1)
        ],
        groups=[
            GroupView(name=name, rows=[_row(state, *row) for row in rows.items()])
            for name, rows in situation.tables.items()
            if rows
        ],
        fixtures=[_fixture(situation, it, names) for it in situation.fixtures.values()],
        adjustments=[
            AdjustmentView(player=names[it.entrant], points=_plain(it.points), reason=it.reason)
            for it in state.adjustments
        ],
        warnings=list(_entered_twice(state)),
        conflicts=[
            ConflictView(
                fixture=result.id.fixture,
                game=str(result.id),
                sides=result.names,
                reason=reason,
                detail=f"{' v '.join(result.names)} {_WAYS_OUT[reason]}",
            )
            for result, reason in situation.conflicts
        ],
    )


def _entered_twice(state: Competition) -> Iterator[str]:
    """Warn of registered players who have turned out to be one, as by a merge."""
    first_holders = (it for number, it in enumerate(state.entrants, 1) if number == it.berth)
    playing = (it for it in first_holders if state.is_playing(it.berth))
    counts = Counter(player for entrant in playing for player in entrant.players)
    for player in (player for player, count in counts.items() if count > 1):
        yield f"{player.name} is entered twice. Withdraw one of the two, or undo their merge."


def _left(state: Competition, number: int) -> Left | None:
    berth = state.entrant(number).berth
    if state.holder(berth) != number:
        return "replaced"
    if berth in state.withdrawn:
        return "struck" if state.is_struck(berth) else "withdrew"
    return None


def _row(state: Competition, number: int, row: Row) -> RowView:
    return RowView(
        entrant=number,
        player=row.player,
        played=row.played,
        wins=row.wins,
        draws=row.draws,
        losses=row.played - row.wins - row.draws,
        points=_plain(row.points),
        decided_by=row.decided_by,
        left=_left(state, number),
        **{name: row.counts[name] for name in state.rules.counts},
    )


def _fixture(situation: Situation, fixture: Fixture, names: dict[int | None, str]) -> FixtureView:
    sides, result = tuple(map(names.get, fixture.sides)), fixture.result
    counted = result if fixture.status in ("done", "disputed") else None
    planned = situation.state.schedule.get(fixture.id)
    return FixtureView(
        id=fixture.id,
        group=fixture.group,
        round=fixture.round,
        stage=fixture.stage,
        sides=sides,
        entrants=fixture.sides,
        awaits=fixture.awaits,
        status=fixture.status,
        winner=None if fixture.winner is None else sides[fixture.winner],
        game=str(result.id) if result else None,
        score=counted.score if counted and not counted.unplayed else None,
        unplayed="walkover" if counted and counted.unplayed else fixture.unplayed,
        played_on=counted.date if counted else None,
        agreement=_agreement(situation.state, fixture, counted) if counted else None,
        **(planned.model_dump(exclude={"fixture"}) if planned else {}),
    )


def _agreement(state: Competition, fixture: Fixture, result: Result) -> AgreementView | None:
    if not (agreement := result.agreement):
        return None
    entrants = [state.entrant(side) for side in fixture.sides if side]
    sides = chain(enumerate(result.sides, 1), enumerate((it.players for it in entrants), 1))
    known = {player.id: (at, player.name) for at, side in sides for player in side if player.id}
    side, entered_by = known.get(agreement.entered_by, (None, agreement.entered_by))
    other = agreement.answered_by
    return AgreementView(
        status=agreement.status,
        entered_by=entered_by,
        side=side,
        answered_by=known[other][1] if other in known else other,
        reason=agreement.reason,
        winner=None if result.winner is None else entrants[result.winner].name,
        version=result.version,
    )


def _plain(points: float) -> int | float:
    return int(points) if points == int(points) else points
