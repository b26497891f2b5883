"""Files named on the command line. `-` is standard input or output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from scorelog.domain.errors import NotFound, Unavailable
from scorelog.services.store.disk import sync, sync_folder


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
        with _printed() if sys.stdout.isatty() else nullcontext(sys.stdout.buffer) as file:
            yield file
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
            sync(file.fileno())
        if check:
            check(partial)
        partial.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise Unavailable(
            f"{name} cannot be written: {error.strerror}.", code="disk_failed", cause=error.strerror
        ) from None
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def _printed() -> Iterator[IO[bytes]]:
    """A terminal gets a file as text, like anything else that is printed."""
    with TemporaryFile() as file:
        yield file
        file.seek(0)
        for line in file:
            print(line.decode("utf-8-sig", errors="replace").rstrip("\r\n"))
