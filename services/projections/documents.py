"""A game as the API shows it, and the lists that it belongs to."""

from itertools import product
from typing import Literal, get_args

from pydantic_core import to_json

from scorelog.domain.game import Standing
from scorelog.services.store.folding import Checkpoint
from scorelog.services.store.keys import PLAYER_PREFIX

Result = Literal["won", "lost", "drawn"]
RESULTS: tuple[Result, ...] = get_args(Result)
PLAYERS = "players"
STUCK = "stuck"
COMPUTER_TO_MOVE = "computer-to-move"
CARRIED_OVER = "carried-over"
"""Views that a replay copied, since another worker has a newer plug-in for them."""
FOLDED_BY = "folded-by:"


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
    return to_json(fields | {"stuck": stuck} if stuck else fields)


def unreadable_document(
    stream: str, stuck: str, summary: str = "Unreadable", opened_at: str | None = None
) -> bytes:
    """For a game of which nothing can be shown, so that it still shows."""
    fields = {"id": stream, "kind": "unknown", "version": 0, "finished": False}
    return to_json(fields | {"opened_at": opened_at, "state": {"summary": summary}, "stuck": stuck})


def game_list(
    kind: str | None = None, finished: bool | None = None, player: str | None = None
) -> str:
    """Every combination of filters has a list of its own, so a page costs the same in any."""
    name = " ".join((player or "").casefold().split())
    return f"games:{kind or ''}:{'' if finished is None else int(finished)}:{name}"


def computer_list(kind: str) -> str:
    """The games of one kind in which the computer is to move."""
    return f"{COMPUTER_TO_MOVE}:{kind}"


def revision_list(kind: str, revision: int | None) -> str:
    """The games whose views one revision of their rules made, or that found no plug-in."""
    return f"{FOLDED_BY}{kind}:{revision}"


def record_list(player_id: str, kind: str, result: Result) -> str:
    """A record is the size of such lists, so no game can count twice, in whatever order."""
    return f"record:{player_id}:{kind}:{result}"


def lists_of(stream: str, kind: str, standing: Standing) -> list[str]:
    if stream.startswith(PLAYER_PREFIX):
        return [PLAYERS]
    players = {None, *(key for player in standing.players for key in (player.name, player.id))}
    filters = product((None, kind), (None, standing.finished), players)
    records = {
        record_list(player.id, kind, result)
        for result in RESULTS
        for player in getattr(standing, result)
        if player.id
    }
    waiting = {computer_list(kind)} if standing.computer_to_move else set()
    return sorted({game_list(*chosen) for chosen in filters} | records | waiting)
