"""The filters of a list of games, as a request's query gives them."""

from collections.abc import Collection
from datetime import date
from itertools import product
from math import prod

from fastapi import Request
from pydantic import BaseModel

from scorelog.domain.errors import Malformed, choose_from, not_among
from scorelog.domain.messages import parse
from scorelog.services.api.serving.service import service_of
from scorelog.services.base import limits
from scorelog.services.projections.views.finding import Filters

MOST_WARNINGS = 10


def filters_in(request: Request) -> list[Filters]:
    """Return a set of filters for each way to choose among the values of repeated ones."""
    query = request.query_params
    given = {
        name: {*query.getlist(name)} - {""} or {""} for name in names_in(Filters) if name in query
    }
    if prod(map(len, given.values())) > (most := limits.FILTER_COMBINATIONS):
        detail = "Repeated filters make at most {n} combinations."
        raise limits.over(most, detail, code="too_many_filters", kind=Malformed)
    choices = (dict(zip(given, values, strict=True)) for values in product(*given.values()))
    found = [parse(Filters, choice) for choice in choices]
    possible = [it for it in found if (it.first_day or date.min) <= (it.last_day or date.max)]
    for filters in possible or found:
        require_usable(request, filters)
    return possible


def ignored_in(request: Request, names: Collection[str]) -> list[str]:
    """Return a warning for each parameter that has none of these names."""
    unknown = [name for name in request.query_params if name not in names][:MOST_WARNINGS]
    return [
        f"{name:.80}: There is no such field, so it was ignored. {choose_from(name, names)}"
        for name in unknown
    ]


def require_usable(request: Request, filters: Filters) -> None:
    require_kind(filters.kind, service_of(request).backend.plugins.games)
    if (filters.first_day or date.min) > (filters.last_day or date.max):
        raise Malformed("The day given as from lies after that given as to.", code="days_reversed")


def require_kind(kind: str | None, kinds: Collection[str]) -> None:
    if kind and kind not in kinds:
        raise not_among(kinds, kind, f'"{kind}" is not a game.', code="unknown_kind")


def names_in(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]
