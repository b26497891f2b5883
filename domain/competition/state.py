"""The organiser's decisions as they stand, and how each event changes them.

Groups and draws are made of *berths*. A berth has the number of the entrant who first held it, and
a stand-in takes it over with whatever fixtures it has left.
"""

from typing import Any, Self, assert_never

from pydantic import Field

from scorelog.domain.competition import events
from scorelog.domain.competition.commands import Results
from scorelog.domain.competition.events import CompetitionRules, Players
from scorelog.domain.messages import Value
from scorelog.domain.players import Player, identity_of


class Entrant(Value):
    players: Players
    berth: int
    key: str
    """It goes into the ids of the entrant's games, and a rename leaves it as it is."""
    entered_as: str
    """What its players were told apart by when they were entered."""

    @property
    def name(self) -> str:
        return name_of(self.players)


class Walkover(Value):
    winner: int | None
    stand_ins: dict[int, int]
    """Who held which berth when it was awarded."""


class Withdrawal(Value):
    results: Results
    stand_ins: dict[int, int]
    """Who held which berth at the time, and so was given the walkovers."""


class Competition(Value):
    name: str
    rules: CompetitionRules
    entrants: tuple[Entrant, ...]
    groups: dict[str, tuple[int, ...]]
    draw: tuple[int | None, ...]
    seeds: int
    stand_ins: dict[int, int] = Field(default={})
    """By berth, the entrant who holds it now, if it has changed hands."""
    withdrawn: dict[int, Withdrawal] = Field(default={})
    """By berth, in the order of withdrawing."""
    walkovers: dict[str, Walkover] = Field(default={})
    schedule: dict[str, events.FixtureScheduled] = Field(default={})
    adjustments: tuple[events.PointsAdjusted, ...] = ()
    closed: bool = False

    def entrant(self, number: int) -> Entrant:
        return self.entrants[number - 1]

    def holder(self, berth: int) -> int:
        return self.stand_ins.get(berth, berth)

    def is_playing(self, number: int) -> bool:
        """Whether an entrant has neither withdrawn nor been replaced."""
        berth = self.entrant(number).berth
        return self.holder(berth) == number and berth not in self.withdrawn

    def is_struck(self, berth: int) -> bool:
        return berth in self.withdrawn and self.withdrawn[berth].results == "struck"

    def group_of(self, number: int) -> str | None:
        berth = self.entrant(number).berth
        return next((name for name, berths in self.groups.items() if berth in berths), None)

    def players(self) -> list[Player]:
        return list(dict.fromkeys(player for it in self.entrants for player in it.players))

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


def name_of(players: Players) -> str:
    return " / ".join(player.name for player in players)


def initial(opened: events.CompetitionOpened) -> Competition:
    return Competition(
        name=opened.name,
        rules=opened.rules,
        entrants=tuple(
            _entrant(players, n, f"{n:06x}") for n, players in enumerate(opened.entrants, 1)
        ),
        groups=opened.groups,
        draw=opened.draw,
        seeds=opened.seeds or 0,
    )


def evolve(state: Competition, event: events.CompetitionEvent) -> Competition:
    newcomer = len(state.entrants) + 1
    match event:
        case events.EntrantEntered(players=players, group=group, line=line):
            state = state.changed(
                entrants=(*state.entrants, _entrant(players, newcomer, event.key))
            )
            draw = tuple(newcomer if at == line else berth for at, berth in enumerate(state.draw))
            return _moved(state, newcomer, group) if group else state.changed(draw=draw)
        case events.EntrantWithdrew():
            berth = state.entrant(event.entrant).berth
            withdrawal = Withdrawal(results=event.results, stand_ins=state.stand_ins)
            return state.changed(withdrawn=state.withdrawn | {berth: withdrawal})
        case events.EntrantReturned():
            return _holding(state, event.entrant)
        case events.EntrantReplaced():
            stand_in = _entrant(event.players, state.entrant(event.entrant).berth, event.key)
            return _holding(state.changed(entrants=(*state.entrants, stand_in)), newcomer)
        case events.EntrantMoved():
            return _moved(state, state.entrant(event.entrant).berth, event.group)
        case events.FixtureScheduled():
            return state.changed(schedule=state.schedule | {event.fixture: event})
        case events.WalkoverAwarded():
            walkover = Walkover(winner=event.winner, stand_ins=state.stand_ins)
            return state.changed(walkovers=state.walkovers | {event.fixture: walkover})
        case events.FixtureReopened():
            walkovers = _without(state.walkovers, event.fixture)
            return state.changed(walkovers=walkovers, closed=state.closed and bool(event.fixture))
        case events.PointsAdjusted():
            return state.changed(adjustments=(*state.adjustments, event))
        case events.RulesChanged(game=game, points=points, order=order):
            changes = {"game": game, "points": points, "order": order or None}
            return state.changed(rules=state.rules.model_copy(update=changes))
        case events.GroupsClosed():
            return state.changed(closed=True)
    assert_never(event)


def _entrant(players: Players, berth: int, key: str) -> Entrant:
    return Entrant(players=players, berth=berth, key=key, entered_as=identity_of(*players))


def _holding(state: Competition, number: int) -> Competition:
    berth = state.entrant(number).berth
    withdrawn = _without(state.withdrawn, berth)
    return state.changed(stand_ins=state.stand_ins | {berth: number}, withdrawn=withdrawn)


def _moved(state: Competition, berth: int, group: str) -> Competition:
    groups = {name: tuple(s for s in berths if s != berth) for name, berths in state.groups.items()}
    return state.changed(groups=groups | {group: (*groups.get(group, ()), berth)})


def _without(mapping: dict[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}
