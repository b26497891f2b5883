"""From an event back to the command that makes it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from scorelog.domain.game import Context
from scorelog.domain.messages import Event
from scorelog.domain.players import as_named, printable
from scorelog.domain.tennis import commands, events
from scorelog.domain.tennis.decisions import decide, open_match
from scorelog.domain.tennis.match import Match

_COMMANDS: dict[type[Event], Any] = {
    events.PointWon: commands.ScorePoint,
    events.FirstServeMissed: commands.CallFault,
    events.ReceiversSet: commands.SetReceivers,
    events.PenaltyGiven: commands.Penalize,
    events.MatchAbandoned: commands.Abandon,
    events.ScoreCorrected: commands.CorrectScore,
    events.MatchAmended: commands.Amend,
    events.PlaySuspended: commands.Suspend,
    events.PlayResumed: commands.Resume,
}
_FORFEITS: dict[events.Forfeit, Any] = {
    "retired": commands.Retire,
    "walkover": commands.GiveWalkover,
    "defaulted": commands.Default,
}
_LABELS = ("title", "competition", "group", "round")
_NOBODY = Context.recalling()


def redo(match: Match, made: Sequence[events.MatchOpened | events.TennisEvent]) -> Sequence[Event]:
    if isinstance(event := made[0], events.MatchOpened):
        players = (*event.sides[0], *event.sides[1])
        again = open_match(_opening_for(event), Context.recalling(players))
        labels = {name: (text := getattr(event, name)) and printable(text) for name in _LABELS}
        return [again.model_copy(update=labels)]
    decided = decide(match, command_for(event), _NOBODY)
    is_format_1 = isinstance(event, events.ServerSet) and not (
        event.served_first or event.pairs_swapped
    )
    return [event] if is_format_1 else decided


@lru_cache(maxsize=1_024)
def command_for(event: Event) -> commands.TennisCommand:
    if isinstance(event, events.MatchForfeited):
        command: commands.TennisCommand = _FORFEITS[event.how](side=event.side)
    elif isinstance(event, events.ServerSet):
        command = commands.SetServer(side=event.side, player=event.player)
    elif isinstance(event, events.ResultRecorded):
        score = f"{event.score} {event.ending or ''}".strip()
        command = commands.RecordResult(score=score, winner=event.winner, format=event.format)
    else:
        command = _COMMANDS[type(event)](**event.model_dump())
    return command


def _opening_for(opened: events.MatchOpened) -> commands.OpenMatch:
    joined = {"score": opened.start_score, "points": opened.start_points}
    return commands.OpenMatch(
        players=[list(map(as_named, team)) for team in opened.sides],
        start=joined if opened.start_points else None,
        **opened.model_dump(exclude={"sides", "start_score", "start_points", *_LABELS}),
    )
