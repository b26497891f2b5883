"""Dice that can be checked. docs/yahtzee.md gives the method, which must never change."""

import hmac
from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice

from scorelog.domain.dice.outcomes import Dice

# The largest multiple of six in a byte. Taking the four values above it would favour 1 to 4.
UNBIASED_BELOW = 252


def commitment_to(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def fair_roll(seed: str, number: int, salt: str, keep: Dice) -> Dice:
    """The kept dice, then the new ones."""
    return (*keep, *islice(_faces(seed, number, salt), 5 - len(keep)))


def _faces(seed: str, number: int, salt: str) -> Iterator[int]:
    for block in count():
        digest = hmac.digest(seed.encode(), f"{number}:{block}:{salt}".encode(), "sha256")
        yield from (byte % 6 + 1 for byte in digest if byte < UNBIASED_BELOW)
