"""How far each projection across games has got."""

from pydantic import Field

from scorelog.domain.errors import NotFound, choose_from, some_of
from scorelog.domain.messages import Value
from scorelog.services.base.roster import Edition
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.across.store import Head, Heads, Slot, heads_of
from scorelog.services.store.event_store import seconds_since


class ProjectionReport(Value):
    name: str
    revision: int = Field(description="The one that is served, once any is.")
    keys: int
    behind: int = Field(description="How many appends it has still to take in.")
    lag_seconds: float = Field(description="The age of the oldest of them.")
    rebuilding: bool
    stuck: str | None = Field(description="Why it cannot go on, and on which game.")
    stuck_games: int = Field(default=0, description="How many it lacks, in whole or in part.")


def edition_of(backend: Sources, name: str) -> Edition:
    editions = backend.roster.newest_projections()
    if name not in editions:
        detail = f'There is no projection "{name:.80}". {choose_from(name, editions)}'
        raise NotFound(detail, code="no_such_projection", given=name[:80], known=list(editions))
    return editions[name]


def current(heads: Heads, edition: Edition) -> Head | None:
    """Return the head that shows how far an edition has got: the served one, or else the next."""
    found = (head for head in (heads.served, heads.building) if heads.is_current(head, edition))
    return next(found, None)


def reports(backend: Sources) -> list[ProjectionReport]:
    editions = backend.roster.newest_projections()
    found = heads_of(backend, list(editions))
    return [_report(backend, name, editions[name], heads) for name, heads in found.items()]


def warnings_of(slot: Slot) -> list[str]:
    """Return what a reader of these values must know: that stuck games are missing from them."""
    if not (games := slot.stuck_games()):
        return []
    return [
        f'The projection "{slot.projection}" leaves out stuck games, from the event at which each '
        f"is stuck: {some_of(games)}. `scorelog status` says why."
    ]


def lagging(backend: Sources, *, or_stuck: bool = True) -> bool:
    return any(
        (report.behind or report.rebuilding) and (or_stuck or not report.stuck)
        for report in reports(backend)
    )


def _report(backend: Sources, name: str, edition: Edition, heads: Heads) -> ProjectionReport:
    head = current(heads, edition)
    behind = heads.appends - (head.taken if head else 0)
    is_served = head is not None and head is heads.served
    oldest = backend.store.feed(f"({head.cursor if head else '0-0'}", count=1) if behind else []
    return ProjectionReport(
        name=name,
        revision=(heads.served.edition if heads.served else edition).revision,
        keys=heads.keys,
        # Until it is served, none of what was taken in shows.
        behind=max(behind, 0 if is_served else 1),
        lag_seconds=seconds_since(oldest[0].cursor) if oldest else 0,
        rebuilding=heads.building is not None or not is_served,
        stuck=(head and head.stuck) or (heads.building and heads.building.stuck),
        stuck_games=heads.stuck_games,
    )
