"""Match formats, written in the codes that tennis software shares: `SET3-S:6/TB7`."""

import re
from functools import lru_cache
from typing import NamedTuple

from scorelog.domain.errors import Malformed, choose_from
from scorelog.domain.tennis.sides import Pair

DEFAULT_FORMAT = "SET3-S:6/TB7"
NAMED_FORMATS = {
    "game": "GAME",
    "one-set": "SET1-S:6/TB7",
    "best-of-3": DEFAULT_FORMAT,
    "best-of-5": "SET5-S:6/TB7",
    "grand-slam-3": "SET3-S:6/TB7-F:6/TB10",
    "grand-slam-5": "SET5-S:6/TB7-F:6/TB10",
    "best-of-3-tb10": "SET3-S:6/TB7-F:TB10",
    "doubles": "SET3-S:6NOAD/TB7-F:TB10",
    "fast4": "SET3-S:4NOAD/TB5NOAD@3",
    "pro-set": "SET1-S:8/TB7",
    "match-tiebreak": "SET1-S:TB10",
}
LONGEST_RACE = 50

_MATCH = re.compile(r"SET([1-9])-S:([^-]+)(?:-F:([^-]+))?")
_SET = re.compile(r"([1-9]\d?)(NOAD)?(?:/TB([1-9]\d?)(NOAD)?(?:@([1-9]\d?))?)?", re.ASCII)
_TIEBREAK_SET = re.compile(r"TB([1-9]\d?)(NOAD)?", re.ASCII)


class Race(NamedTuple):
    """First to `target` with a lead of `margin`. Games, tiebreaks and sets are all races."""

    target: int
    margin: int

    def is_won(self, score: Pair) -> bool:
        one, two = score
        return (one >= self.target or two >= self.target) and abs(one - two) >= self.margin


class SetFormat(NamedTuple):
    games: Race
    points: Race
    tiebreak: Race | None = None
    tiebreak_at: Pair | None = None

    @property
    def is_only_a_tiebreak(self) -> bool:
        return self.tiebreak_at == (0, 0)

    def race_at(self, games: Pair) -> Race:
        """The race for points that is run when the set stands at `games`."""
        return self.tiebreak if self.tiebreak and games == self.tiebreak_at else self.points


class Format(NamedTuple):
    code: str
    best_of: int
    regular: SetFormat
    final: SetFormat

    @property
    def sets_to_win(self) -> int:
        return self.best_of // 2 + 1

    def set_after(self, sets_played: int) -> SetFormat:
        return self.final if sets_played >= self.best_of - 1 else self.regular


SHORT_TIEBREAK = Race(5, margin=1)
"""That of Fast4, which the rules call the short set tiebreak."""
_ONE_GAME = SetFormat(games=Race(1, margin=1), points=Race(4, margin=2))
SINGLE_GAME = Format("GAME", 1, _ONE_GAME, _ONE_GAME)


@lru_cache(maxsize=256)
def parse_format(text: str) -> Format:
    """Read a format code, or one of the plain names."""
    code = NAMED_FORMATS.get(text.strip().lower(), text.strip().upper())
    if code == SINGLE_GAME.code:
        return SINGLE_GAME
    found = _MATCH.fullmatch(code)
    if not found:
        raise Malformed(
            f'"{text}" is not a tennis format. Give a code such as {DEFAULT_FORMAT}, '
            f"or a name. {choose_from(text, NAMED_FORMATS)}",
            code="not_a_format",
            given=text,
            known=list(NAMED_FORMATS),
        )
    best_of = int(found[1])
    if best_of % 2 == 0:
        raise Malformed(
            f'The format "{text}" can end level: play an odd number of sets.',
            code="even_number_of_sets",
            given=text,
        )
    return Format(code, best_of, _parse_set(found[2]), _parse_set(found[3] or found[2]))


def _parse_set(code: str) -> SetFormat:
    if found := _TIEBREAK_SET.fullmatch(code):
        return _ONE_GAME._replace(tiebreak=_race(*found.groups()), tiebreak_at=(0, 0))
    found = _SET.fullmatch(code)
    if not found:
        raise Malformed(
            f'"{code}" is not a set format. Examples: 6, 6/TB7, 6NOAD/TB7, 6/TB7@12, TB10.',
            code="not_a_set_format",
            given=code,
        )
    games, no_ad, tiebreak, tiebreak_no_ad, at = found.groups()
    plain = SetFormat(games=_race(games, None), points=_race("4", no_ad))
    if not tiebreak:
        return plain
    games_all = _within_limit(at or games)
    if games_all < plain.games.target - 1:
        raise Malformed(
            f'In the format "{code}" a set could pass its tiebreak at {games_all} all.',
            code="tiebreak_too_early",
            given=code,
            games=games_all,
        )
    return plain._replace(
        tiebreak=_race(tiebreak, tiebreak_no_ad), tiebreak_at=(games_all, games_all)
    )


def _race(target: str, no_ad: str | None) -> Race:
    return Race(_within_limit(target), margin=1 if no_ad else 2)


def _within_limit(digits: str) -> int:
    if int(digits) > LONGEST_RACE:
        raise Malformed(
            f"A number in a format is at most {LONGEST_RACE}, not {digits}.",
            code="format_number_too_large",
            given=int(digits),
            limit=LONGEST_RACE,
        )
    return int(digits)
