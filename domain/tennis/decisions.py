"""Which commands a match accepts, and the events that they make."""

from functools import cache
from typing import assert_never

from scorelog.domain.agreement import only_the_host
from scorelog.domain.errors import Malformed, Refused, in_field
from scorelog.domain.game import Context
from scorelog.domain.players import Player, name_key, repeats_a_registered_player
from scorelog.domain.tennis import commands, events
from scorelog.domain.tennis.events import TennisEvent
from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.joining import score_at
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.results import in_format, result_of
from scorelog.domain.tennis.scoreboard import shown_points
from scorelog.domain.tennis.sides import Side, other
from scorelog.domain.tennis.simulation import point_chance

_SINGLES = "This is a singles match: a side has one player."

# There are few kinds of point, and an import decides thousands.
_point_won = cache(events.PointWon)


def open_match(opening: commands.OpenMatch, context: Context) -> events.MatchOpened:
    one, two = (tuple(map(context.player, team)) for team in opening.players)
    if repeats_a_registered_player((*one, *two)):
        raise Malformed(
            "A registered player can take only one place in a match.", code="player_repeated"
        )
    if len(one) == 1 and 2 in (*(opening.serving_first or ()), *(opening.deuce_court or ())):
        raise Malformed(_SINGLES, code="not_doubles")
    return events.MatchOpened(
        kind=opening.kind,
        sides=(one, two),
        format=opening.format,
        first_server=opening.first_server,
        serve_chances=opening.serve_chances or _chances_from_skills(one, two),
        start_score=opening.start.score if opening.start else None,
        start_points=opening.start.points if opening.start else None,
        title=opening.title,
        date=opening.date,
        competition=opening.competition,
        group=opening.group,
        round=opening.round,
        simulated=opening.simulated or None,
        serving_first=opening.serving_first,
        deuce_court=opening.deuce_court,
    )


def _chances_from_skills(one: tuple[Player, ...], two: tuple[Player, ...]) -> tuple[float, float]:
    """The mean over every pairing of opponents, or even where a skill is unknown."""
    chances = [point_chance(a.skill, b.skill) for a in one for b in two if a.skill and b.skill]
    chance = sum(chances) / len(chances) if len(chances) == len(one) * len(two) else 0.5
    return round(chance, 6), round(1 - chance, 6)


def decide(match: Match, command: commands.TennisCommand, context: Context) -> list[TennisEvent]:
    if match.finished and not isinstance(command, commands.RecordResult | commands.Amend):
        raise Refused(
            f"The match is over ({match.status}, {match.score}). Undo reopens it.",
            code="match_over",
            status=match.status,
            score=str(match.score),
        )
    if isinstance(command, commands.ScorePoint):
        return [_score_point(match, command)]
    match command:
        case commands.CallFault():
            return [_call_fault(match)]
        case commands.SetServer():
            return [_set_server(match, command)]
        case commands.SetReceivers():
            _require_doubles(match)
            return [events.ReceiversSet(side=command.side, deuce_court=command.deuce_court)]
        case commands.Penalize():
            if command.penalty != "warning":
                _require_play(match)
            return [events.PenaltyGiven(side=command.side, penalty=command.penalty)]
        case commands.Retire():
            return [events.MatchForfeited(side=command.side, how="retired")]
        case commands.GiveWalkover():
            return [_give_walkover(match, command.side)]
        case commands.Default():
            return [events.MatchForfeited(side=command.side, how="defaulted")]
        case commands.Abandon():
            return [events.MatchAbandoned()]
        case commands.CorrectScore():
            return [_correct(match, command)]
        case commands.RecordResult():
            return _record_result(match, command, context)
        case commands.Amend():
            return _amend(match, command)
        case commands.Suspend():
            _require_play(match)
            return [events.PlaySuspended()]
        case commands.Resume():
            if match.status != "suspended":
                raise Refused("Play is not suspended.", code="not_suspended")
            return [events.PlayResumed()]
    assert_never(command)


def _score_point(match: Match, point: commands.ScorePoint) -> events.PointWon:
    _require_play(match)
    winner, how, serve = point.winner, point.how, point.serve
    if how == "ace" and winner != match.score.server:
        raise Refused(
            f"{match.name(winner)} is not serving, so cannot serve an ace.",
            code="ace_by_receiver",
            player=match.name(winner),
        )
    if how == "double_fault" and winner == match.score.server:
        raise Refused(
            f"{match.name(winner)} is serving, so cannot win by a double fault.",
            code="double_fault_by_receiver",
            player=match.name(winner),
        )
    if serve == 1 and (match.second_serve or how == "double_fault"):
        raise Refused(
            "The first serve was a fault, so this point was on the second.",
            code="first_serve_was_fault",
        )
    return _point_won(winner=winner, how=how, serve=serve)


