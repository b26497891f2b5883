"""What each import has stored, and taking one back.

Every append of an import has a command id that begins with `import-`, and the import's own id as
its fingerprint. So the store itself is the record, and a backup keeps it.
"""

import secrets
from collections.abc import Sequence
from typing import Literal

from more_itertools import chunked, map_reduce
from pydantic import Field

from scorelog.domain.corrections import Undo, Void
from scorelog.domain.errors import NotFound, Refused
from scorelog.domain.messages import Value
from scorelog.services.base.pacing import Progress
from scorelog.services.commands.requests import Request
from scorelog.services.commands.writer import Writer
from scorelog.services.importers.findings import Difference, Found, Imported, Rejected, Remark
from scorelog.services.importers.forms import ImportFile
from scorelog.services.store.event_store import EventStore, Pointer, StoredCommand
from scorelog.services.store.folding import Checkpoint

BATCH_GAMES = 50
"""Redis serves nobody else while it stores a batch."""
_PREFIX = "import-"
_TAKEN_BACK = "taken-back"
_LOOKED_UP_AT_ONCE = 1_000


class Ledger:
    """One import's dealings with the store."""

    def __init__(self, store: EventStore, writer: Writer, options: ImportFile) -> None:
        self._store, self.writer = store, writer
        self.id = secrets.token_hex(8)
        self.is_dry, self._corrects = bool(options.dry_run), bool(options.update)

    def request(self, found: Found, within: str = "") -> Request:
        """Make the request that opens a record's game, which is stored once `within` a scope."""
        id = found.id
        return Request(id, found.opening, found.commands, _PREFIX + within + id, self.id)

    def look_up(
        self, games: Sequence[Found], within: str = ""
    ) -> list[tuple[Found, StoredCommand | None]]:
        """Return each record with what was stored for it. One that was taken back begins anew."""
        asked = [(id := found.id, _PREFIX + within + id, True) for found in games]
        known = self._store.stored_commands(asked)
        gone = self.taken_back([it.stream for it in known if it])
        return [
            self.look_up([found.next_attempt()], within)[0]
            if it and it.stream in gone
            else (found, it)
            for found, it in zip(games, known, strict=True)
        ]

    def taken_back(self, streams: Sequence[str]) -> set[str]:
        """Return those of the games that are void because their import was taken back."""
        known = self._store.stored_commands([(stream, _TAKEN_BACK, False) for stream in streams])
        return {it.stream for it in known if it and self.writer.latest(it.stream).voided}

    def settle(self, found: Found, at: Checkpoint, difference: Difference) -> Imported:
        """Say how a row stands to the game that it is, and correct that if this was asked for."""
        if at.voided or not difference.corrections:
            return Imported.of(found, at.stream, at.version, is_new=False)
        found, version = found.noting(_in_words(at, difference)), at.version
        status = "different" if difference.scores else "duplicate"
        if self._corrects:
            command_id = f"{_PREFIX}{self.id}-{version}"
            request = Request(at.stream, None, difference.corrections, command_id, self.id, version)
            try:
                if self.is_dry:
                    self.writer.draft(request, at)
                else:
                    version = self.writer.write(request).version
            except Refused as refusal:
                return Imported.rejecting(Rejected.because(found.line, refusal))
            status = "updated"
        record = Imported.of(found, at.stream, version, is_new=False)
        return record.model_copy(update={"status": status})


def _in_words(at: Checkpoint, difference: Difference) -> Remark:
    names = [player.name for player in at.game.standing(at.state).players]
    sides = " v ".join(map(" / ".join, chunked(names, len(names) // 2)))
    stored, given = (
        ", ".join(
            [
                *(difference.scores or ())[end : end + 1],
                *(f"{name} {pair[end] or 'none'}" for name, pair in difference.details.items()),
            ]
        )
        for end in (0, 1)
    )
    code = "result_differs" if difference.scores else "details_differ"
    params = {"sides": sides, "stored": stored, "row": given, "game": at.stream}
    return Remark(f"{sides} was stored with {stored}, and this row has {given}.", code, params)


class TakeBack(Value):
    """Void the games that an import stored, and undo its corrections."""

    type: Literal["take_back"] = "take_back"
    id: str = Field(max_length=64, description="The `id` in that import's report.")


class TakenBack(Value):
    voided: int
    restored: int = Field(description="Games whose correction by the import is undone.")
    left: list[str] = Field(description="Games that it corrected, and that have changed since.")


def take_back(store: EventStore, writer: Writer, id: str, progress: Progress) -> TakenBack:
    appends = map_reduce(_appends_of(store, id, progress), lambda pointer: pointer.stream)
    if not appends:
        detail = f'No import "{id}" has stored anything. An import ends by giving its id.'
        raise NotFound(detail, code="no_such_import", given=id)
    voided, restored, left = 0, 0, []
    for done, batch in enumerate(chunked(appends.values(), BATCH_GAMES)):
        requests = [_reversing(pointers, id) for pointers in batch]
        for request, outcome in zip(requests, writer.write_all(requests), strict=True):
            is_void = request.expected_version is None
            if not isinstance(outcome, Exception):
                voided += bool(is_void and outcome.checkpoint)
                restored += bool(not is_void and outcome.checkpoint)
            elif not isinstance(outcome, Refused):
                raise outcome
            elif outcome.code != "game_void":
                left.append(request.stream)
        progress(done * BATCH_GAMES, len(appends))
    return TakenBack(voided=voided, restored=restored, left=left)


def _appends_of(store: EventStore, id: str, progress: Progress) -> list[Pointer]:
    own = []
    for page in chunked(store.feed_after("0-0", store.feed_head()), _LOOKED_UP_AT_ONCE):
        imported = [pointer for pointer in page if pointer.command_id.startswith(_PREFIX)]
        known = store.stored_commands([(p.stream, p.command_id, p.first == 1) for p in imported])
        own += [p for p, it in zip(imported, known, strict=True) if it and it.fingerprint == id]
        progress(0, 0)
    return own


def _reversing(pointers: Sequence[Pointer], id: str) -> Request:
    _, stream, first, last, _ = pointers[0]
    if first == 1:
        return Request(stream, None, [Void()], _TAKEN_BACK, id)
    undos = [Undo()] * (last - first + 1)  # Each correction is one event.
    return Request(stream, None, undos, f"{_TAKEN_BACK}-{id}", id, last)
