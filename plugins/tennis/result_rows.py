"""Results with no points, a match a row: Jeff Sackmann's tennis_atp, or a club's own sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.messages import parse
from scorelog.domain.players import name_key
from scorelog.domain.tennis.commands import OpenMatch, RecordResult
from scorelog.domain.tennis.events import ResultRecorded
from scorelog.domain.tennis.formats import Format, parse_format
from scorelog.domain.tennis.notation import read_score
from scorelog.domain.tennis.results import result_of
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.sides import SIDES, Side
from scorelog.plugins.tennis.cells import PAIR, Sides, side_named, unescaped
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, of_length
from scorelog.plugins.tennis.listing import ending_in
from scorelog.plugins.tennis.options import PointOptions
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding, Found
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winnername", "winner1name", "loser", "player1"}

_SETS = range(1, 6)
_STATUS = ("status", "comment")
_MADE_A_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d+:\d\d:\d\d|4\d{4}"
    r"|\d\d?\.?[- ][^\W\d]{3}\.?([- ]\d+)?|[^\W\d]{3}\.?[- ]\d\d?"
)
_SCORE = ("score", "result", "finalscore")
SCORE_COLUMNS = {*_SCORE, "set1", "w1"}
_DATE = ("date", "tourneydate")
_TOURNAMENT = ("tourneyname", "tournament")
_SHORT_SETS = ("S:4/TB7@3", "S:4/TB7", "S:4NOAD/TB5NOAD@3", "S:4/TB7@3-F:TB10", "S:4/TB7-F:TB10")
_MATCH_TIEBREAK = "SET3-S:6/TB7-F:TB10"
_FORMATS = (
    *USUAL_FORMATS,
    *("SET3-S:6/TB7-F:TB7", "SET1-S:6/TB7", "SET1-S:8/TB7", "SET1-S:9/TB7@8", "SET1-S:TB10"),
    *(f"SET{best_of}-{sets}" for best_of in (3, 5, 1) for sets in _SHORT_SETS),
)


class _Event(NamedTuple):
    """Rows that are likely to share a format."""

    names: tuple[str | None, ...]
    formats: tuple[str, ...]


def is_final(score: str) -> bool:
    """Whether it is the score of a whole match, and not of a game or set in play."""
    return _fits(score, _FORMATS) and not re.fullmatch(
        r"[0-5]\D+[0-5]|\d\d\D+\d+|\d+\D+\d\d", score
    )


def score_in(row: Row) -> str:
    """It is in one column, in one for each set, or in two for each: `W1`, `L1`, `W2`."""
    return " ".join(_score_cells(row))


def _score_cells(row: Row) -> list[str]:
    cells = row.cells
    games = ((cells.get(f"w{n}"), cells.get(f"l{n}")) for n in _SETS)
    sets = [cells.get(f"set{n}") for n in _SETS] + [
        f"{w}-{lost}" for w, lost in games if w and lost
    ]
    found = list(filter(None, [_cell(row, _SCORE)] if _cell(row, _SCORE) else sets))
    ending = ending_in(status) if (status := _cell(row, _STATUS)) else None
    return [*found, ending] if ending and not read_score(" ".join(found)[:200]).ending else found


def is_a_date(cell: str) -> bool:
    """As a spreadsheet makes of `6-4`, `6/4` or `6:4`."""
    return _MADE_A_DATE.fullmatch(cell) is not None and not read_score(cell).ending


def read_results(table: Table, options: PointOptions) -> Iterator[Finding]:
    if SCORE_COLUMNS.isdisjoint(table.columns):
        raise Malformed(
            "This looks like a list of results, but has no column score. If it has one by another "
            "name, give --column score=NAME.",
            code="results_without_points",
        )
    _require_both_sides(table)
    dates, seen = set(), Counter[str]()
    scores: defaultdict[_Event, list[str]] = defaultdict(list)
    for row in table.rows():
        dates.add(_cell(row, _DATE))
        with suppress(Malformed):
            scores[_event_of(row, options)].append(score_in(row))
    day_first = day_comes_first(dates)
    usual = {event: _usual_formats(event.formats, found) for event, found in scores.items()}

    def read(row: Row) -> Found:
        (sides, winner), date = _sides_and_winner(row), read_date(_cell(row, _DATE), day_first)
        for cell in filter(is_a_date, _score_cells(row)):
            raise Malformed(
                f'A spreadsheet has turned the score into the date or time "{cell}". Format that '
                "column as text, and type the score again.",
                code="score_is_a_date",
                given=cell,
            )
        command = parse(RecordResult, {"score": score_in(row), "winner": winner})
        format, result = _fit(command, usual[_event_of(row, options)])
        competition = options.competition or _competition(row, date.year if date else None)
        labels = {"competition": competition, "date": date}
        labels |= {name: row(name) or None for name in ("group", "round")}
        opening = parse(OpenMatch, {"players": sides, "format": format.code, **labels})
        names = [competition or "", row("round"), *sides[0], *sides[1]]
        content = [*map(name_key, names), result.score, result.ending, result.winner]
        # With no date, a row that comes twice is taken for two matches that ended alike.
        seen[repr(content)] += 1
        when = str(date) if date else seen[repr(content)]
        return Found(row.line, opening, [command], ["result", when, *content])

    return table.read_each(read)


def _require_both_sides(table: Table) -> None:
    for first, second in (
        ("winner1name", {"winner2name", "loser1name", "loser2name"}),
        *(("winnername", {"losername"}), ("player1", {"player2"}), ("loser", {"winner"})),
    ):
        if first in table.columns:
            return table.require(second, "a list of results")
    return table.require({"winner", "loser"}, "a list of results")


def _cell(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.cells.get, columns)), "")


def _sides_and_winner(row: Row) -> tuple[Sides, Side | None]:
    """Side 1 is whoever the score is written for: the first player, or else the winner."""
    if row("player1") or row("player2"):
        sides = [_team(row, f"player{side}", f"partner{side}") for side in SIDES]
        return sides, side_named(row("winner"), sides, "winner") if row("winner") else None
    ends = ("winner", "loser")
    return [_team(row, end, f"{end}name", f"{end}1name", f"{end}2name") for end in ends], 1


def _team(row: Row, *columns: str) -> list[str]:
    team = [
        name.strip()
        for column in columns
        if row(column)
        for name in PAIR.split(unescaped(row(column)))
    ]
    if not team:
        raise Malformed("The row does not name both sides.", code="players_missing")
    return team


def _competition(row: Row, year: int | None) -> str | None:
    """A season can begin in December, so the year in a tournament's id comes first."""
    if row("competition") or not (name := _cell(row, _TOURNAMENT)):
        return row("competition") or None
    season = row("tourneyid")[:4] if row("tourneyid")[4:5] == "-" else str(year or "")
    return name if season in name else f"{name} {season}"


