"""From an organiser's plan to the opening of a competition, with its groups or its draw."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from scorelog.domain.competition.commands import (
    MOST_ENTRANTS,
    MOST_IN_A_GROUP,
    CompetitionPlan,
    KnockoutPlan,
    OpenCompetition,
    PointsRule,
    Team,
)
from scorelog.domain.competition.entrants import require_fit_to_meet
from scorelog.domain.competition.events import CompetitionOpened, CompetitionRules, Qualifier
from scorelog.domain.competition.pairings import draw_after_groups, draw_of, ranks_by_line
from scorelog.domain.competition.results import column_for
from scorelog.domain.competition.table import PLAIN_STEPS, count_in, steps_for
from scorelog.domain.errors import Malformed, in_field, not_among
from scorelog.domain.game import Context
from scorelog.domain.players import name_key

USUAL_POINTS = PointsRule(win=1, draw=0.5)


def open_competition(opening: OpenCompetition, context: Context) -> CompetitionOpened:
    plan, knockout = opening.plan, opening.plan.knockout or KnockoutPlan()
    entrants = tuple(tuple(map(context.player, side)) for side in sides_of(plan))
    require_fit_to_meet(entrants)
    counts = opening.counts or _counts_named_in(plan)
    require_known_counts(plan.kind, plan.points or USUAL_POINTS, plan.order or (), counts)
    numbers, seeds = count(1), None
    draw: tuple[int | None, ...] = tuple(side and next(numbers) for side in knockout.draw or ())  # type: ignore[misc]
    if knockout.entrants:
        seeds = _seeds(knockout.seeds, len(entrants))
        unseeded = range(seeds + 1, len(entrants) + 1)
        draw = draw_of([*range(1, seeds + 1), *context.random.sample(unseeded, len(unseeded))])
    qualifiers = _qualifiers(plan, knockout.qualify) if knockout.qualify else ()
    if knockout.third_place and len(draw or qualifiers) < 4:
        raise _bad_plan("A match for third place needs semi-finals, and so three entrants.")
    rules = CompetitionRules(
        kind=plan.kind,
        game=plan.game,
        counts=counts,
        legs=plan.legs,
        points=plan.points or USUAL_POINTS,
        order=plan.order and tuple(plan.order),
        qualifiers=qualifiers,
        third_place=knockout.third_place,
    )
    return CompetitionOpened(
        kind=opening.kind,
        name=plan.name,
        rules=rules,
        entrants=entrants,
        groups={name: tuple(islice(numbers, len(sides))) for name, sides in plan.groups.items()},
        draw=draw,
        seeds=seeds,
    )


def sides_of(plan: CompetitionPlan) -> list[Team]:
    """Return everybody whom a plan enters, provided that it has a shape that can be played."""
    knockout = plan.knockout or KnockoutPlan()
    ways = [way for way in ("entrants", "draw", "qualify") if getattr(knockout, way) is not None]
    if ways not in ([[], ["qualify"]] if plan.groups else [["entrants"], ["draw"]]):
        raise _bad_plan(
            "Give groups; or a knockout with its entrants or its draw; or groups, and a knockout "
            "with how many of each qualify."
        )
    if plan.knockout and not ways:
        raise _bad_plan("Say how many of each group qualify for the knockout.")
    if ways != ["entrants"] and (knockout.seeds is not None or knockout.by_rating):
        raise _bad_plan("Seeds and ratings apply only to a knockout that is drawn from entrants.")
    if not plan.groups and (plan.points or plan.order or plan.legs > 1):
        raise _bad_plan("Points, an order and legs apply only to groups.")
    _require_groups(plan.groups)
    in_groups = [side for sides in plan.groups.values() for side in sides]
    sides = in_groups or knockout.entrants or list(filter(None, knockout.draw or ()))
    require_room(max(len(sides), len(knockout.draw or ())))
    if (lines := len(knockout.draw or ())) & (lines - 1):
        detail = f"A draw has 2, 4, 8, 16 or so lines, and this one has {lines}. Fill it with byes."
        with in_field("knockout", "draw"):
            raise Malformed(detail, code="draw_not_power_of_two", count=lines)
    if len(sides) < 2:
        raise Malformed("A competition needs at least two entrants.", code="too_few_entrants")
    return sides


def require_room(entrants: int, group: str | None = None) -> None:
    """Refuse more entrants than a competition holds, or than one of its groups does."""
    if group and entrants > MOST_IN_A_GROUP:
        detail = f'A group has at most {MOST_IN_A_GROUP} entrants, and "{group}" would have more.'
        raise Malformed(detail, code="group_too_large", group=group, limit=MOST_IN_A_GROUP)
    if entrants > MOST_ENTRANTS:
        detail = f"A competition has at most {MOST_ENTRANTS:,} entrants."
        raise Malformed(detail, code="too_many_entrants", limit=MOST_ENTRANTS)


def _require_groups(groups: dict[str, list[Team]]) -> None:
    if len(set(map(name_key, groups))) < len(groups):
        raise _bad_plan("Two groups have the same name.")
    for name, sides in groups.items():
        with in_field("groups", name):
            require_room(len(sides), name)
            if len(sides) < 2:
                detail = f'The group "{name}" needs at least two entrants.'
                raise Malformed(detail, code="group_too_small", group=name, needed=2)


def _counts_named_in(plan: CompetitionPlan) -> dict[str, int]:
    """Take the organiser's word for what a game counts, if it shows that only once it is over."""
    steps = (count_in(step) for step in plan.order or () if step not in PLAIN_STEPS)
    return dict.fromkeys(map(column_for, [*steps, *(plan.points or USUAL_POINTS).each]), 0)


def require_known_counts(
    kind: str, points: PointsRule, order: Sequence[str], counts: Collection[str]
) -> None:
    steps = steps_for(counts)
    for at, step in enumerate(order):
        if step not in steps:
            with in_field("order", at):
                raise not_among(steps, step, f'"{step}" is no tie-break.', code="unknown_tie_break")
    for name in points.each.keys() - counts:
        with in_field("points", "each"):
            detail = f'A game of {kind} counts no "{name:.80}".'
            raise not_among(counts, name[:80], detail, code="unknown_count")
    for score in points.by_score:
        won, lost = map(int, score.split("-"))
        if won < lost or score != f"{won}-{lost}":
            with in_field("points", "by_score"):
                raise _bad_plan(f'"{score}" is no score of {kind} from the winner\'s view.')


def _seeds(given: int | None, entrants: int) -> int:
    if given is not None and given > entrants:
        with in_field("knockout", "seeds"):
            detail = f"There are {entrants} entrants, and so no {given} seeds."
            raise Malformed(detail, code="too_many_seeds", count=entrants)
    return max(2, len(ranks_by_line(entrants)) // 4) if given is None else given


def _qualifiers(plan: CompetitionPlan, qualify: int) -> tuple[Qualifier | None, ...]:
    for name, sides in plan.groups.items():
        if len(sides) < qualify:
            detail = f'The group "{name}" has too few entrants for {qualify} to qualify.'
            raise Malformed(detail, code="group_too_small", group=name, needed=qualify)
    if len(plan.groups) * qualify < 2:
        raise Malformed("A knockout needs at least two who qualify.", code="too_few_entrants")
    return draw_after_groups(list(plan.groups), qualify)


def _bad_plan(detail: str) -> Malformed:
    return Malformed(detail, code="bad_plan")
