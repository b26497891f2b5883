"""The state of a night, and how each event changes it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from scorelog.plugins import Player, fewest_payments, name_key
from scorelog.plugins.ledger import messages
from scorelog.plugins.ledger.messages import NightEvent, Payment, Sharing
from scorelog.plugins.ledger.money import Currency, shares_of

NOTHING = Decimal(0)


class Account(NamedTuple):
    player: Player
    bought_in: Decimal = NOTHING
    cashed_out: Decimal = NOTHING
    buy_ins: int = 0
    is_seated: bool = True
    share: Decimal = NOTHING
    """Their part of the difference, where the night was closed with one."""

    @property
    def net(self) -> Decimal:
        return self.cashed_out - self.bought_in + self.share


class Night(NamedTuple):
    terms: messages.NightAmended
    accounts: tuple[Account, ...] = ()
    payments: tuple[Payment, ...] | None = None
    """Set while the night is closed."""
    shared: Sharing | None = None
    apart: tuple[Account, ...] = ()
    """The accounts as they were, if the closing has joined some. Reopening parts them again."""

    @property
    def closed(self) -> bool:
        return self.payments is not None

    @property
    def currency(self) -> Currency:
        return Currency(self.terms.currency, self.terms.decimals)

    @property
    def on_table(self) -> Decimal:
        return sum((it.bought_in - it.cashed_out for it in self.accounts), NOTHING)

    def account_of(self, player: Player) -> Account:
        return next((it for it in self.accounts if it.player == player), Account(player))

    def with_account(self, account: Account) -> "Night":
        accounts = {it.player: it for it in (*self.accounts, account)}
        return self._replace(accounts=tuple(accounts.values()))

    def with_shares(self, shares: Sequence[Decimal]) -> "Night":
        parts = zip(self.accounts, shares or [NOTHING] * len(self.accounts), strict=True)
        return self._replace(accounts=tuple(it._replace(share=share) for it, share in parts))

    def closing(self, share: Sharing | None) -> messages.NightClosed:
        """Share out what is on the table, if anything is, and square up."""
        currency = self.currency
        if not (share and (left := currency.units_in(self.on_table))):
            return messages.NightClosed(payments=self._payments())
        winnings = [max(currency.units_in(it.cashed_out - it.bought_in), 0) for it in self.accounts]
        weights = winnings if share == "winners" and any(winnings) else [1] * len(winnings)
        shares = list(map(currency.amount_of, shares_of(left, weights)))
        payments = self.with_shares(shares)._payments()
        return messages.NightClosed(shared=share, shares=shares, payments=payments)

    def _payments(self) -> list[Payment]:
        balances = {it.player: self.currency.units_in(it.net) for it in self.accounts}
        return [
            Payment(payer=payer, payee=payee, amount=self.currency.amount_of(units))
            for payer, payee, units in fewest_payments(balances)
        ]


def key_of(person: Player) -> str:
    """Return what a person is told apart by, across nights."""
    return person.id or name_key(person.name)


def is_same_person(one: Player, other: Player) -> bool:
    """A name is one person, unless two registered players have it."""
    return one.id == other.id if one.id and other.id else name_key(one.name) == name_key(other.name)


def initial(opened: messages.NightOpened) -> Night:
    return Night(messages.NightAmended(**opened.model_dump(exclude={"kind"})))


def evolve(night: Night, event: NightEvent) -> Night:
    match event:
        case messages.NightAmended():
            return night._replace(terms=event)
        case messages.NightClosed():
            closed = night._replace(payments=tuple(event.payments), shared=event.shared)
            return closed.with_shares(event.shares)
        case messages.NightReopened():
            return join(Night(night.terms, night.apart or night.accounts)).with_shares(())
        case messages.AccountsJoined():
            named = (
                it._replace(player=event.person) if it.player in event.players else it
                for it in night.accounts
            )
            return join(night._replace(accounts=tuple(named), apart=night.apart or night.accounts))
        case messages.PlayerRemoved():
            others = (it for it in night.accounts if it.player != event.player)
            return night._replace(accounts=tuple(others))
    return night.with_account(_booked(night.account_of(event.player), event))


def _booked(
    account: Account, event: messages.BoughtIn | messages.CashedOut | messages.TotalsSet
) -> Account:
    if isinstance(event, messages.BoughtIn):
        bought_in, count = account.bought_in + event.amount, account.buy_ins + 1
        return account._replace(bought_in=bought_in, buy_ins=count, is_seated=True)
    if isinstance(event, messages.CashedOut):
        return account._replace(cashed_out=account.cashed_out + event.amount, is_seated=False)
    count = account.buy_ins if event.bought_in == account.bought_in else 0
    is_seated = event.cashed_out is None
    return Account(account.player, event.bought_in, event.cashed_out or NOTHING, count, is_seated)


def join(night: Night) -> Night:
    """Make one account of those that a rename has shown to be one person's, and square up anew."""
    accounts: list[Account] = []
    for account in night.accounts:
        twins = (at for at, it in enumerate(accounts) if is_same_person(it.player, account.player))
        if (at := next(twins, None)) is None:
            accounts.append(account)
        else:
            accounts[at] = _as_one(accounts[at], account)
    joined = night._replace(accounts=tuple(accounts))
    if night.closed and len(accounts) < len(night.accounts):
        return evolve(joined, joined.closing(night.shared))
    return joined


def _as_one(first: Account, second: Account) -> Account:
    return Account(
        second.player if second.player.id else first.player,
        first.bought_in + second.bought_in,
        first.cashed_out + second.cashed_out,
        first.buy_ins + second.buy_ins,
        first.is_seated and second.is_seated,
    )
