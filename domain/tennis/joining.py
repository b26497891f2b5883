"""Joining a match under way: a score as people write it, checked against the format."""

import re

from scorelog.domain.errors import Malformed, in_field
from scorelog.domain.tennis.formats import Format, Race
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.scoreboard import POINT_NAMES
from scorelog.domain.tennis.sides import Pair, Side, leader, other, plus_one, replacing

_SET = re.compile(r"(\d{1,3})-(\d{1,3})(?:\((\d{1,3})\))?|\[(\d{1,3})-(\d{1,3})\]", re.ASCII)


def score_at(format: Format, sets: str, points: tuple[str, str], server: Side) -> Score:
    """The score written as `6-4 3-2` and `("30", "15")`, with `server` to serve the next point."""
    score = Score.at_love(format, opener=server)
    with in_field("start", "score"):
        score = _with_sets(score, sets)
    if points != ("0", "0"):
        with in_field("start", "points"):
            score = score.at(_read_points(score, points))
    return with_server(score, server)


def _with_sets(score: Score, sets: str) -> Score:
    format = score.format
    for number, text in enumerate(sets.split()):
        if score.winner or len(score.sets) != number:
            raise Malformed(
                f'In {format.code} no set "{text}" can follow {score}.',
                code="set_cannot_follow",
                given=text,
                score=str(score),
                format=format.code,
            )
        score = _with_set(score, text)
    if score.winner:
        raise Malformed(
            f"At {score} the match is over; join it at an earlier score.",
            code="score_ends_match",
            score=str(score),
        )
    return score


def with_server(score: Score, side: Side) -> Score:
    return score if score.server == side else score._replace(opener=other(score.opener))


def _with_set(score: Score, text: str) -> Score:
    found = _SET.fullmatch(text)
    if not found or (found[4] is not None) != score.set_format.is_only_a_tiebreak:
        example = "[10-4]" if score.set_format.is_only_a_tiebreak else "6-4 or 7-6(5)"
        raise Malformed(
            f'"{text}" is not the score of this set. Write it like {example}.',
            code="not_a_set_score",
            given=text,
            example=example,
        )
    impossible = Malformed(
        f'A set of {score.format.code} cannot stand at "{text}".',
        code="impossible_set_score",
        given=text,
        format=score.format.code,
    )
    if found[4] is not None:
        points = int(found[4]), int(found[5])
        if not _is_reachable(score.race, points):
            raise impossible
        if score.race.is_won(points):
            return score.after_game(leader(points), points)
        return score.at(points)

    games = int(found[1]), int(found[2])
    played = len(score.sets)
    for side in _closest_order(games):
        if len(score.sets) > played:
            raise impossible
        if score.in_tiebreak and found[3] is None:
            raise Malformed(
                f'Give the tiebreak loser\'s points of "{text}", like {text}(5).',
                code="tiebreak_points_missing",
                given=text,
            )
        race, lost = score.race, int(found[3] or 0)
        points = replacing((lost, lost), side, max(race.target, lost + race.margin))
        if score.in_tiebreak and not _is_reachable(race, points):
            raise impossible
        score = score.after_game(side, points)
    if found[3] is not None and not (len(score.sets) > played and score.sets[-1].tiebreak):
        raise impossible
    return score


def _closest_order(goal: Pair) -> list[Side]:
    """The way to `goal` that stays level longest: if this ends the race early, every way does."""
    return [1, 2] * min(goal) + [leader(goal)] * abs(goal[0] - goal[1])


def _is_reachable(race: Race, goal: Pair) -> bool:
    score = (0, 0)
    for side in _closest_order(goal):
        if race.is_won(score):
            return False
        score = plus_one(score, side)
    return True


def _read_points(score: Score, shown: tuple[str, str]) -> Pair:
    names = [str(n) for n in range(1000)] if score.in_tiebreak else [*POINT_NAMES, "AD"]
    if all(name.upper() in names for name in shown):
        points = names.index(shown[0].upper()), names.index(shown[1].upper())
        if _is_reachable(score.race, points) and not score.race.is_won(points):
            return points
    what = "tiebreak" if score.in_tiebreak else "game"
    raise Malformed(
        f"The {what} at {score} cannot stand at {shown[0]}-{shown[1]}.",
        code="impossible_points",
        points=list(shown),
        score=str(score),
        tiebreak=score.in_tiebreak,
    )
