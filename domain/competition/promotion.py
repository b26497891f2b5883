"""The next league, with promotion and relegation between neighbouring groups."""

from typing import Any

from scorelog.domain.competition.situation import Situation
from scorelog.domain.errors import Refused
from scorelog.domain.players import as_named


def next_league(situation: Situation, move: int) -> dict[str, Any]:
    """Return the plan of the next league but for its name. Whoever has left is not in it."""
    state, rules = situation.state, situation.state.rules
    if rules.qualifiers or not state.groups:
        raise Refused("Only a league without a knockout has a next one.", code="not_a_league")
    boxes = _boxes(situation)
    names, old = list(boxes), list(boxes.values())
    groups = {}
    for at, box in enumerate(old):
        up, down = move * (at > 0), move * (at < len(old) - 1)
        if up + down > len(box):
            detail = f'"{names[at]}" has {len(box)} entrants, too few for {move} up and down.'
            raise Refused(detail, code="too_few_to_move", group=names[at], count=len(box))
        relegated = old[at - 1][len(old[at - 1]) - up :] if up else []
        promoted = old[at + 1][:down] if down else []
        entrants = map(state.entrant, [*relegated, *box[up : len(box) - down], *promoted])
        groups[names[at]] = [list(map(as_named, entrant.players)) for entrant in entrants]
    return rules.model_dump(include={"kind", "game", "legs", "points", "order"}) | {
        "groups": groups
    }


def _boxes(situation: Situation) -> dict[str, list[int]]:
    """Return who goes on from each group, best first. One who is left alone joins a neighbour."""
    state, boxes = situation.state, {}
    alone: list[int] = []
    for name, rows in situation.tables.items():
        holders = {number: state.holder(state.entrant(number).berth) for number in rows}
        # A stand-in who has no row of their own goes on from that of whom they replaced.
        best_first = (it for number, it in holders.items() if it == number or it not in rows)
        box, alone = [*alone, *filter(state.is_playing, dict.fromkeys(best_first))], []
        if len(box) > 1:
            boxes[name] = box
        else:
            alone = box
    if boxes:
        boxes[next(reversed(boxes))] += alone
    return boxes
