"""The state of a match, and how each event changes it."""

from functools import lru_cache
from typing import Literal, NamedTuple, assert_never

from scorelog.domain.tennis.events import (
    FirstServeMissed,
    Forfeit,
    MatchAbandoned,
    MatchAmended,
    MatchForfeited,
    MatchOpened,
    Partner,
    PenaltyGiven,
    PlayResumed,
    PlaySuspended,
    PointWon,
    ReceiversSet,
    ResultRecorded,
    ScoreCorrected,
    ServerSet,
    TennisEvent,
)
from scorelog.domain.tennis.formats import Race, parse_format
from scorelog.domain.tennis.joining import score_at, with_server
from scorelog.domain.tennis.results import final_score, in_format
from scorelog.domain.tennis.score import Score, server_at
from scorelog.domain.tennis.sides import SIDES, Pair, Side, other, plus_one, replacing
from scorelog.domain.tennis.tally import Ending, Play, Run, Tally, run_after, tally_of
from scorelog.domain.tuples import made

Status = Literal["in_progress", "suspended", "resumed", "completed", "abandoned"] | Forfeit


class Match(NamedTuple):
    """The fields that every point changes come first."""

    score: Score
    tally: Tally
    set_run: Run
    run: Run
    last_winner: Side | None
    second_serve: bool
    status: Status

    opened: MatchOpened
    earlier_sets: tuple[tuple[Tally, Pair], ...]
    """The tally and the longest runs of each finished set."""
    winner: Side | None = None
    next_to_serve: tuple[Partner, Partner] = (1, 1)
    """For each side, the partner whose turn it is when that side next opens a game."""
    deuce_court: tuple[Partner, Partner] = (1, 1)
    penalties: tuple[Pair, Pair, Pair] = ((0, 0), (0, 0), (0, 0))
    """Warnings, points and games, each by the side at fault."""
    odd_games: bool = False
    """In doubles, whether one pair has served a game more than the other since scoring began."""
    amended: bool = False

    @property
    def finished(self) -> bool:
        return self.winner is not None or self.status == "abandoned"

    @property
    def is_doubles(self) -> bool:
        return len(self.opened.sides[0]) == 2

    @property
    def serving_partner(self) -> Partner:
        return _at_turn(self.next_to_serve[self.score.server - 1], self.score.service_turn)

    @property
    def tiebreak_opener(self) -> Side | None:
        """Who served first in the running tiebreak, if a point of it was scored here."""
        score = self.score
        is_known = score.in_tiebreak and any(score.points) and self.last_winner
        return score.opened_by if is_known else score.served_first

    def board_for_result(self, format: str | None) -> Score:
        """Return what a result must go on from. A new result or format owes nothing to the old."""
        if self.finished or format:
            return Score.at_love(parse_format(format or self.opened.format), opener=1)
        return self.score

    def name(self, side: Side) -> str:
        return " / ".join(player.name for player in self.opened.sides[side - 1])


def initial(opened: MatchOpened) -> Match:
    score = score_at(
        parse_format(opened.format),
        opened.start_score or "",
        opened.start_points or ("0", "0"),
        opened.first_server,
    )
    unseen_sets = ((0, (0, 0)),) * len(score.sets)
    match = Match(score, 0, Run(), Run(), None, False, "in_progress", opened, unseen_sets)
    if opened.serving_first:
        one, two = (
            _at_turn(partner, score.service_turn + (side != score.server))
            for side, partner in zip(SIDES, opened.serving_first, strict=True)
        )
        match = match._replace(next_to_serve=(one, two))
    return match._replace(deuce_court=opened.deuce_court or match.deuce_court)


def _at_turn(partner: Partner, service_turn: int) -> Partner:
    """In a tiebreak, a pair's turns go to its partners by turns."""
    return other(partner) if service_turn // 2 % 2 else partner


def evolve(match: Match, event: TennisEvent) -> Match:
    if isinstance(event, PointWon):
        how = event.how
        second_serve = match.second_serve or event.serve == 2 or how == "double_fault"
        return _after_point(match, event.winner, how, second_serve)
    match event:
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
        case ScoreCorrected():
            return _corrected(match, event)
        case ResultRecorded():
            match = _jumped(match, final_score(match.board_for_result(event.format), event))
            if event.format:
                match = match._replace(
                    opened=match.opened.model_copy(update={"format": event.format})
                )
            return match._replace(status=event.ending or "completed", winner=event.winner)
        case MatchAmended():
            score = in_format(match.score, parse_format(event.format))
            opened = match.opened.model_copy(update=dict(event))
            return match._replace(score=score, opened=opened, amended=True)
        case PlaySuspended():
            return match._replace(status="suspended")
        case PlayResumed():
            return match._replace(status="resumed")
    assert_never(event)


