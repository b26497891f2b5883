"""A row of a ledger, which is one player's sitting, and the people that a night's rows are."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from scorelog.plugins import Malformed, Row, Table, name_key
from scorelog.plugins.ledger.cells import amount_in, decimal_marks
from scorelog.plugins.ledger.decisions import MOST_PLAYERS
from scorelog.plugins.ledger.money import Currency
from scorelog.plugins.ledger.night import NOTHING

AMOUNTS = ("buyin", "rebuy", "cashout", "stack", "nitescrow", "net")


class Sitting(NamedTuple):
    name: str
    id: str
    bought_in: Decimal
    cashed_out: Decimal


class Sittings:
    def __init__(self, table: Table, rows: Sequence[Row], in_cents: bool) -> None:
        self._in_cents = in_cents
        self._has_buy_ins = "buyin" in table.columns
        self._has_cash_outs = "cashout" in table.columns
        self.has_only_nets = not (self._has_buy_ins or self._has_cash_outs)
        self._marks = decimal_marks(row.cells.get(name, "") for row in rows for name in AMOUNTS)

    def read(self, row: Row, currency: Currency) -> Sitting:
        if not row("player"):
            raise Malformed("The row has no player.", code="players_missing")
        marks = self._marks or ({*".,"} if currency.decimals == 3 else set())
        amounts = {
            name: currency.exactly(it / 100 if self._in_cents else it)
            for name in AMOUNTS
            if (it := amount_in(row(name), marks)) is not None
        }
        net, escrow = amounts.pop("net", None), amounts.pop("nitescrow", NOTHING)
        if (least := min(amounts.values(), default=NOTHING)) < 0:
            raise Malformed(f"An amount cannot be negative, as {least} is.", code="negative_amount")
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


def by_person(sittings: Sequence[Sitting]) -> list[Sitting]:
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
