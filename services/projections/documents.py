"""A game as the API shows it, and the lists that it belongs to."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import Literal, get_args

from pydantic_core import to_json

from scorelog.domain.game import Standing
from scorelog.domain.players import Player, name_key
from scorelog.services.store.folding import Checkpoint
from scorelog.services.store.keys import PLAYER_PREFIX

Result = Literal["won", "lost", "drawn"]
RESULTS: tuple[Result, ...] = get_args(Result)
PLAYERS = "players"
STUCK = "stuck"
CASUAL = "casual"
COMPUTER_TO_MOVE = "computer-to-move"
CARRIED_OVER = "carried-over"
"""Views that a replay copied, since another worker has a newer plug-in for them."""
FOLDED_BY = "folded-by:"
VOID = "void:"
"""A voided game is only in lists whose names begin so."""

Field = Literal["title", "competition", "day", "year", "partners"]
SEARCHED = ("games:::", "title:", "competition:", "day:")
"""The names of lists that begin so are kept in a set, for a search to choose from."""


def document(checkpoint: Checkpoint, stuck: str | None = None) -> bytes:
    game, state = checkpoint.game, checkpoint.state
    fields = {
        "id": checkpoint.stream.removeprefix(PLAYER_PREFIX),
        "kind": game.kind,
        "version": checkpoint.version,
        "finished": game.standing(state).finished,
        "opened_at": checkpoint.opened_at,
        "state": game.view(state),
    }
    marks = {"voided": checkpoint.voided, "stuck": stuck}
    return to_json(fields | {name: mark for name, mark in marks.items() if mark})


def with_warnings(body: bytes, warnings: Sequence[str]) -> bytes:
    """Add the field `warnings` to a JSON object, if there are any."""
    return b'%s,"warnings":%s}' % (body[:-1], to_json(warnings)) if warnings else body


def unreadable_document(
    stream: str, stuck: str, summary: str = "Unreadable", opened_at: str | None = None
) -> bytes:
    """For a game of which nothing can be shown, so that it still shows."""
    fields = {"id": stream, "kind": "unknown", "version": 0, "finished": False}
    return to_json(fields | {"opened_at": opened_at, "state": {"summary": summary}, "stuck": stuck})


def game_list(
    kind: str | None = None, finished: bool | None = None, player: str | None = None
) -> str:
    """Every combination of these has a list of its own, so a page costs the same in any."""
    return (
        f"games:{kind or ''}:{'' if finished is None else int(finished)}:{name_key(player or '')}"
    )


def term_list(field: Field, term: str) -> str:
    """The games with one title, competition, day, year or pair of partners."""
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
    """A record is the size of such lists, so no game can count twice, in whatever order.

    A player who is only named in a game has it under the name's key.
    """
    return f"record:{player_id}:{kind}:{result}"


def lists_of(
    stream: str, kind: str, standing: Standing, opened_at: str = "", voided: bool = False
) -> list[str]:
    """Lists hold players as the events name them. Who they are is settled when a list is read."""
    if stream.startswith(PLAYER_PREFIX):
        return [PLAYERS]
    filters = product((None, kind), (None, standing.finished), {None, *map(_key, standing.players)})
    day = str(standing.date or opened_at[:10])
    pairs = (pair for team in standing.partners for pair in combinations(map(_key, team), 2))
    terms: list[tuple[Field, str | None]] = [
        *(("title", standing.title), ("competition", standing.competition)),
        *(("day", day), ("year", day[:4])),
        *(("partners", partners_term(*pair)) for pair in pairs),
    ]
    found_in = {game_list(*chosen) for chosen in filters}
    found_in |= {term_list(field, term) for field, term in terms if term}
    found_in |= {CASUAL} if standing.casual else set()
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
