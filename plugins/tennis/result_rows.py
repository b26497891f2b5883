"""Results with no points, a match a row: Jeff Sackmann's tennis_atp, or a club's own sheet."""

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
from scorelog.domain.tennis.sides import SIDES, Side, leader
from scorelog.plugins import Found
from scorelog.plugins.tennis.cells import PAIR, Sides, side_named, unescaped
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, of_length
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.score_cells import (
    SCORE_COLUMNS,
    first_filled,
    is_a_date,
    score_cells,
    score_in,
)
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding, Remark
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winnername", "winner1name", "loser", "player1"}

_SIDES_ALSO = (("home", "away"), ("playera", "playerb"), ("team1", "team2"), ("teama", "teamb"))
_DATE = ("date", "tourneydate")
_TOURNAMENT = ("tourneyname", "tournament")
_SHORT_SETS = ("S:4/TB7@3", "S:4/TB7", "S:4NOAD/TB5NOAD@3", "S:4/TB7@3-F:TB10", "S:4/TB7-F:TB10")
_MATCH_TIEBREAK = "SET3-S:6/TB7-F:TB10"
_FORMATS = (
    *USUAL_FORMATS,
    *("SET3-S:6/TB7-F:TB7", "SET1-S:6/TB7", "SET1-S:8/TB7", "SET1-S:9/TB7@8", "SET1-S:TB10"),
    *(f"SET{best_of}-{sets}" for best_of in (3, 5, 1) for sets in _SHORT_SETS),
)
_WINNERS_VIEW = Remark(
    "The score is read from the winner's view, as the file's other scores are written.",
    "winners_view",
    {},
)


class _Event(NamedTuple):
    """Rows that are likely to share a format."""

    names: tuple[str | None, ...]
    formats: tuple[str, ...]


def with_usual_sides(table: Table) -> Table:
    columns = set(table.columns)
    pairs = [pair for pair in _SIDES_ALSO if set(pair) <= columns and "player1" not in columns]
    if pairs:
        return table.renamed(dict(zip(("player1", "player2"), pairs[0], strict=True)))
    return table.renamed({"loser": "opponent"}) if columns.isdisjoint(COLUMNS) else table


def read_results(table: Table, options: PointOptions) -> Iterator[Finding]:
    if SCORE_COLUMNS.isdisjoint(table.columns):
        raise Malformed(
            "This looks like a list of results, but has no column score. If it has one by another "
            "name, give --column score=NAME.",
            code="results_without_points",
        )
    table = with_usual_sides(table)
    _require_both_sides(table)
    dates, seen, views = set(), Counter[str](), Counter[Side | None]()
    scores: defaultdict[_Event, list[str]] = defaultdict(list)
    for row in table.rows():
        dates.add(first_filled(row, _DATE))
        with suppress(Malformed):
            scores[_event_of(row, options)].append(score_in(row))
            views[_view_shown_by(row)] += 1
    # One such row alone may as well name the wrong winner.
    for_the_winner = views[2] > 1 and not views[1]
    day_first = day_comes_first(dates)
    usual = {event: _usual_formats(event.formats, found) for event, found in scores.items()}

    def read(row: Row) -> Found:
        (sides, winner), date = (
            _sides_and_winner(row),
            read_date(first_filled(row, _DATE), day_first),
        )
        if turned := for_the_winner and winner == 2:
            sides, winner = sides[::-1], 1
        for cell in filter(is_a_date, score_cells(row)):
            raise Malformed(
                f'A spreadsheet has turned the score into the date or time "{cell}". Format that '
                "column as text, and type the score again.",
                code="score_is_a_date",
                given=cell,
            )
        command = parse(RecordResult, {"score": score_in(row), "winner": winner})
        format, result = _fit(command, usual[_event_of(row, options)])
        named = _competition(row, date.year if date else None)
        competition = options.competition or (named and unescaped(named))
        labels = {"competition": competition, "date": date}
        labels |= {name: row(name) or None for name in ("group", "round")}
        opening = parse(OpenMatch, {"players": sides, "format": format.code, **labels})
        names = [competition or "", unescaped(row("round")), *sides[0], *sides[1]]
        content = [*map(name_key, names), result.score, result.ending, result.winner]
        # With no date, a row that comes twice is taken for two matches that ended alike.
        seen[repr(content)] += 1
        when = str(date) if date else seen[repr(content)]
        remark = _WINNERS_VIEW if turned else None
        guessed = set() if options.format or row("format") or row("bestof") else {"format"}
        return Found(
            row.line, opening, [command], ["result", when, *content], None, remark, guessed
        )

    return table.read_each(read)


def _require_both_sides(table: Table) -> None:
    for first, second in (
        ("winner1name", {"winner2name", "loser1name", "loser2name"}),
        *(("winnername", {"losername"}), ("player1", {"player2"}), ("loser", {"winner"})),
    ):
        if first in table.columns:
            return table.require(second, "a list of results")
    return table.require({"winner", "loser"}, "a list of results")


def _sides_and_winner(row: Row) -> tuple[Sides, Side | None]:
    """Side 1 is whoever the score is written for: the first player, or else the winner."""
    if row("player1") or row("player2"):
        sides = [_team(row, f"player{side}", f"partner{side}") for side in SIDES]
        winner = {"home": "1", "away": "2"}.get(row("winner").lower(), row("winner"))
        return sides, side_named(winner, sides, "winner") if winner else None
    ends = ("winner", "loser")
    return [_team(row, end, f"{end}name", f"{end}1name", f"{end}2name") for end in ends], 1


def _view_shown_by(row: Row) -> Side | None:
    """Only a finished match that the second player won shows for whom its score is written."""
    sets, ending = read_score(score_in(row)[:200])
    if ending or not (sets and sets[-1].games) or _sides_and_winner(row)[1] != 2:
        return None
    return 2 if leader(sets[-1].games) == 1 else 1


def _team(row: Row, *columns: str) -> list[str]:
    team = [
        name.strip()
        for column in columns
        if row(column)
        for name in PAIR.split(unescaped(row(column)))
    ]
    if not team:
        raise Malformed("The row does not name both sides.", code="players_missing")
    if team[0].strip("()").upper() == "BYE":
        raise Malformed("A bye is no match.", code="players_missing")
    return team


def _competition(row: Row, year: int | None) -> str | None:
    """A season can begin in December, so the year in a tournament's id comes first."""
    if row("competition") or not (name := first_filled(row, _TOURNAMENT)):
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
