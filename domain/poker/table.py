"""A poker table as a game: it takes comparisons and showdowns for ever, and keeps the totals."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from scorelog.domain.errors import Malformed, Refused, in_field
from scorelog.domain.game import Context, Game, Standing
from scorelog.domain.messages import Event, View
from scorelog.domain.players import Player, as_named
from scorelog.domain.poker import results
from scorelog.domain.poker.cards import require_distinct
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.hand import require_hand
from scorelog.domain.poker.messages import (
    CardsShown,
    CompareHands,
    HandsCompared,
    OpenTable,
    SettleShowdown,
    TableOpened,
)
from scorelog.domain.poker.rules import RuleSet
from scorelog.domain.poker.showdown import Seat, settle

MOST_PLAYERS = 100


class Table(NamedTuple):
    rules: RuleSet
    wins: tuple[int, int] = (0, 0)
    ties: int = 0
    showdowns: int = 0
    totals: tuple[tuple[Player, int], ...] = ()
    last: HandsCompared | CardsShown | None = None
    hands: tuple[tuple[Player, int], ...] = ()
    """How many showdowns each player was dealt into."""


class TableView(View):
    rules: RuleSet
    wins: tuple[int, int] = Field(description="Comparisons won by the first and the second hand.")
    ties: int
    showdowns: int
    totals: dict[str, int] = Field(description="Each player's payouts less their bets.")
    last: results.Comparison | results.Showdown | None


def decide(
    table: Table, command: CompareHands | SettleShowdown, context: Context
) -> list[HandsCompared | CardsShown]:
    if isinstance(command, CompareHands):
        for at, hand in enumerate(command.hands):
            with in_field("hands", at):
                require_hand(hand, table.rules)
        return [HandsCompared.model_construct(hands=command.hands)]
    seats = [
        Seat.model_construct(**dict(seat), player=context.player(seat.name or f"Seat {number}"))
        for number, seat in enumerate(command.seats, 1)
    ]
    _require_a_fair_deal(table.rules, command, seats)
    if len(dict(table.totals).keys() | {seat.player for seat in seats}) > MOST_PLAYERS:
        raise Refused(
            f"A table keeps totals for {MOST_PLAYERS} players. Open another.",
            code="table_full",
            limit=MOST_PLAYERS,
        )
    board, dead = command.board, command.dead
    payouts = settle(table.rules, board, seats, dead).payouts
    return [CardsShown.model_construct(board=board, seats=seats, dead=dead, payouts=payouts)]


def redo(table: Table, made: Sequence[TableOpened | HandsCompared | CardsShown]) -> Sequence[Event]:
    match event := made[0]:
        case TableOpened():
            return [event]
        case HandsCompared():
            return decide(table, CompareHands(**event.model_dump()), Context.recalling())
    seats = [s.model_dump(exclude={"player"}) | {"name": as_named(s.player)} for s in event.seats]
    command = SettleShowdown(seats=seats, **event.model_dump(include={"board", "dead"}))
    [again] = decide(table, command, Context.recalling(seat.player for seat in event.seats))
    return [again.model_copy(update={"payouts": None}) if event.payouts is None else again]


def _require_a_fair_deal(rules: RuleSet, command: SettleShowdown, seats: list[Seat]) -> None:
    live = [seat for seat in seats if not seat.folded]
    if not live:
        raise Malformed(
            "Every seat has folded, so nobody can win the pot.", code="everybody_folded"
        )
    dealt = list(command.board)
    with in_field("board"):
        rules.require_board(command.board, complete=len(live) > 1)
        require_distinct(dealt, "at this table")
        rules.require_in_deck(command.board)
    for at, seat in enumerate(seats):
        if seat.player.name in (earlier.player.name for earlier in seats[:at]):
            with in_field("seats", at, "name"):
                raise Malformed(
                    "Two seats have the same name, so their totals would be mixed.",
                    code="seat_name_repeated",
                    name=seat.player.name,
                )
        dealt += seat.cards
        with in_field("seats", at, "cards"):
            if not seat.folded and (seat.cards or len(live) > 1):
                rules.require_hole_cards(seat.cards, seat.player.name)
            require_distinct(dealt, "at this table")
            rules.require_in_deck(seat.cards)


def evolve(table: Table, event: HandsCompared | CardsShown) -> Table:
    if isinstance(event, HandsCompared):
        first, second = map(evaluators(table.rules)[0].strength, event.hands)
        wins = (table.wins[0] + (first > second), table.wins[1] + (second > first))
        return table._replace(wins=wins, ties=table.ties + (first == second), last=event)
    totals, hands = dict(table.totals), dict(table.hands)
    for seat, payout in zip(event.seats, payouts_of(table.rules, event), strict=True):
        totals[seat.player] = totals.get(seat.player, 0) + payout - seat.bet
        hands[seat.player] = hands.get(seat.player, 0) + 1
    return table._replace(
        showdowns=table.showdowns + 1,
        totals=tuple(totals.items()),
        hands=tuple(hands.items()),
        last=event,
    )


def payouts_of(rules: RuleSet, shown: CardsShown) -> list[int]:
    return shown.payouts or settle(rules, shown.board, shown.seats, shown.dead).payouts


def join(table: Table) -> Table:
    return table._replace(totals=_summed(table.totals), hands=_summed(table.hands))


def _summed(figures: Sequence[tuple[Player, int]]) -> tuple[tuple[Player, int], ...]:
    sums: dict[Player, int] = {}
    for player, figure in figures:
        sums[player] = sums.get(player, 0) + figure
    return tuple(sums.items())


def view(table: Table) -> TableView:
    last: results.Comparison | results.Showdown | None = None
    summary = "no hand yet"
    match table.last:
        case HandsCompared(hands=hands):
            last = results.comparison(table.rules, hands)
            summary = f"hand 1 won {table.wins[0]}, hand 2 won {table.wins[1]}, {table.ties} tied"
        case CardsShown(board=board, seats=seats, dead=dead):
            last = results.showdown(table.rules, board, seats, dead)
            winners = ", ".join(last.names[seat - 1] for seat in last.winners)
            summary = f"showdown {table.showdowns} won by {winners}"
    totals: dict[str, int] = {}
    for player, chips in table.totals:
        totals[player.name] = totals.get(player.name, 0) + chips
    return TableView(
        summary=f"{table.rules.name}: {summary}",
        rules=table.rules,
        wins=table.wins,
        ties=table.ties,
        showdowns=table.showdowns,
        totals=totals,
        last=last,
    )


GAME = Game(
    opening=OpenTable,
    opened=TableOpened,
    commands=CompareHands | SettleShowdown,
    events=HandsCompared | CardsShown,
    state=Table,
    open=lambda opening, context: TableOpened(kind=opening.kind, rules=opening.rules),
    initial=lambda opened: Table(opened.rules),
    decide=decide,
    evolve=evolve,
    view=view,
    standing=lambda table: Standing(players=[player for player, _ in table.totals]),
    join=join,
    redo=redo,
    revision=2,
)
