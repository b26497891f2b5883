"""The refusals that depend on results, which a competition's own stream does not hold."""

from collections.abc import Sequence

from scorelog.domain.competition.entrants import numbers_of
from scorelog.domain.competition.situation import Fixture, Situation
from scorelog.domain.competition.state import Competition
from scorelog.domain.errors import Refused
from scorelog.domain.players import as_named


def require_playable(situation: Situation, fixture: Fixture) -> None:
    """Refuse to play a fixture that lacks a side, was awarded, or has a game in conflict."""
    sides = " v ".join(situation.state.entrant(s).name if s else "?" for s in fixture.sides)
    if fixture.status == "waiting":
        detail = f"The fixture {sides} still waits for a side. Enter the earlier results first."
        raise Refused(detail, code="fixture_waits", sides=sides)
    if fixture.status == "bye":
        raise Refused("This fixture is a bye, and is not played.", code="fixture_is_a_bye")
    if fixture.unplayed:
        way_out = {
            "walkover": "It was given as a walkover. Reopen it first.",
            "withdrawal": "It is a walkover by a withdrawal. Enter that side again first.",
            "closed": "The groups are closed. Reopen them first.",
        }[fixture.unplayed]
        detail = f"The fixture {sides} is settled. {way_out}"
        raise Refused(detail, code="fixture_is_settled", sides=sides, how=fixture.unplayed)
    if fixture.status == "conflict" and fixture.result:
        game = str(fixture.result.id)
        detail = f'The fixture {sides} has a game that cannot count. Void "{game}" first.'
        raise Refused(detail, code="fixture_in_conflict", sides=sides, game=game)


def require_sensible(before: Situation, state: Competition) -> None:
    """Refuse decisions that would take a played game off its fixture, or award one that has one."""
    after = Situation(before.id, state, before.results.values())
    for id, walkover in state.walkovers.items():
        if walkover != before.state.walkovers.get(id):
            _require_awarded(after, after.fixture(id), walkover.winner)
    for _, number in state.stand_ins.items() - before.state.stand_ins.items():
        _require_out(after, number)
    if (state.groups, state.draw) != (before.state.groups, before.state.draw):
        known = {conflict.result.id for conflict in before.conflicts}
        for result, _ in after.conflicts:
            if result.id not in known:
                sides = " v ".join(result.names)
                detail = f"{sides} has been played, and would no longer count. Void it first."
                raise Refused(detail, code="would_conflict", sides=sides, game=str(result.id))


def _require_out(after: Situation, stand_in: int) -> None:
    """Refuse a stand-in who is an entrant too, and may still play in their own berth."""
    entrant, left = after.state.entrant(stand_in), after.fixtures.values()
    for number in numbers_of(after.state, list(map(as_named, entrant.players))):
        if number != stand_in and after.state.is_playing(number):
            concerning = (it for it in left if it.group or number in it.sides)
            if any(fixture.status not in ("done", "bye") for fixture in concerning):
                detail = f"{entrant.name} is not out yet, and so cannot stand in."
                raise Refused(detail, code="not_out_yet", name=entrant.name)


def _require_awarded(after: Situation, fixture: Fixture, winner: int | None) -> None:
    if fixture.unplayed == "walkover":
        return
    if not fixture.unplayed:
        require_playable(after, fixture)
    if fixture.result:
        raise has_a_game(fixture.result.names, str(fixture.result.id))
    name = after.state.entrant(winner or 0).name
    raise Refused(f"{name} does not play in that fixture.", code="not_in_fixture", name=name)


def has_a_game(names: Sequence[str], game: str) -> Refused:
    sides = " v ".join(names)
    detail = f'The fixture {sides} has a game already. To change it, undo or void "{game}".'
    return Refused(detail, code="fixture_has_a_game", sides=sides, game=game)
