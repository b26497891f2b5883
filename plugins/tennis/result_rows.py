"""Results with no points, a match a row: Jeff Sackmann's tennis_atp, or a club's own sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import parse
from scorelog.domain.players import name_key
from scorelog.domain.tennis.commands import OpenMatch, RecordResult
from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.notation import read_score
from scorelog.domain.tennis.sides import SIDES, Side, leader
from scorelog.plugins import Found
from scorelog.plugins.tennis.cells import PAIR, Sides, side_named, unescaped
from scorelog.plugins.tennis.comparing import difference
from scorelog.plugins.tennis.editions import Mention, editions_of
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.result_formats import Codes, fit, fits, formats_of, usual_formats
from scorelog.plugins.tennis.score_cells import (
    OF_THE_SCORE,
    SCORE_COLUMNS,
    first_filled,
    is_a_date,
    score_in,
    unknown_status,
    written_cells,
)
from scorelog.services.importers.dates import day_comes_first, depends_on_order, read_date
from scorelog.services.importers.findings import Finding, Rejected, RejectedResult, Remark
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winnername", "winner1name", "loser", "player1"}

_SIDES_ALSO = (("home", "away"), ("playera", "playerb"), ("team1", "team2"), ("teama", "teamb"))
_DATE = ("date", "tourneydate")
_TOURNAMENT = ("tourneyname", "tournament")
ALSO_READS = {
    *(*OF_THE_SCORE, *_DATE, *_TOURNAMENT, "tourneyid", "competition", "group", "round"),
    *("winner", "opponent", "losername", "winner2name", "loser1name", "loser2name"),
    *(*(name for pair in _SIDES_ALSO for name in pair), "player2", "partner1", "partner2"),
    *("bestof", "format"),
}
_NOTHING, _FORMAT = frozenset[str](), frozenset({"format"})
_READ = (COLUMNS | ALSO_READS) - {"comment"}
_ERROR = re.compile(r"#(N/A|NV|REF!|BEZUG!|VALUE!|WERT!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!)")
_WINNERS_VIEW = Remark(
    "The score is read from the winner's view, as the file's other scores are written.",
    "winners_view",
    {},
)


class _Event(NamedTuple):
    """Rows that are likely to share a format."""

    names: tuple[str | None, ...]
    formats: Codes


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
    return table.read_each(_Sheet(table, options).read)


class _Sheet:
    """What the rows show together, by which each is then read."""

    def __init__(self, table: Table, options: PointOptions) -> None:
        self._options, self._seen = options, Counter[str]()
        occasions, views = set(), Counter[Side | None]()
        scores: defaultdict[_Event, list[str]] = defaultdict(list)
        for row in table.rows():
            occasions.add(_occasion(row))
            with suppress(Malformed):
                scores[_event_of(row, options)].append(score := score_in(row))
                views[_view_shown_by(row, score)] += 1
        # One such row alone may as well name the wrong winner.
        self._view = options.view or ("winner" if views[2] > max(views[1], 1) else "first")
        shown = day_comes_first(day for _, _, day in occasions)
        self._day_first = options.dates == "day-first" if options.dates else shown
        is_tour = "winnername" in table.columns
        self._formats = {e: usual_formats(e.formats, found, is_tour) for e, found in scores.items()}
        mentions = []
        for name, id, day in occasions:
            with suppress(Malformed):
                mentions.append(Mention(name, id, read_date(day, self._day_first)))
        self._editions = editions_of(mention for mention in mentions if mention.name)

    def read(self, row: Row) -> Finding:
        try:
            return self._read(row)
        except Malformed as error:
            rejected = RejectedResult.because(row.line, error)
        try:
            rejected.players, rejected.date = _sides(row), None
        except Malformed:
            return Rejected(*rejected)
        with suppress(Malformed):
            rejected.date = read_date(first_filled(row, _DATE), self._day_first)
        return rejected

    def _read(self, row: Row) -> Found:
        _require_sound_cells(row)
        sides, winner, score = _sides(row), _winner(row), score_in(row)
        tournament, id, day = _occasion(row)
        options = self._options
        date = read_date(day, self._day_first, "give --dates day-first or month-first")
        assumed: dict[str, str] = {"view": self._view} if winner == 2 and not options.view else {}
        if turned := self._view == "winner" and winner == 2 and _view_shown_by(row, score) != 1:
            sides, winner = sides[::-1], 1
        if not winner and score == "w/o":
            winner = _leader_of_last_set(" ".join(written_cells(row)))
        command = parse(RecordResult, {"score": score, "winner": winner})
        format, result = fit(command, self._formats[_event_of(row, options)])
        mention = Mention(tournament, id, date)
        competition, by_year = (
            options.competition or unescaped(row("competition") or (tournament and name)) or None
            for name in (self._editions.get(mention, ""), mention.named(mention.season))
        )
        labels = {"competition": competition, "date": date}
        labels |= {name: row(name) or None for name in ("group", "round")}
        opening = parse(OpenMatch, {"players": sides, "format": format.code, **labels})
        names = [by_year or "", unescaped(row("round")), *sides[0], *sides[1]]
        content = [*map(name_key, names), result.score, result.ending, result.winner]
        # With no date, a row that comes twice is taken for two matches that ended alike.
        self._seen[repr(content)] += 1
        when = str(date) if date else self._seen[repr(content)]
        is_stated = options.format or row("format")
        assumed |= {} if is_stated else {"format": format.code}
        if depends_on_order(day) and not options.dates:
            assumed["dates"] = "day-first" if self._day_first else "month-first"
        return Found(
            row.line,
            opening,
            [command],
            ["result", when, *content],
            remark=_WINNERS_VIEW if turned and not options.view else None,
            guessed=_NOTHING if is_stated or row("bestof") else _FORMAT,
            assumed=assumed,
            compare=partial(difference, opening, result, _NOTHING if is_stated else _FORMAT),
            also_in=by_year,
        ).noting(_of_the_status(row))


def _occasion(row: Row) -> tuple[str, str, str]:
    """Return a row's tournament, the id of that, and its date, as they are written."""
    return first_filled(row, _TOURNAMENT), row.cells.get("tourneyid", ""), first_filled(row, _DATE)


