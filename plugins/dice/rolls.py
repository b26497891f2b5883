"""Files of rolls: five dice a line."""

import re

from scorelog.domain.dice.shaker import OpenShaker, RollDice
from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, parse
from scorelog.plugins import LineForm, ListForm


def _roll(words: list[str]) -> tuple[Command, str]:
    faces = list(words[0]) if len(words) == 1 and words[0].isdecimal() else words
    for face in faces:
        if not re.fullmatch(r"[0-9]{1,9}", face):
            raise Malformed(
                f'"{face}" is not a die. A die shows 1 to 6.', code="not_a_die", die=face
            )
    dice = [int(face) for face in faces]
    return parse(RollDice, {"dice": dice}), "".join(map(str, dice))


_ROLLS = ListForm(OpenShaker(), None, _roll, re.compile(r"\b\d\b"))

FORM = LineForm(description="rolls, five dice a line", prepare=lambda options: _ROLLS)
