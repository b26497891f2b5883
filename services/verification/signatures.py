"""Ed25519 signatures as signed notes, the form that c2sp.org/signed-note specifies."""

import re
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from scorelog.domain.errors import Malformed

_ED25519 = b"\x01"
_PRIVATE = "PRIVATE+KEY+"
_KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})")
_SIGNATURE = re.compile(
    r"— ([^\s+]+) ((?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)\n"
)


@dataclass(frozen=True)
class VerifierKey:
    """The public half of a key. As text it is `name+id+key`."""

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if found := _KEY.fullmatch(text.strip()):
            key = cls(found[1], b64decode(found[3])[1:])
            if str(key) == found[0]:
                return key
            raise Malformed("That key is mistyped: it does not fit its own id.", code="not_a_key")
        secret = "That is the secret half of a key. " * text.strip().startswith(_PRIVATE)
        raise Malformed(
            f"{secret}A public key looks like scorelog+1a2b3c4d+A…, with 44 characters after the "
            "second +. Give that text, which `scorelog signing-key` and a share page show.",
            code="not_a_key",
        )

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:4]

    @property
    def label(self) -> str:
        return f"{self.name}+{self.id.hex()}"

    def __str__(self) -> str:
        return f"{self.label}+{b64encode(_ED25519 + self.public).decode()}"

    def has_signed(self, note: "Note") -> bool:
        with suppress(KeyError, InvalidSignature):
            signature = note.signatures[self.label]
            Ed25519PublicKey.from_public_bytes(self.public).verify(signature, note.text.encode())
            return True
        return False


class SigningKey:
    """The secret half of a key. Only `as_secret_text` shows it."""

    def __init__(self, seed: bytes | None = None, name: str = "scorelog") -> None:
        self._key = (
            Ed25519PrivateKey.from_private_bytes(seed) if seed else Ed25519PrivateKey.generate()
        )
        self.verifier = VerifierKey(name, self._key.public_key().public_bytes_raw())

    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        if found := _KEY.fullmatch(text.strip().removeprefix(_PRIVATE)):
            key = cls(b64decode(found[3])[1:], found[1])
            if key.as_secret_text() == text.strip():
                return key
        detail = f"{where} does not hold a signing key, which begins with {_PRIVATE}"
        raise Malformed(f"{detail}. Put it back from your copy.", code="not_a_key")

    def as_secret_text(self) -> str:
        seed = b64encode(_ED25519 + self._key.private_bytes_raw()).decode()
        return f"{_PRIVATE}{self.verifier.label}+{seed}"

    def sign(self, text: str) -> str:
        """Return `text`, which ends in a line feed, as a signed note."""
        signature = b64encode(self.verifier.id + self._key.sign(text.encode())).decode()
        return f"{text}\n— {self.verifier.name} {signature}\n"


@dataclass(frozen=True)
class Note:
    text: str
    signatures: dict[str, bytes]
    """By the label of the key that each claims to be from."""

    @classmethod
    def parse(cls, note: str) -> Self | None:
        text, _, rest = note.rpartition("\n\n")
        signatures = {}
        for line in rest.splitlines(keepends=True):
            found = _SIGNATURE.fullmatch(line)
            if not found or b64encode(raw := b64decode(found[2])).decode() != found[2]:
                return None
            signatures[f"{found[1]}+{raw[:4].hex()}"] = raw[4:]
        return cls(f"{text}\n", signatures) if signatures else None


def statement(content: str, events: int, digest: str) -> str:
    """Return the text that is signed for a file. The digest covers every line but the last."""
    return f"scorelog {content}\n{events}\n{digest}\n"
