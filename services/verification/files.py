"""Verifying a file, with no service running."""

from contextlib import suppress
from typing import IO

from scorelog.domain.errors import Unreadable
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.store.records import undone_to
from scorelog.services.verification.checking import MOST_PROBLEMS, StreamCheck, Verdict
from scorelog.services.verification.reading import BackupFile
from scorelog.services.verification.receipts import say_what_is_proved
from scorelog.services.verification.signatures import Note, VerifierKey


def verify_file(
    file: IO[bytes], plugins: Plugins = INSTALLED, key: VerifierKey | None = None
) -> Verdict:
    """Check a file. With a `key`, it is sound only if that key signed all that it holds."""
    verdict = Verdict()
    try:
        backup = BackupFile(file)
        kept = _check_streams(backup, plugins, verdict)
    except Unreadable as error:
        verdict.object(str(error))
        return verdict
    if backup.is_torn:
        verdict.note("The journal ends in an unfinished write, which the next start cuts off.")
    _check_signature(backup.note, key, verdict)
    if backup.content == "receipt":
        say_what_is_proved(kept, verdict)
    return verdict


def _check_streams(backup: BackupFile, plugins: Plugins, verdict: Verdict) -> list[StreamCheck]:
    """Check each stream, and return the checks if the file is a receipt.

    The file is read twice, so that any other's game is forgotten at its last line, and no state
    is kept that no undo returns to.
    """
    last_lines: dict[str, int] = {}
    undos: dict[str, set[int]] = {}
    with suppress(Unreadable):
        for number, append in backup.appends():
            last_lines[append.stream] = number
            if versions := undone_to(append.records):
                undos.setdefault(append.stream, set()).update(versions)
    end = max(last_lines.values(), default=0)
    checks: dict[str, StreamCheck] = {}
    kept: list[StreamCheck] = []
    for number, append in backup.appends():
        if number > end:
            break  # A journal may be in use.
        if (stream := append.stream) not in checks:
            checks[stream] = StreamCheck(stream, plugins, undos.get(stream, ()))
        check = checks[stream]
        follows = append.previous == check.hash
        for record in append.records:
            check.take(record, verdict, f"Line {number}: ")
        if not (follows or check.problem):
            verdict.object(f'Line {number} names the wrong previous hash for "{stream}".')
        if number == last_lines.get(stream):
            checks.pop(stream).finish(verdict)
            kept += [check] * (backup.content == "receipt")
        if len(verdict.problems) == MOST_PROBLEMS:
            break
    for unfinished in checks.values():
        unfinished.finish(verdict)
    return [*kept, *checks.values()]


def _check_signature(note: Note | None, key: VerifierKey | None, verdict: Verdict) -> None:
    verdict.signature = "unchecked" if note else "none"
    if not key:
        return
    if not note:
        verdict.object("The file is unsigned, so no key vouches for it.")
    elif key.has_signed(note):
        verdict.signature, verdict.signed_by = "checked", key.label
    elif key.label in note.signatures:
        verdict.object(f"The signature of {key.label} does not fit: the file has been altered.")
    else:
        verdict.object(f"The file is not signed by {key.label}. It names {min(note.signatures)}.")
