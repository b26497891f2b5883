"""Results with no points, a match a row: Jeff Sackmann's tennis_atp, or a club's own sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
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
from scorelog.plugins.tennis.fitting import USUAL_FORMATS
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import Sides
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding, Found
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winnername", "winner1name", "loser", "player1"}

_PAIR = re.compile(r"/| [&+] ")
_OF_POINTS = {"point", "server", "how", "serve", "points1", "opening"}
_SCORE = ("score", "result", "finalscore")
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


def holds_results(table: Table) -> bool:
    """A sheet of points may have these columns too, but its scores are of matches in play."""
    columns = set(table.columns)
    if columns & _OF_POINTS or columns.isdisjoint(_SCORE) or columns.isdisjoint(COLUMNS):
        return False
    if columns & (COLUMNS - {"player1"}):
        return True
    scores = [_cell(row, _SCORE) for row in islice(table.rows(), 50)]
    return 2 * sum(_fits(score, _FORMATS) for score in scores) >= len(scores)


def read_results(table: Table, options: PointOptions) -> Iterator[Finding]:
    _require_both_sides(table)
    dates, seen = set(), Counter[str]()
    scores: defaultdict[_Event, list[str]] = defaultdict(list)
    for row in table.rows():
        dates.add(_cell(row, _DATE))
        with suppress(Malformed):
            scores[_event_of(row, options)].append(_cell(row, _SCORE))
    day_first = day_comes_first(dates)
    usual = {event: _usual_formats(event.formats, found) for event, found in scores.items()}

    def read(row: Row) -> Found:
        (sides, winner), date = _sides_and_winner(row), read_date(_cell(row, _DATE), day_first)
        command = parse(RecordResult, {"score": _cell(row, _SCORE), "winner": winner})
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
    return None


def _cell(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.cells.get, columns)), "")


def _sides_and_winner(row: Row) -> tuple[Sides, Side | None]:
    """Side 1 is whoever the score is written for: the first player, or else the winner."""
    if row("player1") or row("player2"):
        sides = [_team(row, f"player{side}", f"partner{side}") for side in SIDES]
        return sides, _side_named(row("winner"), sides)
    ends = ("winner", "loser")
    return [_team(row, end, f"{end}name", f"{end}1name", f"{end}2name") for end in ends], 1


def _team(row: Row, *columns: str) -> list[str]:
    team = [name.strip() for column in columns if row(column) for name in _PAIR.split(row(column))]
    if not team:
        raise Malformed("The row does not name both sides.", code="players_missing")
    return team


def _side_named(cell: str, sides: Sides) -> Side | None:
    if cell in ("", "1", "2"):
        return int(cell) if cell else None
    names = {name_key(name) for name in _PAIR.split(cell)}
    for side, team in zip(SIDES, sides, strict=True):
        if names <= set(map(name_key, team)):
            return side
    one, two = (" / ".join(team) for team in sides)
    detail = f'The winner is 1, 2, "{one}" or "{two}", not "{cell}".'
    raise Malformed(detail, code="not_a_side", column="winner", given=cell)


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
    if not (codes := tuple(code for code in _FORMATS if best_of in ("", code[3]))):
        detail = f'A match is the best of 1, 3 or 5 sets, not of "{best_of}". Give its format.'
        raise Malformed(detail, code="not_a_format", given=best_of)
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
