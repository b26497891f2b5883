"""The store's one record of whose links were revoked and who was erased. It holds no name or key.

An erased name must be recognised when a sheet or a backup brings it again. So it is kept as a hash
that is keyed with the stream's sealed secret, which no reply shows.
"""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field

from scorelog.domain.game import Game, Standing
from scorelog.domain.messages import Command, Event, Opened, Opening, Value, View


class Tenure(Value):
    """A time in which a name meant the erased person, in the games that were opened then."""

    name: str
    """The keyed hash of the name."""
    since: str
    until: str
    is_sure: bool = True
    """False if it may as well have meant a namesake, so that its games count for neither."""


class PersonErased(Event):
    """All that it takes to find a person in any stream. It is stored before any is rewritten."""

    number: int
    at: str
    stand_in: str
    ids: tuple[str, ...]
    """Their registrations, if they had any."""
    tenures: tuple[Tenure, ...]
    phrases: tuple[str, ...]
    """The keyed hashes of their names' words, by which these are found in a title."""
    spared: tuple[str, ...] = ()
    """Likewise other people's names that hold one of theirs, or are the same."""


class ErasureFinished(Event):
    number: int
    at: str
    left: tuple[str, ...] = ()
    """What remains for the operator to do."""


class KeysRevoked(Event):
    ids: tuple[str, ...]


class MembershipOpened(Opened):
    pass


class OpenMembership(Opening):
    kind: Literal["membership"] = "membership"
    secret: str


class Record(Command):
    """Store an event as it is. Only scorelog itself writes to this stream."""

    type: Literal["record"] = "record"
    event: PersonErased | ErasureFinished | KeysRevoked


class Membership(Value):
    revocations: dict[str, int] = Field(default={})
    """By a registered player's id, how often their key was revoked."""
    erasures: tuple[PersonErased, ...] = ()
    finished: dict[int, ErasureFinished] = Field(default={})

    @property
    def unfinished(self) -> list[PersonErased]:
        return [erasure for erasure in self.erasures if erasure.number not in self.finished]

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


def evolve(state: Membership, event: PersonErased | ErasureFinished | KeysRevoked) -> Membership:
    if isinstance(event, ErasureFinished):
        return state.changed(finished=state.finished | {event.number: event})
    if isinstance(event, PersonErased):
        state = state.changed(erasures=(*state.erasures, event))
    revoked = {id: state.revocations.get(id, 0) + 1 for id in event.ids}
    return state.changed(revocations=state.revocations | revoked)


def redo(state: Membership, events: Sequence[Event]) -> Sequence[Event]:
    return events[:1]


MEMBERSHIP = Game(
    opening=OpenMembership,
    opened=MembershipOpened,
    commands=Record,
    events=PersonErased | ErasureFinished | KeysRevoked,
    state=Membership,
    open=lambda opening, context: MembershipOpened(kind=opening.kind, sealed=opening.secret),
    initial=lambda opened: Membership(),
    decide=lambda state, command, context: [command.event],
    evolve=evolve,
    view=lambda state: View(summary="Revoked links and erased people"),
    standing=lambda state: Standing(),
    redo=redo,
)
