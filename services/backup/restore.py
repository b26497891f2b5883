"""Putting an export back. Nothing is written unless all of it can be."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO

from more_itertools import constrained_batches
from pydantic import Field

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.messages import Value
from scorelog.services.backup.erased import Appends, was_rewritten, without_erased_names
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.store.event_store import PAGE, Append, EventStore, position_of
from scorelog.services.store.records import Record, chain, kind_opened_by
from scorelog.services.verification.checking import Verdict
from scorelog.services.verification.files import verify_file
from scorelog.services.verification.reading import BackupFile
from scorelog.services.verification.signatures import VerifierKey

log = logging.getLogger(__name__)


class Restored(Value):
    restored: int
    already_there: int
    mended: dict[str, list[int]] = Field(
        default={},
        exclude_if=lambda mended: not mended,
        description="By game, the damaged events that were put back.",
    )


def require_restorable(
    file: IO[bytes], plugins: Plugins = INSTALLED, key: VerifierKey | None = None
) -> Verdict:
    """Refuse a file that no store could take, or that `key` has not signed."""
    verdict = verify_file(file, plugins, key)
    if not verdict.ok:
        raise _damaged(verdict.problems)
    file.seek(0)
    commands: set[int] = set()
    for _, append in BackupFile(file).appends():
        _require_own_command(append, commands)
    return verdict


def restore(store: EventStore, file: IO[bytes]) -> Restored:
    verdict = require_restorable(file, store.plugins)
    file.seek(0)
    whole = BackupFile(file)
    backup = without_erased_names(store, lambda: (append for _, append in whole.appends()))
    mends = _compare(store, backup)
    for stream, sound in mends.items():
        versions = {record.version for record in sound}
        for version, body, _, _ in store.read(stream, min(versions), max(versions)):
            if version in versions:
                log.warning('Event %s of "%s" is put back. It read %r.', version, stream, body)
        store.put_back(stream, sound)

    restored = sum(map(len, mends.values()))
    for batch in _batches(backup):
        outcomes = store.append([_as_restored(append) for append in batch])
        for append, outcome in zip(batch, outcomes, strict=True):
            if outcome == "conflict":
                raise Refused(
                    f'"{append.stream}" was played on during the restore, which stopped.',
                    code="played_during_restore",
                    game=append.stream,
                )
            restored += len(append.records) * (outcome == "stored")
    return Restored(
        restored=restored,
        already_there=max(verdict.events - restored, 0),
        mended={stream: [record.version for record in sound] for stream, sound in mends.items()},
    )


def _compare(store: EventStore, backup: Appends) -> dict[str, list[Record]]:
    """Return the events to put back. Any other append is in the store exactly, or not at all."""
    mends: defaultdict[str, list[Record]] = defaultdict(list)
    for batch in _batches(backup):
        spans = [(a.stream, a.records[0].version, a.records[-1].version) for a in batch]
        asked = [(a.stream, a.command_id, a.records[0].version == 1) for a in batch]
        found = zip(batch, store.read_ranges(spans), store.stored_commands(asked), strict=True)
        for append, there, known in found:
            if known == (append.fingerprint, append.records[-1].version, append.stream):
                if there != append.records and (damaged := _to_mend(store, append, there)):
                    mends[append.stream] += damaged
            elif there or known:
                raise _different_history(append.stream, append.records[0].version)
    return mends


def _require_own_command(append: Append, commands: set[int]) -> None:
    if not (append.command_id and append.fingerprint and append.cursor):
        raise Malformed(
            "A receipt proves a game but cannot restore it. Use a full export.",
            code="receipt_not_restorable",
        )
    first = append.records[0].version
    command = hash((append.command_id, first == 1 or append.stream))
    if command in commands:
        raise _damaged([f'Event {first} of "{append.stream}" has an earlier command\'s id.'])
    commands.add(command)


def _to_mend(store: EventStore, append: Append, there: list[Record]) -> list[Record]:
    """Return the events to put back. Those that an erasure has rewritten since are not damaged."""
    try:
        return list(_damaged_in(store, append, there))
    except Refused:
        if was_rewritten(store, append.stream):
            return []
        raise


def _damaged_in(store: EventStore, append: Append, there: list[Record]) -> Iterator[Record]:
    """Yield the backup's events where the store's fail their hash, provided that these fit."""
    stream, previous = append.stream, append.previous
    stored = {record.version: record for record in there}

    def follows(record: Record, hash: bytes) -> bool:
        return chain(hash, stream, record.version, record.body) == record.hash

    for true in append.records:
        old = stored.get(true.version)
        if old != true:
            after = next(store.read(stream, true.version + 1, true.version + 1), None)
            if old and old.hash == true.hash:
                fits = old.sealed == true.sealed or _vouches_for_seal(store, append)
            else:
                fits = not (old and follows(old, previous)) and (
                    not after or follows(after, true.hash)
                )
            if not fits:
                raise _different_history(stream, true.version)
            yield true
        previous = true.hash


def _vouches_for_seal(store: EventStore, append: Append) -> bool:
    """Whether the game's audit has passed a sealed part, which no hash covers."""
    game = store.plugins.kinds.get(kind_opened_by(append.records[0]) or "")
    return bool(game and game.audit and append.records[0].sealed)


def _as_restored(append: Append) -> Append:
    """Mark an append, and replace a cursor from the future, beyond which all would have to lie."""
    milliseconds, sequence = position_of(append.cursor.replace("*", "0-0"))
    usable = milliseconds / 1e3 <= time.time() + 60 and sequence < 10**9
    return append._replace(cursor=append.cursor if usable else "*", restored=True)


def _damaged(problems: list[str]) -> Malformed:
    detail = f"Nothing was restored. {problems[0]}"
    return Malformed(detail, code="backup_damaged", problems=problems)


def _different_history(stream: str, version: int) -> Refused:
    return Refused(
        f'Nothing was restored. The store has a different history of "{stream}", '
        f"from event {version} or soon after. If a name was erased in between, restore the "
        "newest backup first, into an empty folder.",
        code="different_history",
        game=stream,
        version=version,
    )


def _batches(backup: Appends) -> Iterator[Sequence[Append]]:
    return constrained_batches(backup(), PAGE, get_len=lambda it: len(it.records), strict=False)
