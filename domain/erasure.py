"""Recognising a person who is erased, as a player or inside a text, without knowing their name."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache, partial
from hashlib import blake2b

from scorelog.domain.membership import PersonErased, Tenure
from scorelog.domain.players import LONGEST_NAME, Player, name_key

STAND_IN = "Former player {}"
MOST_WORDS = 8
"""A longer name is found where it stands alone, and not inside a text."""

# Chinese and Japanese are written with no spaces, so each of their signs counts as a word.
_SIGNS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_SIGNS}]|[^\W_{_SIGNS}]+")
_A_STAND_IN = re.compile(r"former player \d+")


def phrase_of(name: str) -> str:
    """Return a name's words alone, which `Ann Lee`, `ANN LEE.` and `ann-lee` share."""
    return " ".join(_WORD.findall(name_key(name)))


def keyed_hash(secret: bytes, text: str) -> str:
    return blake2b(text.encode(), key=secret, digest_size=12).hexdigest()


class Sought:
    """The person of one erasure."""

    def __init__(self, erasure: PersonErased, secret: bytes) -> None:
        self.erasure = erasure
        self.hash = partial(keyed_hash, secret)
        self._phrases, self._spared = set(erasure.phrases), set(erasure.spared)
        self.may_be_in = lru_cache(maxsize=100_000)(self._may_be_in)
        """Whether a text is their id, or has their name in it, if only inside a longer one."""

    def tenures_of(self, name: str) -> list[Tenure]:
        hash = self.hash(name_key(name))
        return [tenure for tenure in self.erasure.tenures if tenure.name == hash]

    def stand_in_for(self, player: Player, opened_at: str) -> str | None:
        """Return the new name of a player in a game, or None if they are somebody else."""
        stand_in = self.erasure.stand_in
        if player.id:
            return stand_in if player.id in self.erasure.ids else None
        for tenure in self.tenures_of(player.name):
            if tenure.since <= opened_at < tenure.until:
                return stand_in if tenure.is_sure else f"{stand_in} (uncertain)"
        return None

    def numbered(self, name: str, stand_in: str) -> str:
        """Return a stand-in of its own for each of their names. The first is the plain one."""
        names = list(dict.fromkeys(tenure.name for tenure in self.erasure.tenures))
        own = self.hash(name_key(name))
        number = names.index(own) + 1 if own in names else 1
        return stand_in + f" ({number})" * (number > 1)

    def is_shared(self, name: str) -> bool:
        return self.hash(phrase_of(name)) in self._spared

    def taken_out_of(
        self, text: str, others: Set[str] = frozenset(), is_theirs: bool = False
    ) -> str:
        """Put the stand-in for each mention in a text, but for those in the names of `others`.

        A name that they share with somebody is taken out only of a game that `is_theirs`.
        """
        spared = self._spared | {self.hash(phrase_of(name)) for name in others}
        pieces, done = [], 0
        for start, end, phrase in _phrases_in(text):
            hash = self.hash(phrase)
            is_sought = hash in self._phrases and (is_theirs or hash not in spared)
            if start >= done and (is_sought or hash in spared or _A_STAND_IN.fullmatch(phrase)):
                pieces += [
                    text[done:start],
                    self.erasure.stand_in if is_sought else text[start:end],
                ]
                done = end
        return (
            ("".join(pieces) + text[done:])[: max(len(text), LONGEST_NAME)].strip()
            if done
            else text
        )

    def _may_be_in(self, text: str) -> bool:
        if text in self.erasure.ids or self.tenures_of(text):
            return True
        return any(self.hash(phrase) in self._phrases for _, _, phrase in _phrases_in(text))


def _phrases_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each run of words with its place, from the left, and there the longest first."""
    words = list(_WORD.finditer(text))
    keys = [phrase_of(word[0]) for word in words]
    for first, word in enumerate(words):
        for end in range(min(first + MOST_WORDS, len(words)), first, -1):
            yield word.start(), words[end - 1].end(), " ".join(keys[first:end])
