"""A game as JSON, which is both a command's reply and what its view serves."""

from collections.abc import Sequence

from pydantic_core import to_json

from scorelog.domain.game import Standing
from scorelog.services.base.streams import id_of
from scorelog.services.store.folding import Checkpoint


def document(
    checkpoint: Checkpoint, stuck: str | None = None, standing: Standing | None = None
) -> bytes:
    game, state = checkpoint.game, checkpoint.state
    fields = {
        "id": id_of(checkpoint.stream),
        "kind": game.kind,
        "version": checkpoint.version,
        "finished": (finished := (standing or game.standing(state)).finished),
        "opened_at": checkpoint.opened_at,
        "state": game.view(state),
    }
    if game.moves:
        try:
            fields["moves"] = [] if checkpoint.voided else game.open_moves(state)
        except Exception as error:  # The game can be played without its buttons.
            fields["moves_failed"] = f"The game's `moves` raises {error!r:.300}."
    marks = {
        "voided": checkpoint.voided,
        "agreement": finished and checkpoint.agreement,
        "erased_at": checkpoint.erased_at,
        "stuck": stuck,
    }
    return to_json(fields | {name: mark for name, mark in marks.items() if mark})


def with_warnings(body: bytes, warnings: Sequence[str]) -> bytes:
    """Add the field `warnings` to a JSON object, if there are any."""
    return b'%s,"warnings":%s}' % (body[:-1], to_json(warnings)) if warnings else body


def unreadable_document(
    stream: str, stuck: str, summary: str = "Unreadable", opened_at: str | None = None
) -> bytes:
    """Return a stand-in for a game of which nothing can be shown, so that it is still listed."""
    fields = {"id": stream, "kind": "unknown", "version": 0, "finished": False}
    return to_json(fields | {"opened_at": opened_at, "state": {"summary": summary}, "stuck": stuck})