def _event_of(row: Row, options: PointOptions) -> _Event:
    names = tuple(map(row.cells.get, (*_TOURNAMENT, "tourneyid", "competition")))
    if code := options.format or row("format"):
        return _Event(names, (parse_format(code).code,))
    return _Event(names, _formats_of(row("bestof"), is_tour="winnername" in row.cells))


@lru_cache(maxsize=16)
def _formats_of(best_of: str, is_tour: bool) -> tuple[str, ...]:
    codes = of_length(_FORMATS, best_of)
    # A third set of 10-8 is a match tiebreak at a club. The tour's files put those in brackets.
    if _MATCH_TIEBREAK in codes and not is_tour:
        return codes[0], _MATCH_TIEBREAK, *codes[1:]
    return codes


def _usual_formats(codes: tuple[str, ...], scores: list[str]) -> tuple[str, ...]:
    """Return the formats with the length of match and of set that most of a sample fit.

    So one row with a set too many is a slip, and not a match of five sets.
    """
    by_length = defaultdict(list)
    for format in map(parse_format, codes):
        by_length[format.best_of, format.regular.games.target].append(format.code)
    best, most, sample = codes, -1, scores[:: len(scores) // 9 + 1]
    for alike in map(tuple, by_length.values()):
        if (fitting := sum(_fits(score, alike) for score in sample)) > most:
            best, most = alike, fitting
        if 2 * most > len(sample):
            break
    return best


@lru_cache(maxsize=4_096)
def _fits(score: str, codes: tuple[str, ...]) -> bool:
    with suppress(Malformed):
        winner = 1 if read_score(score[:200]).ending else None
        return bool(_fit(RecordResult(score=score[:200], winner=winner), codes))
    return False


def _fit(command: RecordResult, codes: Sequence[str]) -> tuple[Format, ResultRecorded]:
    """If no format fits, the first one's refusal is given, or that of a winner who lost."""
    refusals = []
    for format in map(parse_format, codes):
        try:
            return format, result_of(Score.at_love(format, opener=1), command)
        except ScorelogError as refusal:
            refusals.append(refusal)
    first = min(refusals, key=lambda refusal: refusal.code not in ("wrong_winner", "who_retired"))
    raise Malformed(_in_a_file(first), code=first.code, **first.params)


def _in_a_file(refusal: ScorelogError) -> str:
    match refusal.code:
        case "who_retired":
            return "The score does not show who gave up, and the row names no winner."
        case "wrong_winner":
            return (
                "The winner lost on this score, which is read from the first-named player's view."
            )
        case _ if refusal.params.get("fits"):
            return f"{refusal} Say so in a column named format."
    return str(refusal)
