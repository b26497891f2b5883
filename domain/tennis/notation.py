"""Scores as people write them, read without regard to any format."""

import re
from functools import lru_cache
from typing import NamedTuple

from scorelog.domain.tennis.events import Ending
from scorelog.domain.tennis.sides import Pair

_ENDINGS: dict[Ending, str] = {
    "retired": r"ret(?:ired|'?d)?|rtd",
    "defaulted": r"def(?:ault(?:ed)?)?",
    "walkover": r"w[/.]?o|walk[- ]?over",
    "abandoned": r"ab[dn]|abandoned",
}
_ENDING = re.compile(
    r"\(?(?:{})\.?\)?$".format("|".join(f"(?P<{how}>{words})" for how, words in _ENDINGS.items()))
)
_SET = re.compile(
    r"(?:(?P<open>[\[(])?(?P<games>\d{1,3}-\d{1,3}|(?(open)$|\d\d))(?(open)[\])]))"
    r"(?: ?(?:\((?P<points>\d{1,3}(?:-\d{1,3})?)\)|\[(?P<lost>\d{1,3})\]))?(?= |$)",
    re.ASCII,
)


class WrittenSet(NamedTuple):
    text: str
    games: Pair | None
    """None if the text is no score. In a match tiebreak these are its points."""
    tiebreak: tuple[int, ...] = ()
    """The loser's points, or both sides'."""
    bracketed: bool = False


class Written(NamedTuple):
    sets: tuple[WrittenSet, ...]
    ending: Ending | None


@lru_cache(maxsize=4_096)
def read_score(text: str) -> Written:
    """Read `6-4, 6/7(5) [10-8]`, `76(5) 64`, `7-6 (7-5) 2-1 ret.` or `w/o`."""
    text = " ".join(re.sub("[,;]", " ", text.lower()).split())
    ending = None
    if found := _ENDING.search(text):
        ending = next(how for how in _ENDINGS if found[how])
        text = text[: found.start()]
    text = re.sub(r"(?<=\d) ?[-/:\u2010-\u2015\u2212] ?(?=\d)", "-", text).rstrip(". ")
    sets = []
    while text := text.lstrip():
        if found := _SET.match(text):
            one, two = found["games"].split("-") if "-" in found["games"] else list(found["games"])
            points = tuple(map(int, re.findall(r"\d+", found["points"] or found["lost"] or "")))
            sets.append(WrittenSet(found[0], (int(one), int(two)), points, bool(found["open"])))
        else:
            sets.append(WrittenSet(text.split()[0], None))
        text = text[len(sets[-1].text) :]
    return Written(tuple(sets), ending)
