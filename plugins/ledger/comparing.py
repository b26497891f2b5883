"""Whether a night in a file is one that is stored, and what would make the two agree."""

from typing import Any

from scorelog.plugins import Command, Difference, Found, PlayedGame, Player, name_key
from scorelog.plugins.ledger.messages import (
    AmendNight,
    CloseNight,
    RemovePlayer,
    ReopenNight,
    SetTotals,
)
from scorelog.plugins.ledger.night import Account, Night


def compare(found: Found, game: PlayedGame) -> Difference | None:
    """Two nights of one day are one if they share half their players, and no title says not."""
    night: Night = game.state
    opening: Any = found.opening
    rows = [command for command in found.commands if isinstance(command, SetTotals)]
    theirs = {_key(game, Player(name=row.player)): row for row in rows}
    ours = {_key(game, account.player): account for account in night.accounts}
    titles = {name_key(title) for title in (opening.title, night.terms.title) if title}
    is_alike = len(titles) < 2 and 2 * len(ours.keys() & theirs) >= max(len(ours), len(theirs))
    changed = {key: row for key, row in theirs.items() if not _agree(ours.get(key), row)}
    gone = [account for key, account in ours.items() if key not in theirs]
    if not is_alike and (changed or gone):
        return None

    details = {
        name: (getattr(night.terms, name), given)
        for name in ("competition", "currency")
        if (given := getattr(opening, name)) and name not in found.guessed
        if name_key(given) != name_key(getattr(night.terms, name) or "")
    }
    corrections: list[Command] = []
    if changed or gone:
        corrections += [ReopenNight()] * night.closed
        corrections += (RemovePlayer(player=it.player.id or it.player.name) for it in gone)
        for key, row in changed.items():
            player = ours[key].player if key in ours else Player(name=row.player)
            corrections.append(row.model_copy(update={"player": player.id or player.name}))
        corrections.append(CloseNight())
    stored = [*(ours[key] for key in changed if key in ours), *gone]
    scores = (
        ", ".join(f"{it.player.name} {it.net:+}" for it in stored[:5]) or "the others alone",
        ", ".join(f"{it.player} {_net(it):+}" for it in [*changed.values()][:5])
        or "the others alone",
    )
    if details:
        corrections.append(AmendNight(**{name: given for name, (_, given) in details.items()}))
    return Difference(scores if changed or gone else None, details, corrections)


def _key(game: PlayedGame, player: Player) -> str:
    person = game.who(player)
    return person.id or name_key(person.name)


def _net(row: SetTotals) -> Any:
    return (row.cashed_out or 0) - row.bought_in


def _agree(account: Account | None, row: SetTotals) -> bool:
    """The net decides, since a sheet may have nothing else."""
    return account is not None and account.net == _net(row)
