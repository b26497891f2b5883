"""Which of an organiser's commands a competition accepts, and the events that they make.

No result is known here. What depends on one is checked in `checks`.
"""

from typing import assert_never

from scorelog.domain.competition import commands, events
from scorelog.domain.competition.commands import MOST_ENTRANTS, Who
from scorelog.domain.competition.entrants import are_one_side, number_of, require_fit_to_meet
from scorelog.domain.competition.events import CompetitionEvent, Players
from scorelog.domain.competition.pairings import knockout_fixtures, round_robin
from scorelog.domain.competition.planning import require_known_counts, require_room
from scorelog.domain.competition.state import Competition
from scorelog.domain.errors import Malformed, NotFound, Refused, TooLarge, not_among
from scorelog.domain.game import Context
from scorelog.domain.players import name_key

MOST_ADJUSTMENTS = 1_000


def decide(
    state: Competition, command: commands.CompetitionCommand, context: Context
) -> list[CompetitionEvent]:
    match command:
        case commands.EnterLate():
            return [_enter(state, command, context)]
        case commands.WithdrawEntrant():
            if command.results == "struck":
                _require_groups(state)
            entrant = _still_playing(state, command.player)
            return [events.EntrantWithdrew(entrant=entrant, results=command.results)]
        case commands.ReplaceEntrant():
            return [_replace(state, command, context)]
        case commands.MoveEntrant():
            entrant = _still_playing(state, command.player)
            group = _group_named(state, command.group, may_be_new=not state.rules.qualifiers)
            if group == state.group_of(entrant):
                return []
            require_room(len(state.groups.get(group, ())) + 1, group)
            return [events.EntrantMoved(entrant=entrant, group=group)]
        case commands.ScheduleFixture():
            _require_fixture(state, command.fixture)
            return [events.FixtureScheduled(**command.model_dump(exclude={"type"}))]
        case commands.AwardWalkover():
            _require_fixture(state, command.fixture)
            winner = None if command.winner is None else _still_playing(state, command.winner)
            return [events.WalkoverAwarded(fixture=command.fixture, winner=winner)]
        case commands.ReopenFixture():
            if not (command.fixture in state.walkovers if command.fixture else state.closed):
                detail = "Only a walkover that the organiser gave, or closed groups, can reopen."
                raise Refused(detail, code="nothing_to_reopen")
            return [events.FixtureReopened(fixture=command.fixture or None)]
        case commands.AdjustPoints():
            return [_adjust(state, command)]
        case commands.ChangeRules():
            return _change_rules(state, command)
        case commands.CloseGroups():
            _require_groups(state)
            return [] if state.closed else [events.GroupsClosed()]
    assert_never(command)


def _enter(state: Competition, command: commands.EnterLate, context: Context) -> CompetitionEvent:
    players, key = tuple(map(context.player, command.player)), context.random.randbytes(3).hex()
    for number, entrant in enumerate(state.entrants, 1):
        if are_one_side(entrant.players, players) and not state.is_playing(number):
            _require_free(state, players, but_for=entrant.berth)
            return events.EntrantReturned(entrant=number)
    _require_free(state, players)
    if not state.groups and not command.group:
        return events.EntrantEntered(
            players=players, key=key, line=_bye_to_take(state, command.against)
        )
    if command.against:
        raise Malformed("Only in a knockout is an entrant put against another.", code="bad_plan")
    _require_groups(state)
    smallest = min(reversed(state.groups), key=lambda name: len(state.groups[name]))
    group = _group_named(state, command.group or smallest)
    require_room(len(state.groups[group]) + 1, group)
    require_room(sum(map(len, state.groups.values())) + 1)
    return events.EntrantEntered(players=players, key=key, group=group)


def _bye_to_take(state: Competition, against: Who | None) -> int:
    """Return the line beside the entrant who is named, or else beside the last one with a bye."""
    byes = {state.draw[at ^ 1]: at for at, berth in enumerate(state.draw) if berth is None}
    if against is not None:
        entrant = state.entrant(number_of(state, against))
        if entrant.berth not in byes:
            raise Refused(f"{entrant.name} has no bye.", code="has_no_bye", name=entrant.name)
        return byes[entrant.berth]
    if not byes:
        detail = "The draw has no bye left. Replace an entrant, or make a new draw."
        raise Refused(detail, code="draw_is_full")
    return byes[max(byes, key=lambda berth: berth or len(state.entrants) + 1)]


