"""Which commands a night accepts, and the events that they make."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce

from more_itertools import map_reduce

from scorelog.plugins import Context, Event, Malformed, Player, Refused, in_field
from scorelog.plugins.ledger import messages
from scorelog.plugins.ledger.messages import NightCommand, NightEvent, NightOpened, Sharing
from scorelog.plugins.ledger.money import Currency, currency_of
from scorelog.plugins.ledger.night import Night, evolve, is_same_person

MOST_PLAYERS = 100


def open_night(opening: messages.OpenNight, context: Context) -> NightOpened:
    currency = currency_of(opening.currency)
    usual = opening.usual_buy_in and _exactly(currency, opening.usual_buy_in, "usual_buy_in")
    return NightOpened(
        kind=opening.kind,
        currency=currency.code,
        decimals=currency.decimals,
        usual_buy_in=usual or None,
        **opening.details,
    )


def decide(night: Night, command: NightCommand, context: Context) -> list[NightEvent]:
    if isinstance(command, messages.AmendNight):
        return _amend(night, command)
    if isinstance(command, messages.ReopenNight):
        if not night.closed:
            raise Refused("This night is open already.", code="night_is_open")
        return [messages.NightReopened()]
    if night.closed:
        raise Refused("This night is closed. Reopen it first.", code="night_closed")
    if isinstance(command, messages.CloseNight):
        return _close(night, command.share, context)
    may_be_new = isinstance(command, messages.BuyIn | messages.SetTotals)
    with in_field("player"):
        player = _who(night, command.player, context, may_be_new)
    if isinstance(command, messages.RemovePlayer):
        return [messages.PlayerRemoved(player=player)]
    amounts = {
        name: _exactly(night.currency, given, name)
        for name, given in command
        if isinstance(given, Decimal)
    }
    if isinstance(command, messages.SetTotals):
        return [messages.TotalsSet(player=player, **amounts)]
    if isinstance(command, messages.CashOut):
        return [messages.CashedOut(player=player, **amounts)]
    if not command.amount:
        with in_field("amount"):
            raise Malformed("A buy-in is more than nothing.", code="buy_in_of_nothing")
    return [messages.BoughtIn(player=player, **amounts)]


_CAUSES = {
    messages.BoughtIn: messages.BuyIn,
    messages.CashedOut: messages.CashOut,
    messages.TotalsSet: messages.SetTotals,
    messages.PlayerRemoved: messages.RemovePlayer,
}


def redo(night: Night, made: Sequence[NightOpened | NightEvent]) -> Sequence[Event]:
    """A currency keeps the decimals that it had, since ISO 4217 changes."""
    match event := made[0]:
        case NightOpened():
            return [event]
        case messages.NightAmended():
            _require_amounts_fit(night, Currency(event.currency, event.decimals))
            return [event]
        case messages.NightClosed() | messages.AccountsJoined():
            joinings = (it for it in made if isinstance(it, messages.AccountsJoined))
            people = {player: it.person for it in joinings for player in it.players}
            context = replace(Context.recalling(), who=lambda player: people.get(player, player))
            return decide(night, messages.CloseNight(share=dict(made[-1]).get("shared")), context)
        case messages.NightReopened():
            return decide(night, messages.ReopenNight(), Context.recalling())
    said = dict(event) | {"player": event.player.id or event.player.name}
    return decide(night, _CAUSES[type(event)](**said), Context.recalling([event.player]))


def _who(night: Night, given: str, context: Context, may_be_new: bool) -> Player:
    players = [account.player for account in night.accounts]
    if exact := [it for it in players if given == (it.id or it.name)]:
        return exact[0]
    player = context.player(given)
    found = [it for it in players if is_same_person(it, player)]
    if len(found) > 1:
        detail = f'More than one player of this night is "{given}". Give an id.'
        raise Refused(detail, code="name_is_shared", given=given)
    if not found and not may_be_new:
        detail = f'"{player.name}" has not bought in.'
        raise Refused(detail, code="never_bought_in", name=player.name)
    if not found and len(players) >= MOST_PLAYERS:
        detail = f"A night has at most {MOST_PLAYERS} players."
        raise Refused(detail, code="night_full", limit=MOST_PLAYERS)
    return found[0] if found else player


def _close(night: Night, share: Sharing | None, context: Context) -> list[NightEvent]:
    if (left := night.currency.rounded(night.on_table)) and not share:
        problem = "is still on the table" if left > 0 else "more was cashed out than bought in"
        raise Refused(
            f"The night does not add up: {abs(left)} {night.currency.code} {problem}.",
            code="does_not_add_up",
            on_table=str(left),
            currency=night.currency.code,
        )
    people = map_reduce((account.player for account in night.accounts), context.who)
    joinings = [
        messages.AccountsJoined(players=players, person=person)
        for person, players in people.items()
        if len(players) > 1
    ]
    return [*joinings, reduce(evolve, joinings, night).closing(share)]


def _amend(night: Night, command: messages.AmendNight) -> list[NightEvent]:
    terms = command.applied_to(night.terms)
    currency = currency_of(command.currency) if command.currency else night.currency
    with in_field("currency"):
        _require_amounts_fit(night, currency)
    usual = terms.usual_buy_in and _exactly(currency, terms.usual_buy_in, "usual_buy_in")
    changes = {"currency": currency.code, "decimals": currency.decimals}
    terms = terms.model_copy(update=changes | {"usual_buy_in": usual or None})
    return [] if terms == night.terms else [terms]


def _require_amounts_fit(night: Night, currency: Currency) -> None:
    for it in night.accounts:
        for amount in (it.bought_in, it.cashed_out, it.share):
            currency.exactly(amount.normalize())


def _exactly(currency: Currency, amount: Decimal, field: str) -> Decimal:
    with in_field(field):
        return currency.exactly(amount)
