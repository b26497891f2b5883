"""What a member may do in a competition: play their own fixtures, and nothing else."""

from collections.abc import Sequence

from scorelog.domain.agreement import Author
from scorelog.domain.competition.checks import require_playable
from scorelog.domain.competition.results import GameId
from scorelog.domain.competition.situation import Fixture
from scorelog.domain.errors import NotAllowed
from scorelog.services.competitions.reading import Competitions, Current


def as_one_of(now: Current, fixture: Fixture, sides: Sequence[int | None], member: str) -> Author:
    """Return a member as the author of a command for a fixture, among whose sides they must be."""
    for side in filter(None, sides):
        ids = [player.id for player in now.situation.state.entrant(side).players if player.id]
        if member in ids:
            own_side = frozenset(own for id in ids for own in now.directory.ids_of(id))
            return Author(
                member=member, own_side=own_side, is_late=now.situation.is_built_on(fixture)
            )
    raise _not_own()


def as_player_of(competitions: Competitions, game: str, member: str) -> Author:
    """Return a member as the author of a command for a game, which must be their fixture's."""
    id = GameId.parse(game)
    if not (id and (competition := competitions.id_with_tag(id.tag))):
        raise _not_own()
    now = competitions.read(competition)
    if not (sides := now.situation.sides_of(id)):
        raise _not_own()
    author = as_one_of(now, fixture := now.situation.fixture(id.fixture), sides, member)
    now.at.history().require_not_voided()
    require_playable(now.situation, fixture)
    return author


def _not_own() -> NotAllowed:
    return NotAllowed(
        "A member's link is good only for their own fixtures.", code="not_own_fixture"
    )
