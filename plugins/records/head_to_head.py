"""Each player's wins and losses against each opponent, in any kind of game that has winners."""

from collections import defaultdict
from itertools import product
from typing import Any

from scorelog.domain.players import identity_of, name_key
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.plugins.records.players import keys_of

Row = dict[str, Any]


def contribute(game: PlayedGame) -> dict[str, list[Row]]:
    """Every winner has beaten every loser. Those who tie for first have not beaten each other."""
    standing = game.standing
    if standing.unplayed:
        return {}
    parts = defaultdict(list)
    for winner, loser in product([*standing.won, *standing.drawn], standing.lost):
        if identity_of(winner) == identity_of(loser):
            continue
        for player, opponent, wins in ((winner, loser, 1), (loser, winner, 0)):
            row = {"kind": game.kind, "opponent": opponent.name, "wins": wins, "losses": 1 - wins}
            for key in keys_of(player):
                parts[key].append(row)
    return parts


def evolve(rows: list[Row], results: list[Row]) -> list[Row]:
    by_opponent = {(row["kind"], name_key(row["opponent"])): row for row in rows}
    for result in results:
        place = result["kind"], name_key(result["opponent"])
        before = by_opponent.get(place, result | {"wins": 0, "losses": 0})
        by_opponent[place] = before | {n: before[n] + result[n] for n in ("wins", "losses")}
    return list(by_opponent.values())


def most_played_first(rows: list[Row]) -> list[Row]:
    return sorted(
        rows, key=lambda row: (-row["wins"] - row["losses"], row["opponent"], row["kind"])
    )


HEAD_TO_HEAD = Projection(
    name="head-to-head",
    kinds=None,
    contribute=contribute,
    initial=[],
    evolve=evolve,
    view=most_played_first,
    in_any_order=True,
    by_player=True,
    keys_are_names=True,
    revision=3,
)
