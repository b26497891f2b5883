"""Putting an export back. Nothing is written unless all of it can be."""

from collections.abc import Iterator
from typing import IO

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.messages import Value
from scorelog.services.backup.reading import BackupFile
from scorelog.services.backup.verify_file import verify_file
from scorelog.services.store.events import PAGE, Append, EventStore, Receipt


class Restored(Value):
    restored: int
    already_there: int


def restore(store: EventStore, file: IO[bytes]) -> Restored:
    verdict = verify_file(file, store.plugins)
    if not verdict.ok:
        raise Malformed(
            f"Nothing was restored. {verdict.problems[0]}",
            code="backup_damaged",
            problems=verdict.problems,
        )
    file.seek(0)
    backup = BackupFile(file)
    for batch in _batches(backup):
        _require_no_other_history(store, batch)

    restored = 0
    for batch in _batches(backup):
        for append, outcome in zip(batch, store.append(batch), strict=True):
            if outcome == "conflict":
                raise Refused(
                    f'"{append.stream}" was played on during the restore, which stopped.',
                    code="played_during_restore",
                    game=append.stream,
                )
            restored += len(append.records) * (outcome == "stored")
    return Restored(restored=restored, already_there=verdict.events - restored)


def _require_no_other_history(store: EventStore, batch: list[Append]) -> None:
    """Each append must be in the store exactly, or else lie wholly beyond what is there."""
    if not all(append.command_id and append.fingerprint and append.cursor for append in batch):
        raise Malformed(
            "A receipt proves a game but cannot restore it. Use a full export.",
            code="receipt_not_restorable",
        )
    spans = [(a.stream, a.records[0].version, a.records[-1].version) for a in batch]
    receipts = store.receipts([(a.stream, a.command_id, a.records[0].version == 1) for a in batch])
    for append, there, receipt in zip(batch, store.read_ranges(spans), receipts, strict=True):
        own = Receipt(append.fingerprint, append.records[-1].version, append.stream)
        if (there, receipt) not in (([], None), (append.records, own)):
            raise Refused(
                f'Nothing was restored. The store has a different history of "{append.stream}", '
                f"from event {append.records[0].version} or soon after.",
                code="different_history",
                game=append.stream,
                version=append.records[0].version,
            )


def _batches(backup: BackupFile) -> Iterator[list[Append]]:
    batch: list[Append] = []
    events = 0
    for _, append in backup.appends():
        batch.append(append)
        events += len(append.records)
        if events >= PAGE:
            yield batch
            batch, events = [], 0
    if batch:
        yield batch
