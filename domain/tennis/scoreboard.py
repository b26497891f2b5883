"""What an umpire reads off a score: the points, the court, the ends and what is at stake."""

from typing import Literal

from scorelog.domain.messages import Value
from scorelog.domain.tennis.formats import SHORT_TIEBREAK, SINGLE_GAME
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.sides import SIDES, Pair, Side

POINT_NAMES = ("0", "15", "30", "40")

Court = Literal["deuce", "ad", "choice"]
StakeKind = Literal["game", "break", "set", "match"]


class Stake(Value):
    side: Side
    kind: StakeKind


def shown_points(score: Score) -> tuple[str, str]:
    one, two = score.points
    if score.in_tiebreak:
        return str(one), str(two)
    if min(one, two) >= 3:
        return ("AD" if one > two else "40", "AD" if two > one else "40")
    return POINT_NAMES[one], POINT_NAMES[two]


def shown_games(score: Score) -> Pair:
    """Those of this set, or of the last one once the match is won."""
    return score.sets[-1].games if score.winner else score.games


def is_deciding_point(score: Score) -> bool:
    return score.points == (3, 3) and score.race.margin == 1 and not score.in_tiebreak


def court(score: Score) -> Court:
    """The court that the next serve goes to. At a no-ad deciding point the receiver chooses."""
    if is_deciding_point(score):
        return "choice"
    return "ad" if sum(score.points) % 2 else "deuce"


def is_change_of_ends(score: Score) -> bool:
    """After every odd game of a set, its last included, and every six points of a tiebreak.

    In a short tiebreak ends change only after the fourth point (ITF Rules, Appendix VI).
    """
    if played := sum(score.points):
        due = played == 4 if score.race == SHORT_TIEBREAK else played % 6 == 0
        return score.in_tiebreak and due
    just_played = score.games if any(score.games) or not score.sets else score.sets[-1].games
    return sum(just_played) % 2 == 1


def at_stake(score: Score) -> list[Stake]:
    stakes = []
    for side in SIDES:
        after = score.after_point(side)
        if any(after.points):
            continue
        applies: dict[StakeKind, bool] = {
            "game": True,
            "break": side != score.server and not score.in_tiebreak,
            "set": len(after.sets) > len(score.sets) and score.format != SINGLE_GAME,
            "match": after.winner is not None,
        }
        stakes += [Stake(side=side, kind=kind) for kind, it_does in applies.items() if it_does]
    return stakes
