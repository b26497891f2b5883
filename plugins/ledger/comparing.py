"""Whether a night in a file is one that is stored, and what would make the two agree."""

from decimal import Decimal
from typing import Any

from scorelog.plugins import Command, Difference, Found, PlayedGame, Player, Remark, name_key
from scorelog.plugins.ledger.messages import (
    AmendNight,
    CloseNight,
    RemovePlayer,
    ReopenNight,
    SetTotals,
)
from scorelog.plugins.ledger.night import NOTHING, Account, Night, key_of

MOST_TOLD = 5


def compare(found: Found, game: PlayedGame) -> Difference | Remark | None:
    night: Night = game.state
    rows = [command for command in found.commands if isinstance(command, SetTotals)]
    theirs = {key_of(game.who(Player(name=row.player))): row for row in rows}
    ours = {key_of(game.who(account.player)): account for account in night.accounts}
    if 2 * len(ours.keys() & theirs) < max(len(ours), len(theirs)):
        return None
    nets = {key: it.net for key, it in ours.items()} == {
        key: _net(it) for key, it in theirs.items()
    }
    if game.id == found.id or _is_that_night(found, night, nets):
        return _difference(found, night, ours, theirs)
    if not nets and night.terms.date != dict(found.opening)["date"]:
        return None
    note = f'It is new, but much like "{game.view.summary}". If they are one, void "{game.id}".'
    return Remark(note, "like_another_night", {"game": game.id, "date": game.date})


def _is_that_night(found: Found, night: Night, has_its_nets: bool) -> bool:
    """It is of the same day, and no title says otherwise.

    An export's day is in UTC and its title is made up, so beside a typed night its nets decide.
    """
    opening, stored = dict(found.opening), night.terms
    titles = {name_key(title) for title in (opening["title"], stored.title) if title}
    if not (opening["date"] and stored.date):
        return has_its_nets and len(titles) < 2 and opening["date"] == stored.date
    days_apart = abs((opening["date"] - stored.date).days)
    is_of_an_export = [(it or "").startswith("PokerNow") for it in (opening["title"], stored.title)]
    if is_of_an_export.count(True) == 1 and has_its_nets:
        return bool(days_apart <= 1)
    return not days_apart and len(titles) < 2


def _difference(
    found: Found, night: Night, ours: dict[str, Account], theirs: dict[str, SetTotals]
) -> Difference:
    wanted = {
        key: _for(ours.get(key), row, "totals" in found.guessed) for key, row in theirs.items()
    }
    changed = {key: row for key, row in wanted.items() if not _agree(ours.get(key), row)}
    gone = [account for key, account in ours.items() if key not in theirs]
    corrections: list[Command] = []
    if changed or gone:
        corrections += [ReopenNight()] * night.closed
        corrections += (RemovePlayer(player=it.player.id or it.player.name) for it in gone)
        # Reopening drops the shares of a difference, which the file has in its amounts.
        corrections += (row for key, row in wanted.items() if key in changed or ours[key].share)
        corrections.append(CloseNight())
    details = {
        name: (getattr(night.terms, name), given)
        for name in ("competition", "currency")
        if (given := getattr(found.opening, name)) and name not in found.guessed
        if name_key(given) != name_key(getattr(night.terms, name) or "")
    }
    if details:
        corrections.append(AmendNight(**{name: given for name, (_, given) in details.items()}))
    stored = [*(ours[key] for key in changed if key in ours), *gone]
    scores = (
        _in_words([(it.player.name, it) for it in stored]),
        _in_words([(theirs[key].player, row) for key, row in changed.items()]),
    )
    return Difference(scores if changed or gone else None, details, corrections)


def _for(account: Account | None, row: SetTotals, has_only_nets: bool) -> SetTotals:
    """Return a row as it is meant for an account, whose buy-ins a net alone leaves as they are."""
    if not account:
        return row
    bought_in = max(account.bought_in, -_net(row)) if has_only_nets else row.bought_in
    player = account.player.id or account.player.name
    return SetTotals(player=player, bought_in=bought_in, cashed_out=bought_in + _net(row))


def _agree(account: Account | None, row: SetTotals) -> bool:
    return account is not None and (account.bought_in, account.net) == (row.bought_in, _net(row))


def _in_words(totals: list[tuple[str, Any]]) -> str:
    told = (f"{name} {it.bought_in} in and {it.cashed_out} out" for name, it in totals[:MOST_TOLD])
    return ", ".join(told) or "nobody else"


def _net(row: SetTotals) -> Decimal:
    return (row.cashed_out or NOTHING) - row.bought_in
