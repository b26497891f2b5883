"""Whether one backup makes another unnecessary."""

from typing import IO

from scorelog.domain.errors import Unreadable
from scorelog.services.verification.reading import BackupFile


def contains(new: IO[bytes], old: IO[bytes]) -> bool:
    """Whether `new`, which is sound, has all of `old`. A hash stands for every event before it."""
    try:
        earlier = BackupFile(old)
        heads = {
            a.stream: (a.records[-1].version, a.records[-1].hash) for _, a in earlier.appends()
        }
    except Unreadable:
        return False
    later = BackupFile(new)
    if later.content == "receipt" and earlier.content != "receipt":
        return False
    for _, append in later.appends():
        if heads.get(append.stream) in [(record.version, record.hash) for record in append.records]:
            del heads[append.stream]
    return not heads
