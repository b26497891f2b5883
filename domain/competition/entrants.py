"""Telling who is meant, and that nobody is entered twice."""

from collections.abc import Iterable, Sequence

from scorelog.domain.competition.commands import Who
from scorelog.domain.competition.events import Players
from scorelog.domain.competition.state import Competition, name_of
from scorelog.domain.errors import Malformed, Refused, choose_from
from scorelog.domain.players import Player, name_key


def numbers_of(state: Competition, given: int | str | Sequence[str]) -> list[int]:
    """Return the entrants who answer to a number, to a name or id, or to those of a pair."""
    if isinstance(given, int):
        return [given] if given <= len(state.entrants) else []
    wanted = set(map(name_key, [given] if isinstance(given, str) else given))
    halves = {name_key(half) for name in wanted for half in name.split("/")}
    return [
        number
        for number, entrant in enumerate(state.entrants, 1)
        if (known := {key for p in entrant.players for key in (p.id, name_key(p.name))}) >= wanted
        or (len(entrant.players) == 2 and known >= halves)
    ]


def number_of(state: Competition, given: Who) -> int:
    """Return the one entrant who is meant. One who still plays comes before one who does not."""
    found = numbers_of(state, given)
    found = list(filter(state.is_playing, found)) or found
    written = " / ".join(given) if isinstance(given, tuple) else str(given)
    if not found:
        names = [entrant.name for entrant in state.entrants]
        hint = choose_from(written, names) if len(names) <= 20 else ""
        detail = f'"{written}" is not entered in {state.name}. {hint}'.strip()
        raise Refused(detail, code="not_entered", given=written)
    last = state.entrant(found[-1]).players
    if not all(are_one_side(state.entrant(number).players, last) for number in found):
        detail = f'More than one entrant is "{written}". Give the whole pair, or an id.'
        raise Refused(detail, code="name_is_shared", given=written)
    return found[-1]


def are_one(one: Player, other: Player) -> bool:
    """Two registered players may share a name. Otherwise a name is one person, in any case."""
    return one.id == other.id if one.id and other.id else name_key(one.name) == name_key(other.name)


def are_one_side(one: Players, other: Players) -> bool:
    return len(one) == len(other) and all(any(are_one(a, b) for b in other) for a in one)


def require_fit_to_meet(sides: Iterable[Players]) -> None:
    """Refuse sides that have a person twice, or that mix pairs with single players."""
    seen: dict[str, list[Player]] = {}
    size = 0
    for side in sides:
        if len(side) != (size := size or len(side)):
            detail = f'"{name_of(side)}" cannot meet the others: enter only pairs, or none.'
            raise Malformed(detail, code="pairs_and_singles", name=name_of(side))
        for player in side:
            namesakes = seen.setdefault(name_key(player.name), [])
            if any(are_one(player, other) for other in namesakes):
                detail = f'"{player.name}" is entered twice. Two people need two names.'
                raise Malformed(detail, code="entered_twice", name=player.name)
            namesakes.append(player)
