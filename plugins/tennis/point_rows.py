"""What the forms with a row a point share: rows into matches, checked against a replay."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from scorelog.domain import tennis
from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.game import Context
from scorelog.domain.history import History
from scorelog.domain.messages import Command, parse
from scorelog.domain.players import Player
from scorelog.domain.tennis.commands import OpenMatch
from scorelog.domain.tennis.formats import Format
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.scoreboard import shown_games, shown_points
from scorelog.domain.tennis.sides import Side
from scorelog.plugins.tennis.fitting import Misfit, fit
from scorelog.services import limits
from scorelog.services.importers.findings import Finding, Found, Rejected
from scorelog.services.importers.tables import Row, Table, find_table
from scorelog.services.importers.text import Text

PLAYER_COLUMNS = {"matchid", "player1", "player2"}

Sides = list[list[str]]
Lineups = dict[str, Sides]

_NO_OUTSIDE_WORLD = Context(Random(0), lambda name: Player(name=name), str)


class Step(NamedTuple):
    """A command, with what its row says of the server before it and the score after it."""

    line: int
    command: Command
    server: Side | None = None
    games: tuple[str, str] = ("", "")
    points: tuple[str, str] = ("", "")


class Played(NamedTuple):
    opening: dict[str, Any]
    """Without its format."""
    formats: Sequence[str]
    steps: Sequence[Step]


def read_matches(table: Table, read: Callable[[str, list[Row]], Played]) -> Iterator[Finding]:
    seen, latest = set(), ""

    def match_id(row: Row) -> str:
        """A row that does not say, or cannot be read, belongs to the match above it."""
        nonlocal latest
        latest = (not row.problem and row.cells.get("matchid")) or latest
        return latest

    for name, group in groupby(table.rows(), match_id):
        rows = list(group)
        try:
            if name in seen:
                raise Malformed(
                    "Its rows are not together. Sort the file by match and point.",
                    code="rows_not_together",
                )
            if len(rows) >= limits.EVENTS_A_GAME:
                raise Malformed(
                    f"A match holds fewer than {limits.EVENTS_A_GAME:,} points.",
                    code="too_many_events",
                    limit=limits.EVENTS_A_GAME,
                )
            seen.add(name)
            yield _found(rows[0].line, name, read(name, rows))
        except ScorelogError as error:
            line = (error.line if isinstance(error, Misfit) else None) or rows[0].line
            yield Rejected.because(
                line, error.reworded(f"Match {name}: {error}") if name else error
            )


def steps_of(rows: Sequence[Row], read: Callable[[Row], Sequence[Step]]) -> list[Step]:
    steps: list[Step] = []
    for row in rows:
        try:
            steps += read(row)
        except Malformed as error:
            raise Misfit(0, str(error), row.line, code=error.code, **error.params) from None
    return steps


def read_lineups(text: Text) -> Lineups:
    table = find_table(text, PLAYER_COLUMNS)
    if table is None:
        raise Malformed(
            "The file of matches needs the columns match_id, player1 and player2.",
            code="columns_missing",
            columns=sorted(PLAYER_COLUMNS),
        )
    table.require(PLAYER_COLUMNS, "a file of matches")
    return {row("matchid"): sides for row in table.rows() if (sides := sides_in(row))}


def sides_in(row: Row) -> Sides | None:
    sides = [[name for role in ("player", "partner") if (name := row(role + n))] for n in "12"]
    return sides if any(sides) else None


def sides_from(players: tuple[str, str] | None) -> Sides | None:
    return [[name.strip() for name in side.split("/")] for side in players] if players else None


def _found(line: int, match_id: str, played: Played) -> Found:
    def opening(format: Format) -> OpenMatch:
        return parse(OpenMatch, played.opening | {"format": format.code})

    chosen = opening(fit(played.formats, lambda format: _replay(opening(format), played.steps)))
    commands = [step.command for step in played.steps]
    parts = [part.model_dump(mode="json", exclude_none=True) for part in (chosen, *commands)]
    return Found(line, chosen, commands, [match_id, parts])


def _replay(opening: OpenMatch, steps: Sequence[Step]) -> bool:
    history = History.begin(tennis.GAME, tennis.GAME.open(opening, _NO_OUTSIDE_WORLD))
    for reached, step in enumerate(steps):
        before = history.state
        try:
            if step.server not in (None, before.score.server) and not before.finished:
                raise Malformed(
                    f"Side {before.score.server} is to serve, not side {step.server}.",
                    code="wrong_server",
                    expected=before.score.server,
                    given=step.server,
                )
            history.execute([step.command], _NO_OUTSIDE_WORLD)
            _check_score(step, before, history.state)
        except ScorelogError as error:
            reason = f"Under {opening.format}: {error}"
            raise Misfit(reached, reason, step.line, code=error.code, **error.params) from None
    return history.state.finished


def _check_score(step: Step, before: Match, after: Match) -> None:
    """After a set's last point, a row may show the finished set or the new one."""
    score = after.score
    games = [shown_games(score), *(done.games for done in score.sets[len(before.score.sets) :])]
    if any(step.games) and step.games not in [(str(one), str(two)) for one, two in games]:
        raise Malformed(
            "The games stand at {}-{}, not {}-{}.".format(*games[-1], *step.games),
            code="wrong_games",
            expected=games[-1],
            given=step.games,
        )
    points = shown_points(score)
    if any(step.points) and tuple(shown.upper() for shown in step.points) != points:
        raise Malformed(
            "The points stand at {}-{}, not {}-{}.".format(*points, *step.points),
            code="wrong_points",
            expected=points,
            given=step.points,
        )