def _replace(
    state: Competition, command: commands.ReplaceEntrant, context: Context
) -> CompetitionEvent:
    players, key = tuple(map(context.player, command.stand_in)), context.random.randbytes(3).hex()
    berth = state.entrant(number_of(state, command.player)).berth
    if are_one_side(state.entrant(holder := state.holder(berth)).players, players):
        require_fit_to_meet([players] * (1 + state.is_playing(holder)))
    # Somebody who is out of a knockout may come back in another's berth, as a lucky loser.
    _require_free(
        state, players, but_for=berth, may_be_out=bool(state.draw or state.rules.qualifiers)
    )
    for number, entrant in enumerate(state.entrants, 1):
        if entrant.berth == berth and are_one_side(entrant.players, players):
            return events.EntrantReturned(entrant=number)
    return events.EntrantReplaced(entrant=holder, players=players, key=key)


def _require_free(
    state: Competition, players: Players, but_for: int | None = None, may_be_out: bool = False
) -> None:
    """Refuse players who play in another berth, and any more once there have been very many."""
    for number, entrant in enumerate(state.entrants, 1):
        is_known = may_be_out and are_one_side(entrant.players, players)
        if state.is_playing(number) and entrant.berth != but_for and not is_known:
            require_fit_to_meet([entrant.players, players])
    require_room(len(state.entrants) + 1 - MOST_ENTRANTS)


def _adjust(state: Competition, command: commands.AdjustPoints) -> events.PointsAdjusted:
    _require_groups(state)
    if not command.points:
        raise Malformed("Give the points to add, or to take away.", code="nothing_to_change")
    if len(state.adjustments) == MOST_ADJUSTMENTS:
        detail = f"A competition has at most {MOST_ADJUSTMENTS:,} adjustments."
        raise TooLarge(detail, code="too_many_adjustments", limit=MOST_ADJUSTMENTS)
    entrant = number_of(state, command.player)
    return events.PointsAdjusted(entrant=entrant, points=command.points, reason=command.reason)


def _change_rules(state: Competition, command: commands.ChangeRules) -> list[CompetitionEvent]:
    rules = state.rules
    before = events.RulesChanged(game=rules.game, points=rules.points, order=rules.order or ())
    after = events.RulesChanged(
        game=before.game if command.game is None else command.game,
        points=command.points or before.points,
        order=before.order if command.order is None else command.order,
    )
    if (after.points, after.order) != (before.points, before.order):
        _require_groups(state)
    require_known_counts(rules.kind, after.points, after.order, rules.counts)
    return [] if after == before else [after]


def _still_playing(state: Competition, given: Who) -> int:
    if not state.is_playing(number := number_of(state, given)):
        name = state.entrant(number).name
        detail = f"{name} has withdrawn or was replaced. Enter them again first."
        raise Refused(detail, code="entrant_has_left", name=name)
    return number


def _group_named(state: Competition, given: str, may_be_new: bool = False) -> str:
    _require_groups(state)
    known = {name_key(name): name for name in state.groups}
    if name_key(given) not in known and not (may_be_new and len(known) < MOST_ENTRANTS):
        raise not_among(state.groups, given, f'There is no group "{given}".', code="no_such_group")
    return known.get(name_key(given), given)


def _require_groups(state: Competition) -> None:
    if not state.groups:
        raise Refused("This is a knockout, which has no groups or tables.", code="no_groups")


def _require_fixture(state: Competition, id: str) -> None:
    rules = state.rules
    in_groups = (it.fixture for s in state.groups.values() for it in round_robin(s, rules.legs))
    lines = len(state.draw or rules.qualifiers)
    if id not in knockout_fixtures(lines, rules.third_place) and id not in in_groups:
        raise no_such_fixture(id)


def no_such_fixture(id: str) -> NotFound:
    return NotFound(f'There is no fixture "{id:.40}".', code="no_such_fixture", fixture=id[:40])
