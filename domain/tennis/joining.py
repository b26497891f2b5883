"""A written score, checked against the format: to join a match, to correct it or to end it."""

from collections.abc import Sequence
from functools import lru_cache

from scorelog.domain.errors import Malformed, in_field
from scorelog.domain.tennis.formats import Format, Race
from scorelog.domain.tennis.notation import WrittenSet, read_score
from scorelog.domain.tennis.score import Score, SetScore
from scorelog.domain.tennis.scoreboard import POINT_NAMES
from scorelog.domain.tennis.sides import Pair, Side, leader, other, plus_one, replacing


def score_at(
    format: Format,
    sets: str,
    points: tuple[str, str],
    server: Side,
    within: tuple[str, ...] = ("start",),
) -> Score:
    """The score written as `6-4 3-2` and `("30", "15")`, with `server` to serve the next point."""
    return _score_at(format, sets, (points[0], points[1]), server, within)


@lru_cache(maxsize=256)
def _score_at(
    format: Format, sets: str, points: tuple[str, str], server: Side, within: tuple[str, ...]
) -> Score:
    with in_field(*within, "score"):
        written = read_score(sets)
        score = after_sets(format, written.sets)
        if score.winner or written.ending:
            raise Malformed(
                f"At {sets.strip()} the match is over. Give an earlier score, and then the result.",
                code="score_ends_match",
                score=str(score),
            )
    if points != ("0", "0"):
        with in_field(*within, "points"):
            score = score.at(_read_points(score, points))
    return with_server(score, server)


def after_sets(format: Format, sets: Sequence[WrittenSet], *, is_final: bool = False) -> Score:
    """In a score that `is_final`, a match tiebreak of 1-0 is one whose points are not known."""
    score, waiting, played = Score.at_love(format, opener=1), list(sets), 0
    while waiting:
        written = waiting.pop(0)
        if score.winner or len(score.sets) != played:
            why = "the match is over" if score.winner else "that set is not finished"
            raise Malformed(
                f'No set "{written.text}" can follow {score}: in {format.code} {why}.',
                code="set_cannot_follow",
                given=written.text,
                score=str(score),
                format=format.code,
            )
        if _has_the_next_set_in_brackets(score, written):
            one, two = written.tiebreak
            waiting.insert(0, WrittenSet(f"({one}-{two})", (one, two)))
            written = written._replace(tiebreak=())
        score, played = _with_set(score, written, is_final), played + 1
    return score


def with_server(score: Score, side: Side) -> Score:
    return score if score.server == side else score._replace(opener=other(score.opener))


def _has_the_next_set_in_brackets(score: Score, written: WrittenSet) -> bool:
    """As in `6-4 3-6 (10-8)`."""
    at, games = score.set_format.tiebreak_at, written.games
    had_none = not (at and games and min(games) == at[0])
    follows = score.format.set_after(len(score.sets) + 1).is_only_a_tiebreak
    return len(written.tiebreak) == 2 and had_none and follows and at != (0, 0)


@lru_cache(maxsize=4_096)
def _with_set(score: Score, written: WrittenSet, is_final: bool) -> Score:
    rules, (text, games, tiebreak, bracketed) = score.set_format, written
    if bracketed and not rules.is_only_a_tiebreak:
        which = f"set {len(score.sets) + 1} of {score.format.code}"
        detail = f'"{text}" is a match tiebreak, but {which} is played in games.'
        raise Malformed(detail, code="not_a_set_score", given=text)
    if games is None:
        race = score.race if rules.is_only_a_tiebreak else rules.games
        most = max(race.target, race.margin)
        example = ("[{}-{}]" if rules.is_only_a_tiebreak else "{}-{}").format(
            most, max(most - 2, 0)
        )
        raise Malformed(
            f'"{text}" is not the score of set {len(score.sets) + 1} in {score.format.code}. '
            f"Write it like {example}.",
            code="not_a_set_score",
            given=text,
            example=example,
        )
    if rules.is_only_a_tiebreak and not tiebreak:
        if is_final and sum(games) == 1:
            return score.after_game(leader(games), games)
        return _with_points(score, games, text)
    start, level = score, min(*games, rules.games.target - 1)
    score = Score.at_love(score.format, score.opener, score.sets, (level, level))
    for side in _closest_order((games[0] - level, games[1] - level)):
        if len(score.sets) > len(start.sets):
            raise _impossible(start, text, f"it was over at {_dashed(score.sets[-1].games)}")
        if (
            score.in_tiebreak
            and max(games) - min(games) == 1
            and sum(games) == sum(score.games) + 1
        ):
            return _after_tiebreak(score, side, written)
        if score.in_tiebreak:
            raise _impossible(start, text, f"a tiebreak ends it at {score.games[0]} all")
        score = score.after_game(side, (0, 0))
    if len(tiebreak) == 2 and score.in_tiebreak and len(score.sets) == len(start.sets):
        return _with_points(score, (tiebreak[0], tiebreak[1]), text, may_end=False)
    if tiebreak:
        raise _impossible(start, text, f"at {_dashed(games)} no tiebreak has been won")
    return score


def _after_tiebreak(score: Score, winner: Side, written: WrittenSet) -> Score:
    """Its points stay unknown unless they are given."""
    if not written.tiebreak and not score.set_format.is_only_a_tiebreak:
        after = score.after_game(winner, (0, 0))
        return after._replace(sets=(*after.sets[:-1], SetScore(after.sets[-1].games)))
    race, lost = score.race, min(written.tiebreak)
    won = max(race.target, lost + race.margin)
    if len(written.tiebreak) == 2 and max(written.tiebreak) != won:
        raise _impossible(score, written.text, _rule_of(race))
    return _with_points(score, replacing((lost, lost), winner, won), written.text)


def _with_points(score: Score, points: Pair, text: str, may_end: bool = True) -> Score:
    ends = score.race.is_won(points)
    if not _is_reachable(score.race, points) or (ends and not may_end):
        raise _impossible(score, text, _rule_of(score.race))
    return score.after_game(leader(points), points) if ends else score.at(points)


def _rule_of(race: Race) -> str:
    return f"its tiebreak ends at {race.target} points" + ", with a lead of two" * (
        race.margin == 2
    )


def _dashed(pair: Pair) -> str:
    return "{}-{}".format(*pair)


def _impossible(score: Score, text: str, why: str) -> Malformed:
    return Malformed(
        f'A set of {score.format.code} cannot stand at "{text}": {why}.',
        code="impossible_set_score",
        given=text,
        format=score.format.code,
    )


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
    one, two = ("AD" if name.upper() == "A" else name.upper() for name in shown)
    if one in names and two in names:
        points = names.index(one), names.index(two)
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
