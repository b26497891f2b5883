"""A season's leaderboard: by competition, what each player has won on its closed nights."""

from collections import Counter
from decimal import Decimal
from typing import Any

from scorelog.plugins import PlayedGame, Projection, name_key
from scorelog.plugins.ledger.night import NOTHING, Night, key_of

Row = dict[str, Any]


def nets_of(game: PlayedGame) -> dict[str, tuple[str, Decimal]]:
    """Return each person's name and net on a closed night, by their id or the key of their name."""
    night, nets = game.state, dict[str, tuple[str, Decimal]]()
    for account in night.accounts if isinstance(night, Night) and night.closed else ():
        person = game.who(account.player)
        key = key_of(person)
        _, before = nets.get(key, ("", NOTHING))
        nets[key] = person.name, night.currency.rounded(before + account.net)
    return nets


def contribute(game: PlayedGame) -> dict[str, Row]:
    if not (game.standing.competition and (nets := nets_of(game))):
        return {}
    night = {"game": game.id, "date": game.date, "currency": game.state.currency.code}
    night["nets"] = {key: [name, str(net)] for key, (name, net) in nets.items()}
    return {game.standing.competition: night}


def view(nights: list[Row]) -> list[Row]:
    """A player has a row for each currency. The currency with the most nights comes first."""
    rows: dict[tuple[str, str], Row] = {}
    played = Counter[str]()
    for night in nights:
        currency = night["currency"]
        played[currency] += 1
        for key, (name, net) in night["nets"].items():
            blank = {"player": name, "nights": 0, "net": "0", "currency": currency, "running": []}
            row = rows.setdefault((currency, key), blank)
            row |= {"nights": row["nights"] + 1, "net": str(Decimal(row["net"]) + Decimal(net))}
            row["running"].append([played[currency], night["date"], row["net"]])
    return sorted(
        rows.values(),
        key=lambda row: (
            -played[row["currency"]],
            row["currency"],
            -Decimal(row["net"]),
            name_key(row["player"]),
        ),
    )


WINNINGS = Projection(
    name="winnings",
    kinds=["ledger"],
    contribute=contribute,
    initial=[],
    evolve=lambda nights, night: [*nights, night],
    view=view,
    keys_are_names=True,
)
