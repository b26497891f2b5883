"""Files named on the command line. `-` is standard input or output."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from scorelog.domain.errors import NotFound, Unavailable


@contextmanager
def reading(name: str) -> Iterator[IO[bytes]]:
    if name == "-":
        yield sys.stdin.buffer
        return
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise NotFound(
            f"{name} cannot be read: {error.strerror}.",
            code="file_unreadable",
            cause=error.strerror,
        ) from None
    with file:
        yield file


@contextmanager
def writing(
    name: str, private: bool = False, check: Callable[[Path], None] | None = None
) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, so a failure never spoils an earlier one."""
    if name == "-":
        yield sys.stdout.buffer
        return
    path = Path(name).resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        partial.touch(0o600 if private else 0o666)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if check:
            check(partial)
        partial.replace(path)
    except OSError as error:
        raise Unavailable(
            f"{name} cannot be written: {error.strerror}.", code="disk_failed", cause=error.strerror
        ) from None
    finally:
        if partial.exists():
            partial.unlink()
