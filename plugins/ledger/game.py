"""A night as it is shown, and its decider."""

from collections import Counter
from decimal import Decimal

from pydantic import ConfigDict, Field

from scorelog.plugins import Game, Standing, Value, View
from scorelog.plugins.ledger import decisions, messages
from scorelog.plugins.ledger.night import NOTHING, Night, evolve, initial, join


class ShownAccount(Value):
    name: str
    id: str | None
    bought_in: Decimal
    buy_ins: int = Field(description="How many made that up, or 0 if it was given as a total.")
    cashed_out: Decimal
    seated: bool = Field(description="Whether they have not cashed out since they last bought in.")
    share: Decimal = Field(description="Their part of a difference that was shared out.")
    net: Decimal


class MoneyPayment(Value):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    payer: str = Field(alias="from")
    to: str
    amount: Decimal


class NightView(messages.Terms, View):
    players: list[ShownAccount]
    net: dict[str, Decimal]
    bought_in: Decimal
    on_table: Decimal = Field(description="Buy-ins less cash-outs. Once closed, what was shared.")
    closed: bool
    shared: messages.Sharing | None
    payments: list[MoneyPayment] = Field(description="Once the night is closed.")


def view(night: Night) -> NightView:
    money, seen, names = night.currency.rounded, Counter[str](), {}
    for player in (account.player for account in night.accounts):
        seen[player.name] += 1
        names[player] = player.name + f" ({seen[player.name]})" * (seen[player.name] > 1)
    players = [
        ShownAccount(
            name=names[it.player],
            id=it.player.id,
            bought_in=money(it.bought_in),
            buy_ins=it.buy_ins,
            cashed_out=money(it.cashed_out),
            seated=it.is_seated and not night.closed,
            share=money(it.share),
            net=money(it.net),
        )
        for it in night.accounts
    ]
    return NightView(
        **dict(night.terms),
        summary=_summary(night),
        players=players,
        net={account.name: account.net for account in players},
        bought_in=money(sum((account.bought_in for account in players), NOTHING)),
        on_table=money(night.on_table),
        closed=night.closed,
        shared=night.shared,
        payments=[
            MoneyPayment(**{"from": names[it.payer]}, to=names[it.payee], amount=money(it.amount))
            for it in night.payments or ()
        ],
    )


def _summary(night: Night) -> str:
    count, money = len(night.accounts), night.currency.rounded
    if night.closed and count:
        best = max(night.accounts, key=lambda account: account.net)
        news = f"{best.player.name} {money(best.net):+} {night.currency.code} (closed)"
    else:
        news = f"{money(night.on_table)} {night.currency.code} on the table"
    name = " ".join(str(part) for part in (night.terms.title, night.terms.date) if part)
    return f"{name or 'Poker night'}: {count} player{'s' * (count != 1)}, {news}"


def standing(night: Night) -> Standing:
    nets = " ".join(f"{night.currency.rounded(account.net):+}" for account in night.accounts)
    return Standing(
        finished=night.closed,
        players=[account.player for account in night.accounts],
        score=f"{nets} {night.currency.code}",
        tags=["poker", "night"],
        **night.terms.details,
    )


GAME = Game(
    opening=messages.OpenNight,
    opened=messages.NightOpened,
    commands=messages.NightCommand,
    events=messages.NightEvent,
    state=Night,
    open=decisions.open_night,
    initial=initial,
    decide=decisions.decide,
    evolve=evolve,
    view=view,
    standing=standing,
    join=join,
    redo=decisions.redo,
)
