"""The lists that a game belongs to, by which it is found and counted."""

from itertools import combinations
from typing import Literal, get_args

from scorelog.domain.game import Standing
from scorelog.domain.players import Player, name_key
from scorelog.services.base.streams import Category, category_of

Result = Literal["won", "lost", "drawn"]
RESULTS: tuple[Result, ...] = get_args(Result)
PLAYERS = "players"
STUCK = "stuck"
CASUAL = "casual"
LOOSELY_DATED = "loosely-dated"
COMPUTER_TO_MOVE = "computer-to-move"
CARRIED_OVER = "carried-over"
"""Views that a replay copied, since another worker has a newer plug-in for them."""
FOLDED_BY = "folded-by:"
VOID = "void:"
"""A voided game is only in lists whose names begin so."""

Field = Literal["title", "competition", "day", "year", "partners", "tag"]
SEARCHED = ("games:::", "title:", "competition:", "day:", "record:")
"""The names of lists that begin so are kept in a set, for a search or a count to choose from."""


def game_list(
    kind: str | None = None, finished: bool | None = None, player: str | None = None
) -> str:
    """Name the list for these filters. Only those for one filter, or for none, are stored."""
    return (
        f"games:{kind or ''}:{'' if finished is None else int(finished)}:{name_key(player or '')}"
    )


def stored_lists(name: str) -> list[str]:
    """Return the stored lists that have a list's games in common."""
    if not name.startswith("games:"):
        return [name]
    _, kind, finished, player = name.split(":", 3)
    single = (f"games:{kind}::", f"games::{finished}:", f"games:::{player}")
    return [it for it in single if it != game_list()] or [name]


def term_list(field: Field, term: str) -> str:
    """The games with one title, competition, day, year, tag or pair of partners."""
    return f"{field}:{name_key(term)}"


def partners_term(one: str, two: str) -> str:
    return " / ".join(sorted((one, two)))


def computer_list(kind: str) -> str:
    """The games of one kind in which the computer is to move."""
    return f"{COMPUTER_TO_MOVE}:{kind}"


def revision_list(kind: str, revision: int | None) -> str:
    """The games whose views one revision of their rules made, or that found no plug-in."""
    return f"{FOLDED_BY}{kind}:{revision}"


def record_list(player_id: str, kind: str, result: Result) -> str:
    """Name a list whose size is a player's record, so that no game can count twice.

    A player who is only named in a game has it under the name's key.
    """
    return f"record:{player_id}:{kind}:{result}"


def lists_of(
    stream: str, kind: str, standing: Standing, opened_at: str = "", voided: bool = False
) -> list[str]:
    """Name a game's lists, with players as its events name them. Who they are is read later."""
    if (category := category_of(stream)) is not Category.GAME:
        return [f"{category.noun}s"]
    day = str(standing.date or opened_at[:10])
    pairs = (pair for team in standing.partners for pair in combinations(map(_key, team), 2))
    terms: list[tuple[Field, str | None]] = [
        *(("title", standing.title), ("competition", standing.competition)),
        *(("day", day), ("year", day[:4])),
        *(("partners", partners_term(*pair)) for pair in pairs),
        *(("tag", tag) for tag in standing.tags),
    ]
    found_in = {game_list(), game_list(kind), game_list(finished=standing.finished)}
    found_in |= {game_list(player=_key(player)) for player in standing.players}
    found_in |= {term_list(field, term) for field, term in terms if term}
    found_in |= {CASUAL} if standing.casual else set()
    found_in |= {LOOSELY_DATED} if standing.loosely_dated else set()
    if voided:
        return sorted(VOID + name for name in found_in)
    records = {
        record_list(_key(player), kind, result)
        for result in RESULTS
        for player in getattr(standing, result)
        if not standing.simulated
    }
    waiting = {computer_list(kind)} if standing.computer_to_move else set()
    return sorted(found_in | records | waiting)


def _key(player: Player) -> str:
    return player.id or name_key(player.name)
