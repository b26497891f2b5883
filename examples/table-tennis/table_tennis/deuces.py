"""Who keeps their nerve: by player, the games that they won and lost from ten all."""

from scorelog.plugins import PlayedGame, Projection


def contribute(match: PlayedGame) -> dict[str, dict[str, int]]:
    close = [points for points in match.state.played if min(points) >= 10]
    won = [sum(points[side] == max(points) for points in close) for side in (0, 1)]
    return {
        player.id or player.name: {"won": won[side], "lost": won[1 - side]}
        for side, player in enumerate(match.players)
        if close
    }


DEUCES = Projection(
    name="deuces",
    kinds=["table-tennis"],
    contribute=contribute,
    initial={"won": 0, "lost": 0},
    evolve=lambda total, part: {name: total[name] + part[name] for name in total},
    in_any_order=True,
    by_player=True,
    keys_are_names=True,
)
