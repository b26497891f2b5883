"""Whether one backup makes another unnecessary."""

from typing import IO

from scorelog.domain.errors import Unreadable
from scorelog.services.store.records import tells_of_erasure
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
        version, hash = heads.get(append.stream, (0, b""))
        for record in append.records if version else ():
            # An erasure changes the hashes before it, and the older backup still has the name.
            is_erased_since = record.version > version and tells_of_erasure(record)
            if is_erased_since or (record.version, record.hash) == (version, hash):
                heads.pop(append.stream, None)
    return not heads
