"""Which commands a poker table accepts, and the events that they make."""

from collections.abc import Sequence
from functools import reduce

from more_itertools import map_reduce

from scorelog.domain.details import AmendDetails
from scorelog.domain.errors import Malformed, Refused, in_field
from scorelog.domain.game import Context
from scorelog.domain.messages import Event
from scorelog.domain.payments import fewest_payments, largest_first
from scorelog.domain.players import Player, as_named, name_key
from scorelog.domain.poker.cards import require_distinct
from scorelog.domain.poker.hand import require_hand
from scorelog.domain.poker.messages import (
    CardsShown,
    CloseTable,
    CompareHands,
    HandsCompared,
    PlayersJoined,
    PokerCommand,
    PokerEvent,
    SettleShowdown,
    TableAmended,
    TableClosed,
    TableOpened,
)
from scorelog.domain.poker.payments import payments_for
from scorelog.domain.poker.rules import RuleSet
from scorelog.domain.poker.showdown import Seat, as_paid, settle
from scorelog.domain.poker.table import Table, evolve

MOST_PLAYERS = 100


def decide(table: Table, command: PokerCommand, context: Context) -> list[PokerEvent]:
    if isinstance(command, AmendDetails):
        amended = command.applied_to(table.about)
        return [] if amended == table.about else [amended]
    _require_open(table)
    if isinstance(command, CloseTable):
        joins = _joins(table, [], context)
        return [*joins, TableClosed(payments=payments_for(reduce(evolve, joins, table).balances))]
    if isinstance(command, CompareHands):
        for at, hand in enumerate(command.hands):
            with in_field("hands", at):
                require_hand(hand, table.rules)
        return [HandsCompared.model_construct(hands=command.hands)]
    names = (seat.name or f"Seat {number}" for number, seat in enumerate(command.seats, 1))
    named = list(map(context.player, names))
    joins = _joins(table, named, context)
    table = reduce(evolve, joins, table)
    named = [next((it.person for it in joins if p in it.names), p) for p in named]
    seated = table.seating(named)
    spelt = {key: player for key, player in seated.people.items() if not player.id}
    players = [p if p.id else spelt.get(seated.key_of(p.name), p) for p in named]
    _require_different_names(players)
    return [*joins, _settle(table, command, players)]


def _joins(table: Table, seated: Sequence[Player], context: Context) -> list[PlayersJoined]:
    """Find who has two names at the table, or would have, since they were renamed or merged."""
    if not table.totals:
        return []
    people = map_reduce(dict.fromkeys([*dict(table.totals), *seated]), context.who)
    return [
        PlayersJoined(names=names, person=person)
        for person, names in people.items()
        if len({name_key(player.name) for player in names}) > 1
        and sum(player in names for player in seated) < 2
    ]


def redo(table: Table, made: Sequence[TableOpened | PokerEvent]) -> Sequence[Event]:
    """Who is who lies outside the table, so a join is taken as it is."""
    joins = [event for event in made if isinstance(event, PlayersJoined)]
    return [*joins, *_redo(reduce(evolve, joins, table), made[-1])]


def _redo(table: Table, event: TableOpened | PokerEvent) -> Sequence[Event]:
    """Earlier releases always or never told `Ann` from `ann`, and paid and squared up otherwise."""
    match event:
        case PlayersJoined():
            return []
        case TableOpened() | TableAmended():
            return [event]
        case TableClosed():
            _require_open(table)
            closings = [
                TableClosed(payments=payments_for(people.balances, settle))
                for people in (table, table._replace(apart=()))
                for settle in (fewest_payments, largest_first)
            ]
            return [event] if event in closings else closings[:1]
        case HandsCompared():
            return decide(table, CompareHands(**event.model_dump()), Context.recalling())
    _require_open(table)
    seats = [s.model_dump(exclude={"player"}) | {"name": as_named(s.player)} for s in event.seats]
    command = SettleShowdown(seats=seats, **event.model_dump(include={"board", "dead"}))
    players = [seat.player for seat in event.seats]
    _require_different_names(players)
    again = _settle(table, command, players)
    if again.payouts == event.payouts:
        return [again]
    paid = as_paid(table.rules, event.board, event.seats, event.dead, event.payouts).payouts
    return [event if event.payouts in (None, paid) else again]


def _settle(table: Table, command: SettleShowdown, players: Sequence[Player]) -> CardsShown:
    seats = [
        Seat.model_construct(**dict(seat), player=player)
        for seat, player in zip(command.seats, players, strict=True)
    ]
    _require_a_fair_deal(table.rules, command, seats)
    if len({*dict(table.totals), *players}) > MOST_PLAYERS:
        raise Refused(
            f"A table keeps totals for {MOST_PLAYERS} players. Open another.",
            code="table_full",
            limit=MOST_PLAYERS,
        )
    board, dead = command.board, command.dead
    payouts = settle(table.rules, board, seats, dead).payouts
    return CardsShown.model_construct(board=board, seats=seats, dead=dead, payouts=payouts)


def _require_open(table: Table) -> None:
    if table.closed:
        raise Refused("This table is closed. Undo opens it again.", code="table_closed")


def _require_different_names(players: Sequence[Player]) -> None:
    keys = [player.name for player in players]
    for at, player in enumerate(players):
        if keys[at] in keys[:at]:
            with in_field("seats", at, "name"):
                raise Malformed(
                    "Two seats have the same name, so their totals would be mixed.",
                    code="seat_name_repeated",
                    name=player.name,
                )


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
        dealt += seat.cards
        with in_field("seats", at, "cards"):
            if not seat.folded and (seat.cards or len(live) > 1):
                rules.require_hole_cards(seat.cards, seat.player.name)
            require_distinct(dealt, "at this table")
            rules.require_in_deck(seat.cards)
