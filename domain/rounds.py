"""The rounds of a competition, as people name them, and the order in which they are played."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple


class Round(NamedTuple):
    order: int
    stage: Literal["group", "numbered", "knockout"]
    """A numbered round may be of a league or of a knockout."""


UNKNOWN = 599
"""The order of a round whose name says nothing of it."""

_NAMED = {
    r"|rr|round ?robin|group.*|league.*|pool.*": Round(0, "group"),
    r"qf?|quarter.*": Round(892, "knockout"),
    r"sf?|semi.*": Round(896, "knockout"),
    r"br|bronze.*|(third|3rd) place.*": Round(897, "knockout"),
    r"f|(the )?finals?": Round(898, "knockout"),
}
_ORDINALS = ("first", "second", "third", "fourth")


@lru_cache(maxsize=1_024)
def round_named(name: str | None) -> Round:
    text = " ".join(re.sub(r"[-_.]", " ", name or "").lower().split())
    for pattern, round in _NAMED.items():
        if re.fullmatch(pattern, text):
            return round
    if found := re.fullmatch(r"(?:r ?(?=16|32|64|128|256)|round of |last )(\d{1,3})", text):
        return Round(900 - min(int(found[1]), 300), "knockout")
    if found := re.fullmatch(r"1/(1|2|4|8|16|32|64|128)(?:th)?(?: ?f\w*)?", text):
        return Round(900 - 2 * int(found[1]), "knockout")
    if found := re.fullmatch(r"q(?:ual\w*)?(?: round)? ?(\d)", text):
        return Round(int(found[1]), "knockout")
    numbers = [*re.findall(r"\d{1,3}", text), *(n for n, w in enumerate(_ORDINALS, 1) if w in text)]
    return (
        Round(10 + min(int(numbers[0]), 500), "numbered") if numbers else Round(UNKNOWN, "knockout")
    )


def numbered_among(names: Collection[str | None]) -> dict[str | None, str]:
    """Return a plainer name for each round like `R16` that stands beside `R15` or `R17`."""
    orders = {round_named(name).order for name in names if round_named(name).stage == "numbered"}
    sizes = {name: re.fullmatch(r"[Rr] ?(16|32|64|128|256)", name or "") for name in names}
    return {
        name: f"Round {size[1]}"
        for name, size in sizes.items()
        if size and any(abs(round_named(f"Round {size[1]}").order - order) == 1 for order in orders)
    }
