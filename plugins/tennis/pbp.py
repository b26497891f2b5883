"""The `pbp` form of Jeff Sackmann's tennis_pointbypoint: a match a row, a letter a point."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import parse
from scorelog.domain.tennis.commands import OpenMatch, ScorePoint
from scorelog.domain.tennis.formats import Format, Race
from scorelog.domain.tennis.score import Score, SetScore, server_at
from scorelog.domain.tennis.sides import SIDES, Pair, Side, other, plus_one
from scorelog.plugins import Found
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, Misfit, fit, of_length
from scorelog.plugins.tennis.options import PointOptions
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"pbp", "server1", "server2"}

_POINTS = {
    server: {
        "S": ScorePoint(winner=server),
        "A": ScorePoint(winner=server, how="ace"),
        "R": ScorePoint(winner=other(server)),
        "D": ScorePoint(winner=other(server), how="double_fault"),
    }
    for server in SIDES
}


def read_pbp(table: Table, options: PointOptions) -> Iterator[Finding]:
    table.require(COLUMNS, "the pbp form")
    day_first = day_comes_first(row.cells.get("date", "") for row in table.rows())
    yield from table.read_each(lambda row: _match(row, options, day_first))


def _match(row: Row, options: PointOptions, day_first: bool | None) -> Found:
    letters = row("pbp").upper().replace(" ", "").rstrip(".;")
    if not letters:
        raise Malformed("The row lists no points.", code="no_points")
    if stray := re.search(r"[^SARD;./]", letters):
        raise Malformed(
            f'"{stray[0]}" is not a point. The letters are S, A, R and D.',
            code="not_a_point",
            given=stray[0],
        )
    points: list[ScorePoint] = []

    def ends_the_match(format: Format) -> bool:
        points.clear()
        _check_result(row, _play(format, letters, points), len(points))
        return True

    codes = [options.format] if options.format else of_length(USUAL_FORMATS, row("bestof"))
    format = fit(codes, ends_the_match)
    date, players = read_date(row("date"), day_first), [row("server1"), row("server2")]
    title = row("tnyname")[:100] or None
    opening = {"players": players, "format": format.code, "date": date, "title": title}
    content = [row("pbpid"), date and date.isoformat(), players, letters]
    return Found(row.line, parse(OpenMatch, opening), points, content)


def _play(format: Format, letters: str, points: list[ScorePoint]) -> Score:
    """Replay the points, and check that every separator falls where the rules put it."""
    score = Score.at_love(format, opener=1)
    for set_number, set_letters in enumerate(letters.split("."), 1):
        if score.winner:
            raise Misfit(
                len(points),
                f"The match is over at {score}, but more sets are listed.",
                code="sets_after_end",
                score=str(score),
            )
        for game_number, game in enumerate(set_letters.split(";"), 1):
            place = f"Set {set_number}, game {game_number}"
            if len(score.sets) == set_number:
                raise Misfit(
                    len(points),
                    f"{place} is listed, but the set is over at {score}.",
                    code="games_after_end",
                    set=set_number,
                    game=game_number,
                )
            score = _play_game(score, game, points, place)
        if len(score.sets) < set_number:
            raise Misfit(
                len(points),
                f"Set {set_number} stops undecided, at {score}.",
                code="set_undecided",
                set=set_number,
                score=str(score),
            )
    return score


def _play_game(score: Score, game: str, points: list[ScorePoint], place: str) -> Score:
    if "/" in game and not score.in_tiebreak:
        raise Misfit(
            len(points),
            f"{place} changes server, but is no tiebreak.",
            code="server_changes_in_game",
            score=str(score),
        )
    try:
        played, reached = _points_of(game, score.race, score.in_tiebreak, score.opener)
    except Misfit as misfit:
        reason, facts = f"{place} {misfit}", misfit.params
        raise Misfit(len(points) + misfit.reached, reason, code=misfit.code, **facts) from None
    points += played
    return score.after_game(played[-1].winner, reached)


@lru_cache(maxsize=8_192)
def _points_of(
    game: str, race: Race, tiebreak: bool, opener: Side
) -> tuple[Sequence[ScorePoint], Pair]:
    """Return a game's points and its final score. Most games in a file have been seen before."""
    listed, server, score = len(game) - game.count("/"), opener, (0, 0)
    points: list[ScorePoint] = []
    for turn in game.split("/"):
        for letter in turn:
            played = len(points)
            if race.is_won(score):
                reason = f"is decided after {played} points, but lists {listed}."
                raise Misfit(played, reason, code="points_after_end", played=played, listed=listed)
            if (due := server_at(opener, tiebreak, score)) != server:
                reason = f"is a tiebreak, but point {played + 1} has the wrong server."
                raise Misfit(played, reason, code="wrong_server", expected=due, given=server)
            points.append(_POINTS[server][letter])
            score = plus_one(score, points[-1].winner)
        server = other(server)
    if not race.is_won(score):
        reason = f"is not decided by the {listed} points that it lists."
        raise Misfit(listed, reason, code="game_undecided", listed=listed)
    return points, score


def _check_result(row: Row, score: Score, reached: int) -> None:
    if score.winner is None:
        raise Misfit(
            reached,
            f"The points stop at {score}, before the match is decided.",
            code="match_undecided",
            score=str(score),
        )
    if row("winner") not in ("", str(score.winner)):
        reason = (
            f'The points give the match to {score.winner}, but the winner is "{row("winner")}".'
        )
        raise Misfit(
            reached + 1, reason, code="wrong_winner", expected=score.winner, given=row("winner")
        )
    winners_view = " ".join(
        str(done if score.winner == 1 else _turned(done)) for done in score.sets
    )
    recorded = row("score")
    if recorded and re.findall(r"\d+", recorded) != re.findall(r"\d+", winners_view):
        raise Misfit(
            reached + 1,
            f'The points give {winners_view}, but the score is "{recorded}".',
            code="wrong_score",
            expected=winners_view,
            given=recorded,
        )


def _turned(done: SetScore) -> SetScore:
    (one, two), tiebreak = done
    return SetScore((two, one), (tiebreak[1], tiebreak[0]) if tiebreak else None)
