"""Reading and writing the store's record of revoked links and erased people."""

import secrets
from contextlib import suppress

from scorelog.domain.erasure import Sought
from scorelog.domain.errors import Refused
from scorelog.domain.membership import (
    ErasureFinished,
    KeysRevoked,
    Membership,
    OpenMembership,
    PersonErased,
    Record,
)
from scorelog.services.base.streams import Category
from scorelog.services.commands.requests import Request, checked_key, fingerprint_of
from scorelog.services.commands.writer import Writer
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Checkpoint, catch_up, fold_to

STREAM = Category.MEMBERSHIP.stream("club")


class MembershipRecord:
    """Reads the stream, which is opened when it is first needed. Any thread may use this."""

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._known: Checkpoint | None = None

    def read(self) -> Membership:
        return self.read_with_version()[0]

    def read_with_version(self) -> tuple[Membership, int]:
        [fold] = catch_up(self._store, {STREAM: self._known})
        self._known = at = fold.checkpoint() if fold.history or fold.stuck else None
        return (at.state, at.version) if at else (Membership(), 0)

    def secret(self) -> bytes:
        """Return the key of the hashes that stand for erased names, if the stream is open."""
        return b"".join(record.sealed or b"" for record in self._store.read(STREAM, last=1))

    def erased(self) -> list[Sought]:
        erasures = self.read().erasures
        secret = self.secret() if erasures else b""
        return [Sought(erasure, secret) for erasure in erasures]

    def erasure_under(self, key: str | None) -> PersonErased | None:
        """Return the erasure that was recorded under an idempotency key, if one was."""
        [known] = self._store.stored_commands([(STREAM, checked_key(key), False)])
        if not known or known.fingerprint != fingerprint_of(PersonErased.__name__):
            return None
        then: Membership = fold_to(self._store, STREAM, known.version).checkpoint().state
        return then.erasures[-1]

    def add(
        self,
        writer: Writer,
        event: PersonErased | ErasureFinished | KeysRevoked,
        key: str | None = None,
        expected_version: int | None = None,
        secret: bytes | None = None,
    ) -> None:
        """Store an event. The first opens the stream, with this `secret` or else a new one.

        Its fingerprint is only of its type, so that none is a hash of a name.
        """
        if not self._store.version(STREAM):
            opening = OpenMembership(secret=secret.decode() if secret else secrets.token_hex(32))
            with suppress(Refused):  # Another process has just opened it.
                writer.write(Request(STREAM, opening, [], checked_key(None), "0"))
                expected_version = expected_version if expected_version is None else 1
        command_id, fingerprint = checked_key(key), fingerprint_of(type(event).__name__)
        writer.write(
            Request(STREAM, None, [Record(event=event)], command_id, fingerprint, expected_version)
        )
