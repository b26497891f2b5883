"""A poker table as it is shown."""

from pydantic import ConfigDict, Field

from scorelog.domain.corrections import with_players
from scorelog.domain.details import Details
from scorelog.domain.game import Standing
from scorelog.domain.messages import Value, View
from scorelog.domain.poker import results
from scorelog.domain.poker.messages import CardsShown, HandsCompared
from scorelog.domain.poker.rules import RuleSet
from scorelog.domain.poker.showdown import as_paid
from scorelog.domain.poker.table import Table


class ShownPayment(Value):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    payer: str = Field(alias="from")
    to: str
    chips: int


class Seated(Value):
    name: str
    ante: int
    id: str | None = None


class TableView(Details, View):
    rules: RuleSet
    wins: tuple[int, int] = Field(description="Comparisons won by the first and the second hand.")
    ties: int
    showdowns: int
    totals: dict[str, int] = Field(description="Each player's payouts less their bets and antes.")
    last: results.Comparison | results.Showdown | None
    dead: int = Field(default=0, description="Chips that came from no seat: the totals' sum.")
    seated: list[Seated] = Field(default=[], description="The seats of the latest showdown.")
    closed: bool = False
    payments: list[ShownPayment] = Field(default=[], description="Once the table is closed.")
    from_dead: dict[str, int] = Field(
        default={}, description="Once it is closed, who takes the dead chips."
    )


def view(table: Table) -> TableView:
    last: results.Comparison | results.Showdown | None = None
    summary, people = "no hand yet", table.people
    match table.last:
        case HandsCompared(hands=hands):
            last = results.comparison(table.rules, hands)
            summary = f"hand 1 won {table.wins[0]}, hand 2 won {table.wins[1]}, {table.ties} tied"
        case CardsShown(board=board, seats=seats, dead=dead, payouts=payouts):
            seats = with_players(seats, lambda player: people[table.key_of(player.name)])
            settled = as_paid(table.rules, board, seats, dead, payouts)
            last = results.showdown(table.rules, board, seats, dead, settled)
            winners = ", ".join(last.names[seat - 1] for seat in last.winners)
            summary = f"showdown {table.showdowns} won by {winners}"
    totals = {player.name: chips for player, chips in table.balances.items()}
    payments = [
        ShownPayment(**{"from": paid.payer.name}, to=paid.payee.name, chips=paid.chips)
        for paid in table.payments or ()
    ]
    return TableView(
        summary=f"{table.rules.name}: {summary}" + " (closed)" * table.closed,
        **table.about.details,
        rules=table.rules,
        wins=table.wins,
        ties=table.ties,
        showdowns=table.showdowns,
        totals=totals,
        last=last,
        dead=sum(totals.values()),
        seated=[
            Seated(name=people[table.key_of(p.name)].name, ante=it, id=p.id)
            for p, it in table.antes
        ],
        closed=table.closed,
        payments=payments,
        from_dead=_still_owed(totals, payments) if table.closed else {},
    )


def _still_owed(totals: dict[str, int], payments: list[ShownPayment]) -> dict[str, int]:
    owed = {
        name: chips - sum(payment.chips for payment in payments if payment.to == name)
        for name, chips in totals.items()
    }
    return {name: chips for name, chips in owed.items() if chips > 0}


def standing(table: Table) -> Standing:
    only_compares = table.last is not None and not table.showdowns
    players = [player for player, _ in table.totals]
    name = table.rules.name or ""
    tags = [*name.split("-"), *["texas"] * (name == "holdem")]
    return Standing(table.closed, players, casual=only_compares, tags=tags, **table.about.details)
