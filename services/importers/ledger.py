"""What each import has stored, and taking one back.

Every append of an import has a command id that begins with `import-`, and the import's own id as
its fingerprint. So the store itself is the record, and a backup keeps it.
"""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from more_itertools import chunked
from pydantic import Field

from scorelog.domain.competition.state import name_of
from scorelog.domain.corrections import Undo, Void
from scorelog.domain.errors import NotFound, Refused
from scorelog.domain.messages import Command, Value
from scorelog.services.base.pacing import Progress
from scorelog.services.commands.requests import Request
from scorelog.services.commands.writer import Writer, Written
from scorelog.services.importers.findings import Difference, Found, Imported, Rejected, Remark
from scorelog.services.importers.forms import ImportFile
from scorelog.services.store.event_store import EventStore, Pointer, StoredCommand
from scorelog.services.store.folding import Checkpoint

BATCH_GAMES = 50
"""Redis serves nobody else while it stores a batch."""
_PREFIX = "import-"
_ID_BYTES = 6
"""No other fingerprint is so short."""
_TAKEN_BACK = "taken-back"
_LOOKED_UP_AT_ONCE = 1_000


class Ledger:
    """One import's dealings with the store."""

    def __init__(self, store: EventStore, writer: Writer, options: ImportFile) -> None:
        self._store, self.writer = store, writer
        self.id = secrets.token_hex(_ID_BYTES)
        self.is_dry, self.corrects = bool(options.dry_run), bool(options.update)

    def request(self, found: Found, within: str = "") -> Request:
        """Make the request that opens a record's game, which is stored once `within` a scope."""
        id = found.id
        return Request(id, found.opening, found.commands, _PREFIX + within + id, self.id)

    def look_up(
        self, games: Sequence[Found], within: str = ""
    ) -> list[tuple[Found, StoredCommand | None]]:
        """Return each record with what was stored for it. One that was taken back begins anew."""
        requests = (self.request(found, within) for found in games)
        known = self._store.stored_commands([(it.stream, it.command_id, True) for it in requests])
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
        status = "different" if difference.scores else "duplicate"
        record = Imported.of(found.noting(in_words(at, difference)), at.stream, at.version, False)
        if not self.corrects:
            return record.model_copy(update={"status": status})
        try:
            after = self.correct(at, difference.corrections)
        except Refused as refusal:
            return Imported.rejecting(Rejected.because(found.line, refusal))
        if self.is_dry:
            summary = after.game.view(after.state).summary
            return record.model_copy(update={"status": "updated", "summary": summary})
        return record.model_copy(update={"status": "updated", "version": after.version})

    def correct(self, at: Checkpoint, commands: Sequence[Command]) -> Checkpoint:
        """Send commands to a game as it was seen, or in a dry run only decide them."""
        request = Request(
            at.stream, None, commands, f"{_PREFIX}{self.id}-{at.version}", self.id, at.version
        )
        if self.is_dry:
            return self.writer.draft(request, at).after
        return self.writer.write(request).checkpoint or at


def in_words(at: Checkpoint, difference: Difference) -> Remark:
    standing = at.game.standing(at.state)
    sides = " v ".join(map(name_of, standing.sides))
    if not standing.scores:
        sides = f"{standing.title or 'The game'} of {standing.date or at.opened_at[:10]}"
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
    return Remark(f"{sides} was stored with {stored}, and this row makes it {given}.", code, params)


class TakeBack(Value):
    """Void the games that an import stored, and undo its corrections."""

    type: Literal["take_back"] = "take_back"
    id: str = Field(max_length=64, description="The `id` in that import's report, or `last`.")


class TakenBack(Value):
    voided: int
    restored: int = Field(description="Games whose correction by the import is undone.")
    left: list[str] = Field(description="Games that it corrected, and that have changed since.")
    voided_though_changed: list[str] = Field(description="An undo brings one of these back.")


def take_back(store: EventStore, writer: Writer, id: str, progress: Progress) -> TakenBack:
    by_import = _appends_by_import(store, progress)
    id = next(reversed(by_import), id) if id == "last" else id
    if id not in by_import:
        detail = f'No import "{id}" has stored anything. Give the id of one, or "last".'
        raise NotFound(detail, code="no_such_import", given=id)
    outcomes = defaultdict(list)
    for done, batch in enumerate(chunked(by_import[id], BATCH_GAMES)):
        results = writer.write_all([_reversing(pointer, id) for pointer in batch])
        for pointer, result in zip(batch, results, strict=True):
            outcomes[_outcome(pointer, result)].append(pointer.stream)
        progress(done * BATCH_GAMES, len(by_import[id]))
    return TakenBack(
        voided=len(outcomes["voided"] + outcomes["changed"]),
        restored=len(outcomes["restored"]),
        left=outcomes["left"],
        voided_though_changed=outcomes["changed"],
    )


def _outcome(pointer: Pointer, result: Written | Exception) -> str | None:
    if isinstance(result, Refused):
        return None if pointer.first == 1 else "left"
    if isinstance(result, Exception):
        raise result
    if not result.checkpoint:
        return None
    if pointer.first > 1:
        return "restored"
    return "changed" if result.version > pointer.last + 1 else "voided"


def _appends_by_import(store: EventStore, progress: Progress) -> dict[str, list[Pointer]]:
    """Earlier releases' imports have no id, and neither has an ending that was added later."""
    found = defaultdict(list)
    for page in chunked(store.feed_after("0-0", store.feed_head()), _LOOKED_UP_AT_ONCE):
        imported = [pointer for pointer in page if pointer.command_id.startswith(_PREFIX)]
        known = store.stored_commands([(p.stream, p.command_id, p.first == 1) for p in imported])
        for pointer, command in zip(imported, known, strict=True):
            if command and len(command.fingerprint) == 2 * _ID_BYTES:
                found[command.fingerprint].append(pointer)
        progress(0, 0)
    return found


def _reversing(pointer: Pointer, id: str) -> Request:
    _, stream, first, last, *_ = pointer
    if first == 1:
        return Request(stream, None, [Void()], _TAKEN_BACK, id)
    undos = [Undo()] * (last - first + 1)  # Each correction is one event.
    return Request(stream, None, undos, f"{_TAKEN_BACK}-{id}", id, last)
