"""The table with a row a game."""

from collections.abc import Iterable

from scorelog.domain.players import Player
from scorelog.domain.projection import PlayedGame
from scorelog.plugins import DataTable
from scorelog.services.tables.rows import Row

_OF_A_MATCH = ("group", "round", "format", "status", "score")


def row_of(game: PlayedGame) -> list[Row]:
    standing = game.standing
    row = {
        "kind": game.kind,
        "title": standing.title,
        "competition": standing.competition,
        "players": ", ".join(player.name for player in game.players) or None,
        "winner": _listed(standing.won),
        "loser": _listed(standing.lost),
        "finished": game.finished,
        "simulated": standing.simulated,
        "summary": game.view.summary,
        "opened_at": game.opened_at,
    }
    if game.kind == "tennis":
        one, two = (_listed(map(game.who, team)) for team in game.state.opened.sides)
        row |= {"player1": one, "player2": two} | game.view.model_dump(include=set(_OF_A_MATCH))
        if standing.unplayed:
            row["score"] = None
    return [row]


def _listed(players: Iterable[Player]) -> str | None:
    return " / ".join(dict.fromkeys(player.name for player in players)) or None


GAMES = DataTable(
    name="games",
    kinds=None,
    columns={
        **dict.fromkeys(("kind", "title", "competition", "players", "player1", "player2"), "text"),
        **dict.fromkeys(("winner", "loser", *_OF_A_MATCH), "text"),
        **dict.fromkeys(("finished", "simulated"), "boolean"),
        **dict.fromkeys(("summary", "opened_at"), "text"),
    },
    rows=row_of,
)