def _require_sound_cells(row: Row) -> None:
    for column, cell in row.cells.items() if "#" in "".join(row.cells.values()) else ():
        if column in _READ and _ERROR.fullmatch(cell):
            detail = f'The column "{column}" has a spreadsheet\'s error, {cell}. Mend that cell.'
            raise Malformed(detail, code="cell_has_an_error", column=column, given=cell)
    for cell in filter(is_a_date, written_cells(row)):
        raise Malformed(
            f'A spreadsheet has turned the score into the date or time "{cell}". Format that '
            "column as text, and type the score again.",
            code="score_is_a_date",
            given=cell,
        )


def _of_the_status(row: Row) -> Remark | None:
    if not (status := unknown_status(row)):
        return None
    note = f'The status "{status:.80}" is not understood, so the score counts as it is written.'
    return Remark(note, "status_unknown", {"given": status[:80]})


def _require_both_sides(table: Table) -> None:
    for first, second in (
        ("winner1name", {"winner2name", "loser1name", "loser2name"}),
        *(("winnername", {"losername"}), ("player1", {"player2"}), ("loser", {"winner"})),
    ):
        if first in table.columns:
            return table.require(second, "a list of results")
    return table.require({"winner", "loser"}, "a list of results")


def _sides(row: Row) -> Sides:
    """Side 1 is whoever the score is written for: the first player, or else the winner."""
    if row("player1") or row("player2"):
        return [_team(row, f"player{side}", f"partner{side}") for side in SIDES]
    ends = ("winner", "loser")
    return [_team(row, end, f"{end}name", f"{end}1name", f"{end}2name") for end in ends]


def _winner(row: Row) -> Side | None:
    if not (row("player1") or row("player2")):
        return 1
    winner = {"home": "1", "away": "2"}.get(row("winner").lower(), row("winner"))
    return side_named(winner, _sides(row), "winner") if winner else None


def _view_shown_by(row: Row, score: str) -> Side | None:
    """Only a finished match that the second player won shows for whom its score is written."""
    if _winner(row) != 2 or read_score(score[:200]).ending or not fits(score):
        return None
    return 2 if _leader_of_last_set(score) == 1 else 1


def _leader_of_last_set(score: str) -> Side | None:
    sets = read_score(score[:200]).sets
    return leader(sets[-1].games) if sets and sets[-1].games else None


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


def _event_of(row: Row, options: PointOptions) -> _Event:
    names = tuple(map(row.cells.get, (*_TOURNAMENT, "tourneyid", "competition")))
    if code := options.format or row("format"):
        return _Event(names, (parse_format(code).code,))
    return _Event(names, formats_of(row("bestof")))
