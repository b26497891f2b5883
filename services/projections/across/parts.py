"""The parts that games contribute to a projection, and the pages in which they are kept.

A page is a run of one key's parts, and a member of a sorted set. Its first part is plain, so pages
sort as parts do. The others are compressed, since they differ little.
"""

import json
import zlib
from base64 import b64encode
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from math import ceil
from typing import NamedTuple

from more_itertools import divide, map_reduce

from scorelog.domain.tuples import made

PAGE_PARTS, PAGE_BYTES = 64, 16_384


class Part(NamedTuple):
    """One game's contribution under one key. A key's parts sort in order of play."""

    key: str
    order: str
    game: str
    json: str

    def packed(self) -> str:
        return "\t".join((json.dumps(self.key), *self[1:]))

    @classmethod
    def unpacked(cls, packed: bytes, of_game: str = "") -> "Part":
        key, order, game, part = packed.decode().split("\t")
        return cls(json.loads(key) if "\\" in key else key[1:-1], order, game or of_game, part)

    @property
    def blank(self) -> "Part":
        """The same with no JSON, which stands for whatever is in its place."""
        return made(Part, (*self[:3], ""))

    @property
    def place(self) -> bytes:
        """What it begins with when it is packed."""
        return self.blank.packed().encode()

    @property
    def digest(self) -> "Part":
        """The same with a hash for its JSON, which is enough to tell whether it has changed."""
        hashed = b64encode(blake2b(self.json.encode(), digest_size=9).digest()).decode()
        return Part(self.key, self.order, self.game, hashed)


def digests_of(parts: Iterable[Part]) -> set[Part]:
    return {part.digest for part in parts}


class Change(NamedTuple):
    """The digests of a game's parts before, and its parts after."""

    game: str
    old: set[Part]
    new: set[Part]

    @property
    def gone(self) -> set[Part]:
        return {part.blank for part in self.old - digests_of(self.new)} if self.old else set()

    @property
    def added(self) -> set[Part]:
        return {part for part in self.new if not self.old or part.digest not in self.old}


def start_of(key: str) -> bytes:
    return b"[" + json.dumps(key).encode()


def end_of(key: str) -> bytes:
    return b"(" + json.dumps(key).encode() + b"\xff"


def parts_in(pages: Iterable[bytes]) -> list[Part]:
    parts = []
    for page in pages:
        head, _, rest = page.partition(b"\n")
        parts.append(first := Part.unpacked(head))
        lines = zlib.decompress(rest).decode().split("\n") if rest else ()
        parts += [made(Part, (first.key, *line.split("\t"))) for line in lines]
    return parts


def repaged(pages: Sequence[bytes], parts: Sequence[Part]) -> tuple[list[bytes], list[bytes]]:
    """Return those of a key's pages that change, and the pages that take their place.

    `parts` are to be added, or taken out if they are blank. `pages` must run over their places.
    """
    gone = {part for part in parts if not part.json}
    firsts = [Part.unpacked(page.partition(b"\n")[0]).blank for page in pages]
    by_page = map_reduce(parts, lambda part: max(bisect_right(firsts, part.blank) - 1, 0))
    new: list[bytes] = []
    for at, changed in by_page.items():
        kept = (part for part in parts_in(pages[at : at + 1]) if part.blank not in gone)
        new += _pages_of(sorted({*kept, *changed} - gone))
    return [pages[at] for at in by_page if pages], new


def _pages_of(parts: Sequence[Part]) -> Iterator[bytes]:
    """Split evenly, so that each page has room for parts that come late."""
    size = sum(len(part.json) for part in parts)
    count = min(max(ceil(len(parts) / PAGE_PARTS), ceil(size / PAGE_BYTES)), len(parts))
    for first, *rest in map(list, divide(count, parts)) if parts else ():
        lines = "\n".join(["\t".join(part[1:]) for part in rest]).encode()
        yield first.packed().encode() + (b"\n" + zlib.compress(lines) if rest else b"")
