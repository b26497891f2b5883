"""Verifying a file, with no service running."""

from typing import IO

from scorelog.domain.errors import Unreadable
from scorelog.services.backup.checking import StreamCheck, Verdict
from scorelog.services.backup.reading import BackupFile
from scorelog.services.folding import Fold


def verify_file(file: IO[bytes]) -> Verdict:
    verdict = Verdict()
    checks: dict[str, StreamCheck] = {}
    proof: Fold | None = None
    try:
        backup = BackupFile(file)
        for number, append in backup.appends():
            check = checks.setdefault(append.stream, StreamCheck(append.stream))
            follows = append.previous == check.hash
            for record in append.records:
                check.take(record, verdict, f"Line {number}: ")
            if not (follows or check.problem):
                verdict.object(f'Line {number} names the wrong previous hash for "{check.stream}".')
            if backup.content == "receipt":
                proof = proof or Fold(append.stream)
                proof = proof if proof.stuck else proof.take_all(append.records)
        ending = None
    except Unreadable as error:
        ending = str(error)
    for check in checks.values():
        check.finish(verdict)
    if ending:
        verdict.object(ending)
    if proof and verdict.ok:
        _state_what_is_proved(proof, verdict)
    return verdict


def _state_what_is_proved(fold: Fold, verdict: Verdict) -> None:
    if fold.stuck:
        verdict.object(fold.stuck)
        return
    stream, game, _, version, hash, state = fold.checkpoint()
    verdict.proves = (
        f"{game.view(state).summary} (game {stream}, version {version}, hash {hash.hex()})"
    )
