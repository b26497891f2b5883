"""The data folder: one service holds it at a time, and says there where it listens."""

import fcntl
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple, Self

from platformdirs import user_data_path

from scorelog.domain.errors import Unavailable


class Address(NamedTuple):
    """Of the service that holds the folder."""

    url: str
    token: str | None = None
    redis_url: str | None = None


class DataFolder:
    def __init__(self, path: Path | None) -> None:
        self.path = (path or user_data_path("scorelog")).expanduser().absolute()
        self.journal = self.path / "journal.jsonl"
        self.redis = self.path / "redis"
        self._address = self.path / "address"
        self._held = False
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise Unavailable(
                f"{self.path} cannot be the data folder: {error.strerror}.",
                code="bad_folder",
                folder=str(self.path),
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._held:
            self._address.unlink(missing_ok=True)
        os.close(self.lock)

    def try_to_hold(self) -> bool:
        """The system lets go of the lock when its holder dies, however that happens."""
        with suppress(BlockingIOError):
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._held = True
            self._address.unlink(missing_ok=True)
        return self._held

    def announce(self, address: Address) -> None:
        if self._held:
            _write_privately(self._address, json.dumps(address)).replace(self._address)

    def announced(self) -> Address | None:
        with suppress(FileNotFoundError):
            return Address(*json.loads(self._address.read_text()))
        return None

    def kept_token(self) -> str:
        """Made on first use. Of several services that start at once, all get the same."""
        file = self.path / "token"
        candidate = _write_privately(file, secrets.token_urlsafe(24))
        with suppress(FileExistsError):
            file.hardlink_to(candidate)
        candidate.unlink()
        return file.read_text().strip()


def _write_privately(beside: Path, text: str) -> Path:
    with NamedTemporaryFile("w", dir=beside.parent, prefix=f".{beside.name}", delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name)
