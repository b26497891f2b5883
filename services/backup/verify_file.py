"""Verifying a file, with no service running."""

from typing import IO

from scorelog.domain.errors import Unreadable
from scorelog.services.backup.checking import StreamCheck, Verdict
from scorelog.services.backup.reading import BackupFile
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store.folding import Fold


def verify_file(file: IO[bytes], plugins: Plugins = INSTALLED) -> Verdict:
    verdict = Verdict()
    checks: dict[str, StreamCheck] = {}
    proof: Fold | None = None
    try:
        backup = BackupFile(file)
        for number, append in backup.appends():
            check = checks.setdefault(append.stream, StreamCheck(append.stream, plugins))
            follows = append.previous == check.hash
            for record in append.records:
                check.take(record, verdict, f"Line {number}: ")
            if not (follows or check.problem):
                verdict.object(f'Line {number} names the wrong previous hash for "{check.stream}".')
            if backup.content == "receipt":
                proof = proof or Fold(append.stream, None, plugins)
                proof = proof if proof.stuck else proof.take_all(append.records)
        ending = None
    except Unreadable as error:
        ending = str(error)
    for check in checks.values():
        check.finish(verdict)
    if ending:
        verdict.object(ending)
    if proof and verdict.ok:
        _state_what_is_proved(proof, checks[proof.stream], verdict)
    return verdict


def _state_what_is_proved(fold: Fold, check: StreamCheck, verdict: Verdict) -> None:
    if fold.lacks_plugin:
        score, version, hash = f"A game of {fold.kind}", check.version, check.hash
    elif fold.stuck:
        verdict.object(fold.stuck)
        return
    else:
        _, game, _, version, hash, state = fold.checkpoint()
        score = game.view(state).summary
    verdict.proves = f"{score} (game {fold.stream}, version {version}, hash {hash.hex()})"
