"""A row of a sheet as a command, and a replay that checks what the row says of the match."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from scorelog.domain import tennis
from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.game import Context
from scorelog.domain.history import History
from scorelog.domain.messages import Command
from scorelog.domain.players import Player
from scorelog.domain.tennis.commands import OpenMatch, ScorePoint, SetServer
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.scoreboard import shown_games, shown_points
from scorelog.domain.tennis.sides import Side
from scorelog.plugins.tennis.cells import how_flagged, serve_flagged
from scorelog.plugins.tennis.fitting import Misfit
from scorelog.services.importers.tables import Row

_NO_OUTSIDE_WORLD = Context(Random(0), lambda name: Player(name=name), str)
_SPELLINGS = {"A": "AD", "ADV": "AD", "LOVE": "0", "00": "0", "G": "GAME"}


class Step(NamedTuple):
    """A command, with what its row says of the server and of the score before or after it."""

    line: int
    command: Command
    server: Side | None = None
    games: tuple[str, str] = ("", "")
    points: tuple[str, str] = ("", "")
    in_id: Command | None = None
    """The command as the match's id has it, if that is with less detail."""


def steps_of(rows: Sequence[Row], read: Callable[[Row], Sequence[Step]]) -> list[Step]:
    steps: list[Step] = []
    for row in rows:
        try:
            steps += read(row)
        except Malformed as error:
            raise Misfit(0, str(error), row.line, code=error.code, **error.params) from None
    return steps


def with_flags(step: Step, row: Row) -> Step:
    """Add what the row's flags say of a point. Ids leave that out, and so stay what they were."""
    if not isinstance(point := step.command, ScorePoint):
        return step
    how = point.how or how_flagged(row, point.winner)
    serve = point.serve or (None if how == "double_fault" else serve_flagged(row))
    return step._replace(command=point.model_copy(update={"how": how, "serve": serve}), in_id=point)


def replay(opening: OpenMatch, steps: Sequence[Step]) -> Match:
    """A match's rows show the score after each point, or all of them show it before."""
    return replay_with_commands(opening, steps)[0]


def replay_with_commands(opening: OpenMatch, steps: Sequence[Step]) -> tuple[Match, list[Command]]:
    """After a tiebreak whose server was corrected, the rows decide who opens the next set."""
    history = History.begin(tennis.GAME, tennis.GAME.open(opening, _NO_OUTSIDE_WORLD))
    checks = [_check_score_after, _check_score_before]
    commands: list[Command] = []
    either_may_serve = False
    for reached, step in enumerate(steps):
        before, due = history.state, [step.command]
        try:
            if step.server and step.server != before.score.server and not before.finished:
                if not either_may_serve:
                    raise Malformed(
                        f"Side {before.score.server} is to serve, not side {step.server}.",
                        code="wrong_server",
                        expected=before.score.server,
                        given=step.server,
                    )
                due.insert(0, SetServer(side=step.server))
            history.execute(due, _NO_OUTSIDE_WORLD)
            commands += due
            if before.score.served_first or step.server:
                either_may_serve = bool(before.score.served_first) and (
                    before.score.sets != history.state.score.sets
                )
            faults = [check(step, before, history.state) for check in checks]
            checks = [check for check, fault in zip(checks, faults, strict=True) if not fault]
            if not checks and faults[0]:
                raise faults[0]
        except ScorelogError as error:
            reason = f"Under {opening.format}: {error}"
            raise Misfit(reached, reason, step.line, code=error.code, **error.params) from None
    return history.state, commands


def _check_score_before(step: Step, before: Match, after: Match) -> Malformed | None:
    return _disagreement(step, before.score)


def _check_score_after(step: Step, before: Match, after: Match) -> Malformed | None:
    """After a game's last point, a row may show how that game or set ended, or the new one."""
    score, ended = after.score, after.score.sets[len(before.score.sets) :]
    if any(score.points) or not after.last_winner:
        return _disagreement(step, score)
    shown = _spelt(step.points)
    tiebreaks = [_as_text(done.tiebreak) for done in ended if done.tiebreak]
    if shown[after.last_winner - 1] == "GAME" != shown[2 - after.last_winner] or shown in tiebreaks:
        step = step._replace(points=("", ""))
    if step.games in [_as_text(done.games) for done in ended]:
        step = step._replace(games=("", ""))
    return _disagreement(step, score)


def _disagreement(step: Step, score: Score) -> Malformed | None:
    if any(step.games) and step.games != _as_text(games := shown_games(score)):
        return Malformed(
            "The games stand at {}-{}, not {}-{}.".format(*games, *step.games),
            code="wrong_games",
            expected=games,
            given=step.games,
        )
    if any(step.points) and _spelt(step.points) != (points := shown_points(score)):
        return Malformed(
            "The points stand at {}-{}, not {}-{}.".format(*points, *step.points),
            code="wrong_points",
            expected=points,
            given=step.points,
        )
    return None


def _spelt(points: tuple[str, str]) -> tuple[str, ...]:
    return tuple(_SPELLINGS.get(shown, shown) for shown in map(str.upper, points))


def _as_text(pair: tuple[int, int]) -> tuple[str, ...]:
    return tuple(map(str, pair))