def _after_point(match: Match, winner: Side, how: Ending, second_serve: bool) -> Match:
    score, tally, set_run, run = match[:4]
    points, ends_game, counted = _point(
        score.race, score.in_tiebreak, score.opener, score.points, winner, how, second_serve
    )
    after = score.after_game(winner, points) if ends_game else score.at(points)
    set_run, run = run_after(set_run, winner), run_after(run, winner)
    changed = after, tally + counted, set_run, run, winner, False, "in_progress"
    match = made(Match, changed + match[7:])
    return _after_game(match, served=score.opened_by) if ends_game else match


@lru_cache(maxsize=16_384)
def _point(
    race: Race,
    tiebreak: bool,
    opener: Side,
    points: Pair,
    winner: Side,
    how: Ending,
    second_serve: bool,
) -> tuple[Pair, bool, Tally]:
    """The points after it, whether it ends the game, and what it adds to the tally."""
    after = plus_one(points, winner)
    ends_game = race.is_won(after)
    if tiebreak:
        play = Play(server_at(opener, tiebreak, points), winner, how, second_serve)
    else:
        break_point = race.is_won(plus_one(points, other(opener)))
        play = Play(opener, winner, how, second_serve, break_point, ends_game)
    return after, ends_game, tally_of(play)


def _after_game(match: Match, served: Side) -> Match:
    """The rest of what changes once the score has moved on to the next game."""
    if match.is_doubles:
        due = other(match.next_to_serve[served - 1])
        order = replacing(match.next_to_serve, served, due)
        match = match._replace(next_to_serve=order, odd_games=not match.odd_games)
    if match.score.games != (0, 0):
        return match
    return match._replace(
        earlier_sets=(*match.earlier_sets, (match.tally, match.set_run.longest)),
        tally=0,
        set_run=Run(),
        status="completed" if match.score.winner else "in_progress",
        winner=match.score.winner,
    )


def _corrected(match: Match, event: ScoreCorrected) -> Match:
    board = match.score
    score = score_at(board.format, event.score, event.points, event.server or board.server)
    is_same_game = (len(score.sets), score.games) == (len(board.sets), board.games)
    if is_same_game and any(score.points) and (not event.server or score.opener == board.opener):
        score = score._replace(served_first=match.tiebreak_opener)
    return _jumped(_rotated(match, score, event.player) if event.server else match, score)


def _rotated(match: Match, score: Score, partner: Partner | None) -> Match:
    """Move along the order in which the four serve, until it is this partner's turn at `score`."""
    opener, due = match.score.opener, match.next_to_serve
    while match.is_doubles and (
        opener != score.opener
        or partner not in (None, _at_turn(due[score.server - 1], score.service_turn))
    ):
        opener, due = other(opener), replacing(due, opener, other(due[opener - 1]))
        match = match._replace(next_to_serve=due, odd_games=not match.odd_games)
    return match


def _jumped(match: Match, score: Score) -> Match:
    """Move to a score with no play. Each point stays in the statistics, in its set or the last."""
    played = [*match.earlier_sets, (match.tally, match.set_run.longest)]
    current = len(score.sets) - bool(score.winner)
    later = played[current:] or [(0, (0, 0))]
    tally = sum(tally for tally, _ in later)
    longest = max(runs[0] for _, runs in later), max(runs[1] for _, runs in later)
    earlier = [*played, *[(0, (0, 0))] * current][:current]
    if score.winner:
        earlier, tally, longest = [*earlier, (tally, longest)], 0, (0, 0)
    run = match.set_run if current == len(match.earlier_sets) else Run()
    return match._replace(
        score=score,
        tally=tally,
        set_run=run._replace(longest=longest),
        earlier_sets=tuple(earlier),
        last_winner=None,
        second_serve=False,
    )


def _with_server(match: Match, event: ServerSet) -> Match:
    """As the rules have it, a fault by an opponent who served out of turn does not stand."""
    if event.side != match.score.server:
        score = with_server(match.score, event.side)._replace(served_first=event.served_first)
        match = match._replace(score=score, second_serve=False)
    if event.pairs_swapped:
        one, two = match.next_to_serve
        match = match._replace(next_to_serve=(other(one), other(two)))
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
            return _after_game_penalty(match, winner)


def _after_game_penalty(match: Match, winner: Side) -> Match:
    before = match.score
    play = Play(before.server, winner, "game_penalty", ends_service_game=not before.in_tiebreak)
    score = before.after_point(winner)
    while any(score.points):
        score = score.after_point(winner)
    match = match._replace(
        score=score,
        tally=match.tally + tally_of(play),
        last_winner=winner,
        second_serve=False,
        status="in_progress",
    )
    return _after_game(match, served=before.opened_by)
