"""Files named on the command line. `-` is standard input or output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from scorelog.domain.errors import NotFound
from scorelog.services.base.disk import replacing, writing_to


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
    """Open a file that appears whole or not at all, so that no failure spoils an earlier one."""
    if name == "-":
        with _printed() if sys.stdout.isatty() else nullcontext(sys.stdout.buffer) as file:
            yield file
        return
    path = Path(name).resolve()
    is_special = path.exists() and not path.is_file()
    mode = 0o600 if private else 0o666
    with writing_to(path), path.open("wb") if is_special else replacing(path, mode, check) as file:
        yield file


@contextmanager
def _printed() -> Iterator[IO[bytes]]:
    """Collect a file and print it, so that a terminal gets it as text like anything else."""
    with TemporaryFile() as file:
        yield file
        file.seek(0)
        for line in file:
            print(line.decode("utf-8-sig", errors="replace").rstrip("\r\n"))
