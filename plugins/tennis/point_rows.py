"""What the forms with a row a point share: rows into matches, each in the format that fits it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby, islice
from typing import Any, NamedTuple

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.messages import parse
from scorelog.domain.tennis.commands import OpenMatch
from scorelog.domain.tennis.formats import Format, parse_format
from scorelog.domain.tennis.match import Match
from scorelog.plugins import Found
from scorelog.plugins.tennis.cells import ignored
from scorelog.plugins.tennis.draws import draw_of, lengths_shown
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, Misfit, fit, of_length
from scorelog.plugins.tennis.listing import Listing, Outcome, about, ending_in, outcome_in
from scorelog.plugins.tennis.steps import Step, replay, replay_with_commands
from scorelog.services.base import limits
from scorelog.services.importers.findings import Finding, Rejected, Remark
from scorelog.services.importers.tables import Row, Table

Replay = Callable[[Format], Match]


class Played(NamedTuple):
    opening: dict[str, Any]
    """Without its format."""
    formats: Sequence[str]
    steps: Sequence[Step]
    remark: Remark | None = None


def read_matches(
    table: Table, read: Callable[[str, list[Row]], Played], listing: Listing | None = None
) -> Iterator[Finding]:
    listed, seen = listing or {}, set()
    lengths = lengths_shown((about(rows, listed.get(name)), rows) for name, rows in _matches(table))
    for name, rows in _matches(table):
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
            match, played = about(rows, listed.get(name)), read(name, rows)
            unusable = {c: cell for c, cell in match.cells.items() if not _can_use(c, cell, played)}
            match = match._replace(cells=match.cells | dict.fromkeys(unusable, ""))
            found = _found(name, played, match, lengths.get(draw_of(match)))
            for column, cell in unusable.items():
                found = found.noting(ignored(column, cell))
            yield found.noting(played.remark)
        except ScorelogError as error:
            line = (error.line if isinstance(error, Misfit) else None) or rows[0].line
            yield Rejected.because(
                line, error.reworded(f"Match {name}: {error}") if name else error
            )


def _matches(table: Table) -> Iterator[tuple[str, list[Row]]]:
    latest = ""

    def match_id(row: Row) -> str:
        """A row that does not say, or cannot be read, belongs to the match above it."""
        nonlocal latest
        latest = (not row.problem and row.cells.get("matchid")) or latest
        return latest

    for name, rows in groupby(table.rows(), match_id):
        yield name, list(islice(rows, limits.EVENTS_A_GAME))


def _can_use(column: str, cell: str, played: Played) -> bool:
    """A column may have one of these names and mean something else, as `format: singles` does."""
    try:
        if column == "matchwinner":
            outcome_in(Row(0, {column: cell}), played.opening["players"])
        elif column == "bestof" and len(played.formats) > 1:
            of_length(USUAL_FORMATS, cell)
        elif column == "format" and len(played.formats) > 1:
            parse_format(cell)
    except Malformed:
        return False
    return not (column == "status" and played.steps and ending_in(cell) == "walkover")


def _found(match_id: str, played: Played, match: Row, length_in_draw: int | None) -> Found:
    def opening(format: Format) -> OpenMatch:
        return parse(OpenMatch, played.opening | {"format": format.code})

    def under(format: Format) -> Match:
        return replayed(format)[0]

    replayed = cache(lambda format: replay_with_commands(opening(format), played.steps))
    outcome = outcome_in(match, played.opening["players"])
    format, remark = _format_of(played.formats, under, match, outcome, length_in_draw)
    state, ending = under(format), None
    if state.finished and outcome.winner not in (None, state.winner):
        raise Malformed(
            f"The points give the match to {state.winner}, but the winner is {outcome.winner}.",
            code="wrong_winner",
            expected=state.winner,
            given=outcome.winner,
        )
    if not state.finished and (ending := outcome.command):
        replay(opening(format), [*played.steps, Step(match.line, ending)])
        remark = None
    elif not state.finished and (outcome.is_complete or outcome.ending):
        remark = _left_open(outcome, state)
    if not (played.steps or ending or "opening" in match.cells):
        raise Malformed("It has no points.", code="no_points")

    # The id has the format that the points alone suggest, unless that ends the match otherwise.
    named = format
    with suppress(Misfit):
        guess = fit(played.formats, lambda format: under(format).finished)
        named = guess if under(guess).winner == state.winner else format
    in_id = (opening(named), *(step.in_id or step.command for step in played.steps))
    content = [match_id, [part.model_dump(mode="json", exclude_none=True) for part in in_id]]
    return Found(match.line, opening(format), replayed(format)[1], content, ending, remark)


def _format_of(
    codes: Sequence[str], under: Replay, match: Row, outcome: Outcome, length_in_draw: int | None
) -> tuple[Format, Remark | None]:
    """Return the format, with a remark if it is a guess that decides whether the match is won."""

    def ends_as_listed(format: Format) -> bool:
        return under(format).finished != bool(outcome.ending)

    if len(codes) > 1 and (match("format") or match("bestof")):
        codes = [match("format")] if match("format") else of_length(codes, match("bestof"))
    format = fit(codes, ends_as_listed)
    is_won = under(format).finished
    if length_in_draw == 5 and format.best_of == 3 and not (is_won and outcome.is_complete):
        with suppress(Malformed):
            longer = fit(of_length(codes, "5"), ends_as_listed)
            note = (
                "It is taken as an unfinished best-of-five, like the file's other matches. If an "
                "earlier import stored it as won, void that game."
            )
            return longer, Remark(note, "format_of_the_draw", {}) if is_won else None
    if is_won and not outcome.is_complete and length_in_draw != format.best_of:
        for other in map(parse_format, codes):
            with suppress(Misfit):
                if not under(other).finished:
                    return format, _guessed(format, other)
    return format, None


def _guessed(taken: Format, other: Format) -> Remark:
    note = (
        f"The format is a guess that decides the winner. It is taken as {taken.code}, but as "
        f"{other.code} the match is unfinished. Give --format, or a column best_of."
    )
    return Remark(note, "format_guessed", {"format": taken.code, "other": other.code})


def _left_open(outcome: Outcome, state: Match) -> Remark:
    if outcome.ending:
        note = f"It is listed as {outcome.ending}, but with no winner, so no ending is added."
        return Remark(note, "winner_not_listed", {"status": outcome.ending})
    note = f"It is listed as over, but its points stop at {state.score}, and no more is known."
    return Remark(note, "points_stop_early", {"score": str(state.score)})
