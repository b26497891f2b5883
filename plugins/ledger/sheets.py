"""Importing nights from PokerNow's ledger export, or from a host's own sheet."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import Any

from pydantic import Field, ValidationError

from scorelog.plugins import (
    Found,
    Malformed,
    Rejected,
    Remark,
    Row,
    Table,
    TableForm,
    Value,
    day_comes_first,
    name_key,
    read_date,
)
from scorelog.plugins.ledger.cells import currency_in
from scorelog.plugins.ledger.comparing import compare
from scorelog.plugins.ledger.messages import CloseNight, OpenNight, SetTotals
from scorelog.plugins.ledger.money import CurrencyCode, currency_of
from scorelog.plugins.ledger.night import NOTHING
from scorelog.plugins.ledger.sittings import AMOUNTS, Sitting, Sittings, by_person

USUAL_CURRENCY = "EUR"
_HEADERS = {
    "player": "playernickname name nickname spieler jugador nombre",
    "date": "datum fecha",
    "title": "night game session week abend noche",
    "buyin": "buyins boughtin totalbuyin in einkauf entrada",
    "rebuy": "rebuys",
    "cashout": "buyout cashouts cashedout out auszahlung salida",
    "net": "profit winnings gewinn neto",
    "competition": "season",
}
_A_DAY = re.compile(r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\b|.*\b[A-Za-z]{3,9}\b.*\b(19|20)\d\d$")
_A_SUM = re.compile(r"(.+ )?(totals?|sum|summe|gesamt|suma)\W*|(the )?(pot|bank)", re.IGNORECASE)
_TELLTALES = {"buyin", "buyins", "boughtin", "totalbuyin", "cashout", "cashedout", "buyout", "net"}
_TELLTALES |= {"profit", "winnings", "einkauf", "auszahlung", "gewinn", "entrada", "salida", "neto"}


class LedgerOptions(Value):
    cents: bool | None = Field(default=None, description="A ledger's amounts are hundredths.")
    currency: CurrencyCode | None = Field(default=None, description="That of a ledger.")


def read(table: Table, job: Any, open_upload: object) -> Iterator[Found | Rejected] | None:
    known = {
        column: header
        for column, others in _HEADERS.items()
        for header in reversed([column, *others.split()])
        if header in table.columns
    }
    if "player" not in known or not ({"buyin", "cashout"} & {*known} or _only_nets(table, known)):
        return None
    for header in known.values():
        if table.columns.count(header) > 1:
            detail = f'Line {table.header_line} has two columns named "{header}".'
            raise Malformed(detail, code="column_repeated", column=header, line=table.header_line)
    if "date" not in known and "sessionstartat" not in table.columns and (it := _days_in(table)):
        known = {column: header for column, header in known.items() if header != it} | {"date": it}
    table = table.renamed(known)
    if "net" not in known:
        table.require({"buyin", "cashout"}, "a poker ledger")
    return _Sheet(table, job).nights()


def _days_in(table: Table) -> str | None:
    """Return the first column whose first cell is written like a day, whatever its header."""
    first = next(table.rows(), None)
    cells = first.cells.items() if first else ()
    return next((name for name, cell in cells if _A_DAY.match(cell)), None)


def _only_nets(table: Table, known: dict[str, str]) -> bool:
    """A sheet of another game may have a column `net` too, among others that a ledger has not."""
    return "net" in known and {"winner", "score", "server"}.isdisjoint(table.columns)


class _Sheet:
    def __init__(self, table: Table, job: Any) -> None:
        self._job, self._rows = job, list(table.rows())
        self._is_export = "sessionstartat" in table.columns
        self._sittings = Sittings(table, self._rows, bool(job.cents))
        header = next(islice(table.text.lines(), table.header_line - 1, None))
        signs = {*_signs_in(self._rows), *filter(None, map(currency_in, header))}
        self._sign = signs.pop() if len(signs) == 1 else None
        """The currency of the nights that show none, if the whole sheet shows only one."""
        shown = day_comes_first(row.cells.get("date", "") for row in self._rows)
        self._day_first = job.dates == "day-first" if job.dates else shown

    def nights(self) -> Iterator[Found | Rejected]:
        """A night is stored whole or not at all. A row with no date is of the night above it."""
        nights: defaultdict[tuple[object, str, str], list[Row]] = defaultdict(list)
        key: tuple[object, str, str] = (None, "", "")
        for row in self._rows:
            date, title, competition = (
                row.cells.get(it, "") for it in ("date", "title", "competition")
            )
            if date or title:
                key = self._day_of(date) if date else key[0], title, competition
            if row.problem or not _is_no_sitting(row):
                nights[key].append(row)
        for (day, title, competition), rows in nights.items():
            self._line = rows[0].line
            try:
                yield self._night(day, title, competition, rows)
            except (Malformed, ValidationError) as error:
                yield Rejected.because(self._line, error)

    def _day_of(self, text: str) -> datetime.date | str | None:
        """A text that is no date stays as it is, and rejects its night."""
        try:
            return read_date(text, self._day_first)
        except Malformed:
            return text

    def _night(self, day: Any, title: str, competition: str, rows: Sequence[Row]) -> Found:
        if isinstance(day, str):
            read_date(day, self._day_first, "give --dates")
        if self._is_export:
            day, title = self._start_of(rows)
        stated = self._currency_of(rows)
        currency = currency_of(stated or USUAL_CURRENCY)
        totals = by_person([self._sittings.read(row, currency) for row in self._at_each(rows)])
        nets = (it.cashed_out - it.bought_in for it in totals)
        if difference := currency.rounded(sum(nets, NOTHING)):
            raise Malformed(
                f"The nets of {day or 'the night'} add up to {difference:+}, and not to 0.",
                code="nets_do_not_add_up",
                difference=str(difference),
            )
        opening = OpenNight(
            currency=currency.code,
            date=day,
            title=title or None,
            competition=self._job.competition or competition or None,
        )
        commands = [
            SetTotals(player=it.name, bought_in=it.bought_in, cashed_out=it.cashed_out)
            for it in totals
        ]
        figures = sorted(
            [name_key(it.name), f"{it.bought_in.normalize():f}", f"{it.cashed_out.normalize():f}"]
            for it in totals
        )
        found = Found(
            rows[0].line,
            opening,
            [*commands, CloseNight()],
            content=[str(day), title, figures],
            guessed={*["currency"] * (not stated), *["totals"] * self._sittings.has_only_nets},
            assumed={} if stated else {"currency": USUAL_CURRENCY},
            recognise=compare,
        )
        return reduce(Found.noting, self._doubts_about(found, rows, totals), found)

    def _at_each(self, rows: Sequence[Row]) -> Iterator[Row]:
        """A fault is told at the row that is being read, and after those at the night's first."""
        for row in rows:
            self._line = row.line
            yield row
        self._line = rows[0].line

    def _start_of(self, rows: Sequence[Row]) -> tuple[datetime.date | None, str]:
        """The title tells apart two games of one day."""
        starts = (row.cells.get("sessionstartat", "") for row in rows)
        days = {text: self._day_of(text) for text in starts if text}
        known = [(day, text) for text, day in days.items() if isinstance(day, datetime.date)]
        day, text = min(known, default=(None, ""))
        time = re.search(r"\d\d?:\d\d", text)
        return day, f"PokerNow {time[0]:0>5}" if time else "PokerNow"

    def _currency_of(self, rows: Sequence[Row]) -> str | None:
        named = {row.cells.get("currency", "") for row in rows} - {""}
        found = sorted({currency_in(it) or it.upper() for it in named} or _signs_in(rows))
        if len(found) > 1:
            detail = f"A night has one currency, and this one has {' and '.join(found)}."
            raise Malformed(detail, code="currencies_mixed", given=found)
        given: str | None = self._job.currency
        return found[0] if found and (named or not given) else given or self._sign

    def _doubts_about(
        self, found: Found, rows: Sequence[Row], totals: Sequence[Sitting]
    ) -> Iterator[Remark]:
        """Yield what the host should check, the weightiest last."""
        if found.assumed:
            note = f"It shows no currency, so {USUAL_CURRENCY} is taken. --currency gives another."
            yield Remark(note, "currency_assumed", {"currency": USUAL_CURRENCY})
        if self._is_export:
            if not self._job.cents and not any(it.bought_in % 100 for it in totals):
                note = "It was read in whole units. For cents, give --cents and --update."
                yield Remark(note, "may_be_cents", {})
            return
        if not dict(found.opening)["date"]:
            note = "It has no date. If a column has one, give --column date=HEADER."
            yield Remark(note, "night_has_no_date", {})
        [(name, count)] = Counter(name_key(row("player")) for row in rows).most_common(1)
        if count > 1:
            name = next(row("player") for row in rows if name_key(row("player")) == name)
            note = f"{name} has {count} rows in one night, which are added up."
            yield Remark(note, "rows_added_up", {"name": name, "rows": count})


def _signs_in(rows: Sequence[Row]) -> set[str]:
    signs = (currency_in(row.cells.get(name, "")) for row in rows for name in AMOUNTS)
    return set(filter(None, signs))


def _is_no_sitting(row: Row) -> bool:
    """Whether a row only heads a night, or sums one up."""
    has_amounts = any(row.cells.get(column) for column in AMOUNTS)
    return bool(_A_SUM.fullmatch(row.cells.get("player", ""))) or not has_amounts


FORM = TableForm(
    description="poker ledgers (PokerNow's, or columns date, player, buy-in, cash-out)",
    columns=_TELLTALES,
    may_repeat=_TELLTALES,
    other_names={"player", "date", "title", "competition", "currency", "rebuy"},
    options=LedgerOptions,
    also_takes={"competition", "dates"},
    read=read,
)
