"""The data folder: one service holds it at a time, and says there where it listens."""

import fcntl
import json
import logging
import os
import secrets
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_data_path

from scorelog.domain.errors import Malformed, Unavailable
from scorelog.services.base.disk import replacing, sync, sync_folder, writing_to

if TYPE_CHECKING:
    from scorelog.services.verification.signatures import SigningKey

SIGNING_KEY = "SCORELOG_SIGNING_KEY"


class Address(NamedTuple):
    """Where the service that holds the folder is reached."""

    url: str
    token: str | None = None
    redis_url: str | None = None


def folder_at(path: Path | None) -> Path:
    return (path or user_data_path("scorelog")).expanduser().absolute()


def is_in_use(path: Path | None) -> bool:
    """Whether a folder holds a store, or a service runs on it. Asking makes nothing."""
    signs = ("journal.jsonl", "redis/appendonly*", "address")
    with suppress(OSError):
        return any(next(folder_at(path).glob(sign), None) for sign in signs)
    return True


class DataFolder(AbstractContextManager["DataFolder"]):
    def __init__(self, path: Path | None) -> None:
        self.path = folder_at(path)
        self.journal = self.path / "journal.jsonl"
        self.redis = self.path / "redis"
        self.signing_key = self.path / "signing-key"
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

    def __exit__(self, *_: object) -> None:
        if self._held:
            self._address.unlink(missing_ok=True)
        os.close(self.lock)

    def try_to_hold(self) -> bool:
        """Take the folder's lock if it is free. The system frees it however its holder dies."""
        with suppress(BlockingIOError):
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._held = True
            self._address.unlink(missing_ok=True)
        return self._held

    def announce(self, address: Address) -> None:
        if self._held:
            with replacing(self._address) as file:
                file.write(json.dumps(address).encode())

    def announced(self) -> Address | None:
        with suppress(FileNotFoundError):
            return Address(*json.loads(self._address.read_text()))
        return None

    def kept_token(self) -> str:
        return self._kept("token", secrets.token_urlsafe(24))

    def kept_signing_key(self) -> "SigningKey":
        from scorelog.services.verification.signatures import SigningKey

        if is_in_use(self.path) and not self.signing_key.exists():
            advice = "If it had one before, put your copy in its place."
            logging.warning("This store gets a new signing key, %s. %s", self.signing_key, advice)
        text = self._kept(self.signing_key.name, SigningKey().as_secret_text())
        return SigningKey.parse(text, str(self.signing_key))

    def _kept(self, name: str, new: str) -> str:
        """Return a secret, which is made on first use. Services that start at once get the same."""
        file = self.path / name
        if not file.exists():
            with writing_to(file), NamedTemporaryFile(buffering=0, dir=self.path) as candidate:
                candidate.write(new.encode())
                sync(candidate.fileno())
                with suppress(FileExistsError):
                    file.hardlink_to(candidate.name)
            sync_folder(self.path)
        if not (secret := file.read_text(errors="replace").strip()):
            advice = "Put it back from your copy, or delete it to have a new one made."
            raise Malformed(f"{file} is empty. {advice}", code="empty_secret")
        return secret
