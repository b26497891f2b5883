"""Importing nights from PokerNow's ledger export, or from a host's own sheet."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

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
from scorelog.plugins.ledger.cells import amount_in, currency_in, decimal_marks
from scorelog.plugins.ledger.comparing import compare
from scorelog.plugins.ledger.decisions import MOST_PLAYERS
from scorelog.plugins.ledger.messages import CloseNight, OpenNight, SetTotals
from scorelog.plugins.ledger.money import Currency, CurrencyCode, currency_of
from scorelog.plugins.ledger.night import NOTHING

USUAL_CURRENCY = "EUR"
_HEADERS = {
    "player": "playernickname name nickname spieler jugador nombre",
    "date": "night day datum fecha",
    "buyin": "buyins boughtin totalbuyin in einkauf entrada",
    "rebuy": "rebuys",
    "cashout": "buyout cashouts cashedout out auszahlung salida",
    "net": "profit winnings gewinn neto",
    "competition": "season",
}
_AMOUNTS = ("buyin", "rebuy", "cashout", "stack", "nitescrow", "net")
_TELLTALES = {"buyin", "buyins", "boughtin", "totalbuyin", "cashout", "cashedout", "buyout", "net"}
_TELLTALES |= {"profit", "winnings", "einkauf", "auszahlung", "gewinn", "entrada", "salida", "neto"}


class LedgerOptions(Value):
    cents: bool | None = Field(default=None, description="A ledger's amounts are hundredths.")
    currency: CurrencyCode | None = Field(default=None, description="That of a ledger.")


class Sitting(NamedTuple):
    name: str
    id: str
    bought_in: Decimal
    cashed_out: Decimal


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
    table = table.renamed(known)
    if "net" not in known:
        table.require({"buyin", "cashout"}, "a poker ledger")
    return _Sheet(table, job).nights()


def _only_nets(table: Table, known: dict[str, str]) -> bool:
    """A sheet of another game may have a column `net` too, among others that a ledger has not."""
    return "net" in known and {"winner", "score", "server"}.isdisjoint(table.columns)


class _Sheet:
    def __init__(self, table: Table, job: Any) -> None:
        self._job, self._rows = job, list(table.rows())
        self._is_export = "sessionstartat" in table.columns
        self._has_buy_ins, self._has_cash_outs = (
            it in table.columns for it in ("buyin", "cashout")
        )
        cells = [row.cells for row in self._rows]
        self._marks = decimal_marks(row.get(name, "") for row in cells for name in _AMOUNTS)
        shown = day_comes_first(row.get("date", "") for row in cells)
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
            if row.problem or not _is_a_sum(row):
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
        totals = _by_person([self._sitting(row, currency) for row in rows])
        self._line = rows[0].line
        if difference := currency.rounded(
            sum((it.cashed_out - it.bought_in for it in totals), NOTHING)
        ):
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
        return Found(
            rows[0].line,
            opening,
            [*commands, CloseNight()],
            content=[str(day), title, figures],
            remark=self._doubt_about(totals),
            guessed=frozenset() if stated else {"currency"},
            assumed={} if stated else {"currency": USUAL_CURRENCY},
            recognise=compare,
        )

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
        signs = {currency_in(row.cells.get(name, "")) for row in rows for name in _AMOUNTS}
        found = sorted({currency_in(it) or it.upper() for it in named} or {*filter(None, signs)})
        if len(found) > 1:
            detail = f"A night has one currency, and this one has {' and '.join(found)}."
            raise Malformed(detail, code="currencies_mixed", given=found)
        given: str | None = self._job.currency
        return found[0] if found and (named or not given) else given

    def _sitting(self, row: Row, currency: Currency) -> Sitting:
        self._line = row.line
        if not row("player"):
            raise Malformed("The row has no player.", code="players_missing")
        marks = self._marks or ({*".,"} if currency.decimals == 3 else set())
        amounts = {
            name: currency.rounded(currency.exactly(it / 100 if self._job.cents else it))
            for name in _AMOUNTS
            if (it := amount_in(row(name), marks)) is not None
        }
        net, escrow = amounts.pop("net", None), amounts.pop("nitescrow", NOTHING)
        for amount in (amount for amount in amounts.values() if amount < 0):
            raise Malformed(
                f"An amount cannot be negative, as {amount} is.", code="negative_amount"
            )
        put_in = amounts.get("buyin", NOTHING) + amounts.get("rebuy", NOTHING)
        taken = amounts.get("cashout", NOTHING) + amounts.get("stack", NOTHING)
        if net is not None and not (self._has_buy_ins and self._has_cash_outs):
            put_in = put_in if self._has_buy_ins else max(taken - net, NOTHING)
            taken = put_in + net
        elif net is not None and escrow and net == taken + escrow - put_in:
            taken += escrow
        elif net is not None and net != taken - put_in:
            detail = f"The net is {net}, but {taken} less {put_in} is {taken - put_in}."
            raise Malformed(detail, code="wrong_net", given=str(net), expected=str(taken - put_in))
        return Sitting(row("player"), row("playerid"), put_in, taken)

    def _doubt_about(self, totals: Sequence[Sitting]) -> Remark | None:
        if not self._is_export or self._job.cents or any(it.bought_in % 100 for it in totals):
            return None
        note = "Its amounts were read as whole units. If they are cents, give --cents and --update."
        return Remark(note, "may_be_cents", {})


def _is_a_sum(row: Row) -> bool:
    """Whether a row only heads a night, or sums one up."""
    name = row.cells.get("player", "").lower().rstrip(":")
    has_amounts = any(row.cells.get(column) for column in _AMOUNTS)
    return name in ("total", "totals", "sum", "summe", "gesamt") or not has_amounts


def _by_person(sittings: Sequence[Sitting]) -> list[Sitting]:
    """Sum the rows that share a name or an id. A person is called as in the last of their rows."""
    people: list[tuple[set[str], Sitting]] = []
    for sitting in sittings:
        marks = {f"name {name_key(sitting.name)}", *filter(None, [sitting.id])}
        for known, other in [person for person in people if person[0] & marks]:
            people.remove((known, other))
            marks |= known
            sitting = sitting._replace(
                bought_in=sitting.bought_in + other.bought_in,
                cashed_out=sitting.cashed_out + other.cashed_out,
            )
        people.append((marks, sitting))
        if len(people) > 2 * MOST_PLAYERS:
            raise Malformed(
                f"A night has at most {MOST_PLAYERS} players.",
                code="night_full",
                limit=MOST_PLAYERS,
            )
    return [sitting for _, sitting in people]


FORM = TableForm(
    description="poker ledgers (PokerNow's, or columns date, player, buy-in, cash-out)",
    columns=_TELLTALES,
    may_repeat=_TELLTALES,
    other_names={"player", "date", "title", "competition", "currency", "rebuy"},
    options=LedgerOptions,
    also_takes={"competition", "dates"},
    read=read,
)
