"""Ending a match with its final score, where no points or only some were scored."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from scorelog.domain.errors import Malformed, Refused, in_field
from scorelog.domain.tennis.commands import RecordResult
from scorelog.domain.tennis.events import ResultRecorded
from scorelog.domain.tennis.formats import NAMED_FORMATS, Format, parse_format
from scorelog.domain.tennis.joining import after_sets, score_at
from scorelog.domain.tennis.notation import WrittenSet, read_score
from scorelog.domain.tennis.score import Score, SetScore
from scorelog.domain.tennis.scoreboard import shown_points
from scorelog.domain.tennis.sides import Side, other


# A result is read at every fold, and few scores are common.
@lru_cache(maxsize=4_096)
def result_of(board: Score, result: RecordResult) -> ResultRecorded:
    """`board` is where scoring stopped."""
    with in_field("score"):
        sets, ending = read_score(result.score)
        ending = ending or ("retired" if result.retired else None)
        try:
            score = after_sets(board.format, sets, is_final=not ending) if sets else board
            if bool(score.winner) == bool(ending):
                raise _over_already(score) if ending else _undecided(score, bool(sets))
        except Malformed as refusal:
            raise _with_fitting_format(refusal, () if ending else sets) from None
        if ending == "walkover" and score.has_begun:
            detail = "Play has begun, so this is a retirement and not a walkover."
            raise Refused(detail, code="play_has_begun")
        score = _going_on_from(board, score) if board.has_begun else score
    if ending == "abandoned" and result.retired:
        raise Malformed("Nobody retires from a match that is abandoned.", code="wrong_winner")
    winner = None if ending == "abandoned" else _winner(score, result)
    return ResultRecorded(score=_written(score), ending=ending, winner=winner)


@lru_cache(maxsize=4_096)
def final_score(board: Score, result: ResultRecorded) -> Score:
    """A match that was cut short where the board stands keeps that game's points."""
    if result.ending and result.score == _written(board):
        return board
    return after_sets(board.format, read_score(result.score).sets, is_final=not result.ending)


def in_format(board: Score, format: Format) -> Score:
    """Return the same score under another format, in which the match must be just as far."""
    if format == board.format:
        return board
    if board.winner:
        score = after_sets(format, read_score(str(board)).sets, is_final=True)
        if not score.winner:
            raise _undecided(score, was_given=True)
        return score
    score = score_at(format, str(board.at((0, 0))), shown_points(board), board.server, within=())
    return score._replace(served_first=board.served_first if score.in_tiebreak else None)


def _with_fitting_format(refusal: Malformed, sets: Sequence[WrittenSet]) -> Malformed:
    for name in NAMED_FORMATS if sets else ():
        with suppress(Malformed):
            if after_sets(parse_format(name), sets, is_final=True).winner:
                hint = f"It would be the result of a match in the format {name}."
                return refusal.reworded(f"{refusal} {hint}", fits=name)
    return refusal


def _written(score: Score) -> str:
    return str(score if score.set_format.is_only_a_tiebreak else score.at((0, 0)))


def _winner(score: Score, result: RecordResult) -> Side:
    winner = score.winner or (other(result.retired) if result.retired else result.winner)
    if winner is None:
        with in_field("retired"):
            raise Malformed(
                "The score does not show who gave up. Give that side as retired (--retired).",
                code="who_retired",
            )
    if result.winner not in (None, winner):
        with in_field("winner"):
            raise Malformed(
                f"Side {result.winner} is given as the winner, but lost by {score}. "
                "A score is written from side 1's view.",
                code="wrong_winner",
                expected=winner,
                given=result.winner,
            )
    return winner


def _going_on_from(board: Score, score: Score) -> Score:
    """Return the score with what the board knows of its tiebreaks, if it can follow from there."""
    done = len(board.sets)
    sets = [*score.sets, SetScore(score.games, score.points if any(score.points) else None)]
    fits = len(sets) > done and all(
        new.games == old.games and (new.tiebreak or old.tiebreak) == (old.tiebreak or new.tiebreak)
        for old, new in zip(board.sets, sets, strict=False)
    )
    if fits:
        games, points = sets[done]
        known = points if board.in_tiebreak and points and sum(points) > 1 else board.points
        pairs = zip((*board.games, *board.points), (*games, *known), strict=True)
        fits = all(now <= later for now, later in pairs)
    if not fits:
        raise Refused(
            f"The match stands at {board}, and cannot have gone on to {score}. If the board is "
            "wrong, correct it first.",
            code="result_contradicts_play",
            score=str(board),
            given=str(score),
        )
    kept = (old if old.tiebreak else new for old, new in zip(board.sets, sets, strict=False))
    return score._replace(sets=(*kept, *score.sets[done:]))


def _undecided(score: Score, was_given: bool) -> Malformed:
    if not was_given:
        return Malformed("The result has no score.", code="match_undecided", score=str(score))
    return Malformed(
        f"At {score} nobody has won a match of {score.format.code}, and it does not end in ret.",
        code="match_undecided",
        score=str(score),
    )


def _over_already(score: Score) -> Malformed:
    detail = f"At {score} the match was won, so it cannot have been cut short."
    return Malformed(detail, code="score_ends_match", score=str(score))
