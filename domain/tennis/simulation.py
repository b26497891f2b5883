"""Made-up matches between two skills. The odds are for each point, whoever serves."""

from collections.abc import Iterator
from random import Random
from typing import get_args

from scorelog.domain.players import Skill
from scorelog.domain.tennis.formats import Format
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.sides import Side

SKILLS: tuple[Skill, ...] = get_args(Skill)
_CHANCE_BY_LEAD_IN_SKILL = {-2: 0.1, -1: 0.3, 0: 0.5, 1: 0.7, 2: 0.9}


def point_chance(skill: Skill, opponent: Skill) -> float:
    return _CHANCE_BY_LEAD_IN_SKILL[SKILLS.index(skill) - SKILLS.index(opponent)]


def simulate(format: Format, chance: float, random: Random) -> Iterator[Side]:
    """The winner of each point of one match, where side 1 wins a point with `chance`."""
    score = Score.at_love(format, opener=1)
    while score.winner is None:
        winner = 1 if random.random() < chance else 2
        score = score.after_point(winner)
        yield winner
