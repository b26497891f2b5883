"""The table with a row a point."""

from collections.abc import Iterator

from scorelog.domain.projection import PlayedGame
from scorelog.domain.tennis.series import points_of
from scorelog.plugins import DataTable
from scorelog.services.tables.rows import Row


def rows_of(game: PlayedGame) -> Iterator[Row]:
    names = [" / ".join(game.who(p).name for p in team) for team in game.state.opened.sides]
    for number, point in enumerate(points_of(game.facts), 1):
        yield (
            dict(point)
            | {"player1": names[0], "player2": names[1], "point": number}
            | {"game_in_set": point.game, "games1": point.games[0], "games2": point.games[1]}
            | {"points1": point.points[0], "points2": point.points[1]}
        )


POINTS = DataTable(
    name="points",
    kinds=["tennis"],
    columns={
        **dict.fromkeys(("player1", "player2"), "text"),
        **dict.fromkeys(("point", "set", "game_in_set", "server", "winner"), "integer"),
        "how": "text",
        **dict.fromkeys(("serve", "games1", "games2"), "integer"),
        **dict.fromkeys(("points1", "points2"), "label"),
        "win_probability": "number",
    },
    rows=rows_of,
)
