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

    def packed(self, *, with_game: bool = True) -> str:
        return f"{json.dumps(self.key)}\t{self.order}\t{self.game * with_game}\t{self.json}"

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
        return made(Part, (*self[:3], hashed))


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
        return {part for part in self.new if part.digest not in self.old} if self.old else self.new


def start_of(key: str) -> bytes:
    return b"[" + json.dumps(key).encode()


def end_of(key: str) -> bytes:
    return b"(" + json.dumps(key).encode() + b"\xff"


def parts_in(pages: Iterable[bytes], last_only: bool = False) -> list[Part]:
    return [
        made(Part, (key, *line.split("\t")))
        for key, lines in map(_opened, pages)
        for line in (lines[-1:] if last_only else lines)
    ]


def repaged(pages: Sequence[bytes], parts: Sequence[Part]) -> tuple[list[bytes], list[bytes]]:
    """Return those of a key's pages that change, and the pages that take their place.

    `parts` are to be added, or taken out if they are blank. `pages` must run over their places.
    """
    starts = [Part.unpacked(page.partition(b"\n")[0]).blank for page in pages[1:]]
    by_page = map_reduce(parts, lambda part: bisect_right(starts, part))
    new: list[bytes] = []
    for at, changed in by_page.items():
        gone = tuple(_line_of(part) for part in changed if not part.json)
        lines = {it for it in _opened(pages[at])[1] if not it.startswith(gone)} if pages else set()
        lines.update(_line_of(part) for part in changed if part.json)
        new += _pages_of(parts[0].key, sorted(lines))
    return [pages[at] for at in by_page if pages], new


def _line_of(part: Part) -> str:
    """A page has its key once. Lines sort as their parts do."""
    return "\t".join(part[1:])


def _opened(page: bytes) -> tuple[str, list[str]]:
    head, _, rest = page.partition(b"\n")
    first, more = Part.unpacked(head), zlib.decompress(rest).decode().split("\n") if rest else ()
    return first.key, [_line_of(first), *more]


def _pages_of(key: str, lines: Sequence[str]) -> Iterator[bytes]:
    """Split evenly, so that each page has room for parts that come late."""
    size = sum(map(len, lines))
    count = min(max(ceil(len(lines) / PAGE_PARTS), ceil(size / PAGE_BYTES)), len(lines))
    for first, *rest in divide(count, lines) if lines else ():
        head = f"{json.dumps(key)}\t{first}".encode()
        yield head + b"\n" + zlib.compress("\n".join(rest).encode()) if rest else head