def _call_fault(match: Match) -> TennisEvent:
    _require_play(match)
    if match.second_serve:
        return events.PointWon(winner=other(match.score.server), how="double_fault")
    return events.FirstServeMissed()


def _set_server(match: Match, command: commands.SetServer) -> events.ServerSet:
    """Another side as server means that the games so far were on record the wrong way round.

    Inside a tiebreak, though, whoever served its first point still did (Rule 5b).
    """
    if command.player == 2:
        _require_doubles(match)
    event = events.ServerSet(side=command.side, player=command.player)
    if command.side == match.score.server:
        return event
    opener = match.tiebreak_opener
    is_uneven = match.score.service_turn % 2 if opener else match.odd_games
    swapped = True if match.is_doubles and is_uneven else None
    return event.model_copy(update={"served_first": opener, "pairs_swapped": swapped})


def _give_walkover(match: Match, side: Side) -> events.MatchForfeited:
    if match.score.has_begun or match.second_serve:
        raise Refused(
            "Play has begun, so this is a retirement and not a walkover.", code="play_has_begun"
        )
    return events.MatchForfeited(side=side, how="walkover")


def _correct(match: Match, command: commands.CorrectScore) -> events.ScoreCorrected:
    """With no `score` the sets and games stay."""
    board = match.score
    if command.score is None and "points" not in command.model_fields_set:
        raise Malformed("Give the right score, the right points or both.", code="nothing_to_change")
    sets = str(board.at((0, 0))) if command.score is None else command.score
    score = score_at(board.format, sets, command.points, board.server, within=())
    written = score_at(board.format, sets, ("0", "0"), board.server, within=()).points
    if written not in ((0, 0), score.points):
        there, given = ("{}-{}".format(*points) for points in (written, score.points))
        raise Malformed(
            f"The score has {there} in its tiebreak, but the points are {given}. Give them once.",
            code="points_given_twice",
            score=there,
            given=given,
        )
    if command.player == 2:
        _require_doubles(match)
    return events.ScoreCorrected(
        score=str(score.at((0, 0))),
        points=shown_points(score),
        server=command.server or (command.player and board.server),
        player=command.player,
    )


def _record_result(
    match: Match, command: commands.RecordResult, context: Context
) -> list[TennisEvent]:
    _require_two_sides(match)
    format = None if command.format == match.opened.format else command.format
    if format and not context.author.is_host:
        raise only_the_host("format")
    result = result_of(match.board_for_result(format), command)
    if format:
        return [result.model_copy(update={"format": format})]
    stands = (str(match.score), match.status, match.winner)
    is_old = (result.score, result.ending or "completed", result.winner) == stands
    return [] if is_old else [result]


def _amend(match: Match, command: commands.Amend) -> list[TennisEvent]:
    details = match.opened.model_dump(include=set(events.MatchAmended.model_fields))
    if not (given := command.model_dump(include=command.model_fields_set - {"type"})):
        raise Malformed(f"Give at least one of {', '.join(details)}.", code="nothing_to_change")
    amended = details | given | {"format": command.format or match.opened.format}
    try:
        in_format(match.score, parse_format(amended["format"]))
    except Malformed as misfit:
        detail = f"The score does not fit that format. {misfit}"
        with in_field("format"):
            raise Refused(detail, code="format_does_not_fit", score=str(match.score)) from None
    return [] if amended == details else [events.MatchAmended(**amended)]


def _require_two_sides(match: Match) -> None:
    one, two = ({p.id or name_key(p.name): p.name for p in team} for team in match.opened.sides)
    if both := [one[key] for key in one if key in two]:
        detail = f'"{both[0]}" is on both sides. Two players of one name need their ids.'
        raise Malformed(detail, code="player_repeated", name=both[0])


def _require_play(match: Match) -> None:
    if match.status == "suspended":
        raise Refused("Play is suspended. Resume it first.", code="play_suspended")


def _require_doubles(match: Match) -> None:
    if not match.is_doubles:
        raise Refused(_SINGLES, code="not_doubles")
