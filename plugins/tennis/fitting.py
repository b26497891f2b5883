"""Working out a match's format from its points."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from scorelog.domain.errors import Malformed
from scorelog.domain.tennis.formats import Format, parse_format

# Where several fit, the first is taken: a final-set tiebreak before none.
USUAL_FORMATS = (
    "SET3-S:6/TB7",
    "SET5-S:6/TB7",
    "SET3-S:6/TB7-F:6/TB10",
    "SET5-S:6/TB7-F:6/TB10",
    "SET3-S:6/TB7-F:6",
    "SET5-S:6/TB7-F:6",
    "SET3-S:6/TB7-F:6/TB7@12",
    "SET5-S:6/TB7-F:6/TB7@12",
    "SET3-S:6NOAD/TB7-F:TB10",
    "SET3-S:6/TB7-F:TB10",
    "SET3-S:6NOAD/TB7",
)


class Misfit(Malformed):
    """The points do not fit a format. `reached` says how many did."""

    code = "misfit"

    def __init__(self, reached: int, reason: str, line: int | None = None, **facts: Any) -> None:
        super().__init__(reason, **facts)
        self.reached = reached
        self.line = line


def of_length(codes: Sequence[str], best_of: str) -> tuple[str, ...]:
    """Return the formats with that many sets, or all if `best_of` has no number."""
    sets = next(iter(re.findall(r"\d+", best_of)), "")
    if kept := tuple(code for code in codes if sets in ("", code[3])):
        return kept
    detail = f'No usual format is the best of "{best_of}" sets. Give the format.'
    raise Malformed(detail, code="not_a_format", given=best_of)


def fit(codes: Sequence[str], ends_the_match: Callable[[Format], bool]) -> Format:
    """The first format in which the last point ends the match, else the first that fits at all.

    Where none does, the misfit that came latest is the likeliest to name the real mistake.
    """
    unfinished, misfits = [], []
    for format in map(parse_format, codes):
        try:
            if ends_the_match(format):
                return format
            unfinished.append(format)
        except Misfit as misfit:
            misfits.append(misfit)
    if unfinished:
        return unfinished[0]
    raise max(misfits, key=lambda misfit: misfit.reached)
