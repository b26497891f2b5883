"""From an event back to the command that makes it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from scorelog.domain.competition import commands, events
from scorelog.domain.competition.decisions import decide
from scorelog.domain.competition.pairings import ranks_by_line
from scorelog.domain.competition.planning import open_competition
from scorelog.domain.competition.state import Competition
from scorelog.domain.game import Context
from scorelog.domain.messages import Event
from scorelog.domain.players import as_named


def redo(state: Competition, made: Sequence[Any]) -> Sequence[Event]:
    if isinstance(event := made[0], events.CompetitionOpened):
        players = [player for side in event.entrants for player in side]
        context = replace(Context.recalling(players), random=_Lot(event.draw))
        return [open_competition(_opening_for(event), context)]
    if isinstance(event, events.EntrantReturned):
        players = list(state.entrant(event.entrant).players)
    else:
        players = getattr(event, "players", [])
    command = _command_for(state, event, list(map(as_named, players)))
    drawn = event.model_dump(include={"key"})
    return [
        it.model_copy(update=drawn) for it in decide(state, command, Context.recalling(players))
    ]


class _Lot(Random):
    """Draws the lot that an opening records, as far as any lot could have come out so."""

    def __init__(self, draw: Sequence[int | None]) -> None:
        ranks = ranks_by_line(len(draw))
        self._rank_of = dict(zip(draw, ranks, strict=False))

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        return sorted(population, key=self._rank_of.__getitem__)


def _opening_for(opened: events.CompetitionOpened) -> commands.OpenCompetition:
    rules, sides = opened.rules, [list(map(as_named, side)) for side in opened.entrants]
    plan: dict[str, Any] = {"name": opened.name, "kind": rules.kind, "game": rules.game}
    knockout: dict[str, Any] = {}
    if opened.groups:
        plan["groups"] = {
            name: [sides[n - 1] for n in in_it] for name, in_it in opened.groups.items()
        }
        plan |= {"legs": rules.legs, "points": rules.points, "order": rules.order}
    if rules.qualifiers:
        knockout = {"qualify": max(qualifier.place for qualifier in rules.qualifiers if qualifier)}
    elif opened.seeds is not None:
        knockout = {"entrants": sides, "seeds": opened.seeds}
    elif opened.draw:
        knockout = {"draw": [number and sides[number - 1] for number in opened.draw]}
    plan["knockout"] = knockout | {"third_place": rules.third_place} if knockout else None
    return commands.OpenCompetition(plan=plan, counts=rules.counts)


def _command_for(state: Competition, event: events.CompetitionEvent, side: list[str]) -> Any:
    fields = event.model_dump(exclude={"players"})
    match event:
        case events.EntrantEntered(group=group, line=line):
            beside = None if line is None else state.draw[line ^ 1]
            return commands.EnterLate(player=side, group=group, against=beside)
        case events.EntrantReturned() | events.EntrantReplaced():
            return commands.ReplaceEntrant.model_validate({"player": event.entrant, "with": side})
    if "entrant" in fields:
        fields["player"] = fields.pop("entrant")
    return _COMMANDS[type(event)](**fields)


_COMMANDS: dict[type[Event], Any] = {
    events.EntrantWithdrew: commands.WithdrawEntrant,
    events.EntrantMoved: commands.MoveEntrant,
    events.FixtureScheduled: commands.ScheduleFixture,
    events.WalkoverAwarded: commands.AwardWalkover,
    events.FixtureReopened: commands.ReopenFixture,
    events.PointsAdjusted: commands.AdjustPoints,
    events.RulesChanged: commands.ChangeRules,
    events.GroupsClosed: commands.CloseGroups,
}
