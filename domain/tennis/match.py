"""The state of a match, and how each event changes it."""

from typing import Literal, NamedTuple, assert_never

from scorelog.domain.tennis import tally
from scorelog.domain.tennis.events import (
    FirstServeMissed,
    Forfeit,
    MatchAbandoned,
    MatchForfeited,
    MatchOpened,
    Partner,
    PenaltyGiven,
    PlayResumed,
    PlaySuspended,
    PointWon,
    ReceiversSet,
    ServerSet,
    TennisEvent,
)
from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.joining import score_at, with_server
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.sides import Pair, Side, other, plus_one, replacing
from scorelog.domain.tennis.tally import Play, Run, SetTally

Status = Literal["in_progress", "suspended", "resumed", "completed", "abandoned"] | Forfeit


class Match(NamedTuple):
    opened: MatchOpened
    score: Score
    tallies: tuple[SetTally, ...]
    """One for each set that has begun."""
    run: Run = Run()
    status: Status = "in_progress"
    winner: Side | None = None
    second_serve: bool = False
    next_to_serve: tuple[Partner, Partner] = (1, 1)
    """For each side, the partner whose turn it is when that side next opens a game."""
    deuce_court: tuple[Partner, Partner] = (1, 1)
    penalties: tuple[Pair, Pair, Pair] = ((0, 0), (0, 0), (0, 0))
    """Warnings, points and games, each by the side at fault."""
    last_winner: Side | None = None
    """Who won the latest point or game."""

    @property
    def finished(self) -> bool:
        return self.winner is not None or self.status == "abandoned"

    @property
    def is_doubles(self) -> bool:
        return len(self.opened.sides[0]) == 2

    @property
    def serving_partner(self) -> Partner:
        due = self.next_to_serve[self.score.server - 1]
        return other(due) if self.score.service_turn // 2 % 2 else due

    def name(self, side: Side) -> str:
        return " / ".join(player.name for player in self.opened.sides[side - 1])


def initial(opened: MatchOpened) -> Match:
    score = score_at(
        parse_format(opened.format),
        opened.start_score or "",
        opened.start_points or ("0", "0"),
        opened.first_server,
    )
    return Match(opened, score, tallies=(SetTally(),) * (len(score.sets) + 1))


def evolve(match: Match, event: TennisEvent) -> Match:
    match event:
        case PointWon():
            second_serve = match.second_serve or event.serve == 2 or event.how == "double_fault"
            return _after_point(match, event.winner, event.how, second_serve)
        case FirstServeMissed():
            return match._replace(second_serve=True, status="in_progress")
        case ServerSet():
            return _with_server(match, event)
        case ReceiversSet():
            courts = replacing(match.deuce_court, event.side, event.deuce_court)
            return match._replace(deuce_court=courts)
        case PenaltyGiven():
            return _after_penalty(match, event)
        case MatchForfeited():
            return match._replace(status=event.how, winner=other(event.side))
        case MatchAbandoned():
            return match._replace(status="abandoned")
        case PlaySuspended():
            return match._replace(status="suspended")
        case PlayResumed():
            return match._replace(status="resumed")
    assert_never(event)


def _after_point(match: Match, winner: Side, how: tally.Ending, second_serve: bool) -> Match:
    before = match.score
    after = before.after_point(winner)
    if before.in_tiebreak:
        play = tally.play(before.server, winner, how, second_serve, False, False)
    else:
        server = before.opener
        break_point = before.race.is_won(plus_one(before.points, other(server)))
        play = tally.play(server, winner, how, second_serve, break_point, after.points == (0, 0))
    return _advance(match, after, play, match.run.after_point(winner))


def _advance(match: Match, score: Score, play: Play, run: Run) -> Match:
    tallies = (*match.tallies[:-1], match.tallies[-1].after(play))
    next_to_serve = match.next_to_serve
    if score.points == (0, 0):
        served = match.score.opener
        next_to_serve = replacing(next_to_serve, served, other(next_to_serve[served - 1]))
        if score.games == (0, 0) and score.winner is None:
            tallies += (SetTally(),)
    return Match(
        opened=match.opened,
        score=score,
        tallies=tallies,
        run=run,
        status="completed" if score.winner else "in_progress",
        winner=score.winner,
        second_serve=False,
        next_to_serve=next_to_serve,
        deuce_court=match.deuce_court,
        penalties=match.penalties,
        last_winner=play.winner,
    )


def _with_server(match: Match, event: ServerSet) -> Match:
    """As the rules have it, a fault by an opponent who served out of turn does not stand."""
    if event.side != match.score.server:
        match = match._replace(score=with_server(match.score, event.side), second_serve=False)
    if event.player not in (None, match.serving_partner):
        due = other(match.next_to_serve[event.side - 1])
        match = match._replace(next_to_serve=replacing(match.next_to_serve, event.side, due))
    return match


def _after_penalty(match: Match, event: PenaltyGiven) -> Match:
    warnings, points, games = match.penalties
    winner = other(event.side)
    match event.penalty:
        case "warning":
            return match._replace(penalties=(plus_one(warnings, event.side), points, games))
        case "point":
            match = match._replace(penalties=(warnings, plus_one(points, event.side), games))
            return _after_point(match, winner, "penalty", second_serve=False)
        case "game":
            match = match._replace(penalties=(warnings, points, plus_one(games, event.side)))
            score = match.score
            play = Play(score.server, winner, "game_penalty", False, False, not score.in_tiebreak)
            while any((after := score.after_point(winner)).points):
                score = after
            return _advance(match, after, play, match.run)
