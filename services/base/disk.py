"""Getting bytes onto a disk for good, and saying so when it has no room."""

import errno
import fcntl
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

from scorelog.domain.errors import Unavailable
from scorelog.services.base.limits import MIB

LEAST_ROOM = MIB
"""With less, a disk counts as full."""

log = logging.getLogger(__name__)


def sync(descriptor: int) -> None:
    """Put a file's bytes on the disk. On macOS, `fsync` would leave them in the drive's cache."""
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        try:
            fcntl.fcntl(descriptor, full_sync)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):  # Network drives.
                raise
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Put a folder on the disk, without which a new or renamed file is not durable."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        sync(descriptor)
    finally:
        os.close(descriptor)


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < LEAST_ROOM:
        raise _full(folder)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's errors into ones that name the file, or the disk if it is full."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise _full(path, error.strerror) from error
        detail = f"{path} cannot be written: {error.strerror}."
        raise Unavailable(detail, code="disk_failed", cause=error.strerror) from error


@contextmanager
def replacing(
    path: Path, mode: int = 0o600, check: Callable[[Path], None] | None = None
) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` whole, once `check` has passed it, or never."""
    partial = path.with_name(f".{path.name}.partial")
    with writing_to(path):
        try:
            partial.touch(mode)
            with partial.open("wb") as file:
                yield file
                file.flush()
                sync(file.fileno())
            if check:
                check(partial)
            partial.replace(path)
            sync_folder(path.parent)
        finally:
            with suppress(OSError):
                partial.unlink()


def unused_name(path: Path, why: str) -> Path:
    """Return a dated name beside `path`, such as `journal.jsonl.cut-20260523-140307`."""
    name = f"{path.name}.{why}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = (path.with_name(f"{name}-{n}" if n else name) for n in count())
    return next(candidate for candidate in names if not candidate.exists())


def keep_tail(path: Path, start: int, beside: Path) -> None:
    """Copy a file from `start` on, since that part is about to be cut off."""
    aside = unused_name(beside, "cut")
    with replacing(aside) as copy, path.open("rb") as file:
        file.seek(start)
        shutil.copyfileobj(file, copy)
    log.warning(
        "%s ends in an unfinished write. Those bytes are cut off, and kept as %s.", path, aside
    )


def _full(path: Path, cause: str | None = None) -> Unavailable:
    cause = cause or os.strerror(errno.ENOSPC)
    return Unavailable(
        f"The disk that holds {path} is full ({cause}). Nothing can be stored until it has room.",
        code="disk_failed",
        cause=cause,
    )
