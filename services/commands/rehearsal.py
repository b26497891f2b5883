"""Requests that are decided one after another, and stored together afterwards."""

from scorelog.services.commands.requests import Request
from scorelog.services.commands.writer import Draft, Writer, Written
from scorelog.services.store.folding import Checkpoint


class Rehearsal:
    """Decides requests as a `Writer` would. Nothing that it says counts until `store` confirms it.

    It looks up no command id, and what rereads a stream, such as an undo, misses the earlier
    drafts. Such a draft is not stored, and a refusal here is only a reason to ask the writer.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._drafts: list[Draft] = []
        self._heads: dict[str, Checkpoint] = {}

    def write(self, request: Request) -> Written:
        head = None if request.opening else self._heads.get(request.stream)
        self._drafts.append(draft := self._writer.draft(request, head))
        self._heads[request.stream] = draft.after
        return Written(request.stream, draft.after.version, draft.after)

    def reply(self, written: Written) -> bytes:
        return self._writer.reply(written)

    def store(self, most: int) -> int:
        """Return how many of the first requests are stored. None of the others is."""
        return self._writer.write_in_order(self._drafts[:most]) if most else 0
