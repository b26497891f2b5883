"""The state of a poker table, and how each event changes it."""

from collections.abc import Iterable
from typing import NamedTuple

from scorelog.domain.corrections import with_players
from scorelog.domain.players import Player, name_key
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.messages import (
    CardsShown,
    HandsCompared,
    PlayersJoined,
    PokerEvent,
    TableAmended,
    TableClosed,
)
from scorelog.domain.poker.payments import Payment, payments_for
from scorelog.domain.poker.rules import RuleSet
from scorelog.domain.poker.showdown import as_paid

Figures = tuple[tuple[Player, int], ...]


class Table(NamedTuple):
    rules: RuleSet
    wins: tuple[int, int] = (0, 0)
    ties: int = 0
    showdowns: int = 0
    totals: Figures = ()
    last: HandsCompared | CardsShown | None = None
    hands: Figures = ()
    """How many showdowns each player was dealt into."""
    payments: tuple[Payment, ...] | None = None
    """Set once the table is closed."""
    apart: tuple[str, ...] = ()
    """The keys of names that have had two seats in one hand, and so are more than one person's."""
    about: TableAmended = TableAmended()
    antes: Figures = ()
    """Who sat in the latest showdown, in order, and what each paid as an ante."""

    @property
    def closed(self) -> bool:
        return self.payments is not None

    def key_of(self, name: str) -> str:
        """`Ann` and `ann` are one person, unless they have played each other."""
        return f"={name}" if (key := name_key(name)) in self.apart else key

    @property
    def people(self) -> dict[str, Player]:
        """Each player as they first sat down, by `key_of` their name."""
        return {self.key_of(player.name): player for player, _ in reversed(self.totals)}

    @property
    def balances(self) -> dict[Player, int]:
        people = self.people
        return dict(_summed((people[self.key_of(p.name)], chips) for p, chips in self.totals))

    def seating(self, players: Iterable[Player]) -> "Table":
        """Return the table as it knows that each of these players is another person."""
        keys = [name_key(player.name) for player in players]
        if len(set(keys)) == len(keys):
            return self
        shared = {key for key in keys if keys.count(key) > 1}
        return self._replace(apart=tuple(sorted({*self.apart, *shared})))


def evolve(table: Table, event: PokerEvent) -> Table:
    if isinstance(event, TableAmended):
        return table._replace(about=event)
    if isinstance(event, TableClosed):
        return table._replace(payments=tuple(event.payments))
    if isinstance(event, PlayersJoined):
        return join(with_players(table, lambda it: event.person if it in event.names else it))
    if isinstance(event, HandsCompared):
        first, second = map(evaluators(table.rules)[0].strength, event.hands)
        wins = (table.wins[0] + (first > second), table.wins[1] + (second > first))
        return table._replace(wins=wins, ties=table.ties + (first == second), last=event)
    paid = zip(event.seats, payouts_of(table.rules, event), strict=True)
    nets = ((seat.player, payout - seat.bet - seat.ante) for seat, payout in paid)
    return table.seating(seat.player for seat in event.seats)._replace(
        showdowns=table.showdowns + 1,
        totals=_summed((*table.totals, *nets)),
        hands=_summed((*table.hands, *((seat.player, 1) for seat in event.seats))),
        last=event,
        antes=tuple((seat.player, seat.ante) for seat in event.seats),
    )


def payouts_of(rules: RuleSet, shown: CardsShown) -> list[int]:
    return shown.payouts or as_paid(rules, shown.board, shown.seats, shown.dead, None).payouts


def join(table: Table) -> Table:
    """At a closed table, two players who turn out to be one are squared up afresh."""
    joined = table._replace(totals=_summed(table.totals), hands=_summed(table.hands))
    parties = {who for paid in table.payments or () for who in (paid.payer, paid.payee)}
    has_namesakes = len(joined.people) < len(joined.totals) or not parties <= {*joined.balances}
    if table.closed and (len(joined.totals) < len(table.totals) or has_namesakes):
        return joined._replace(payments=tuple(payments_for(joined.balances)))
    return joined


def _summed(figures: Iterable[tuple[Player, int]]) -> Figures:
    sums: dict[Player, int] = {}
    for player, figure in figures:
        sums[player] = sums.get(player, 0) + figure
    return tuple(sums.items())
