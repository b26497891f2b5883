"""Who may send what to a fixture's game, and whether both sides agree on a member's result.

A member's result counts at once. The other side then confirms or disputes it, and the host can do
either. Neither answer is a move, so an undo takes back the result together with its answers.
"""

from typing import Literal, NamedTuple

from pydantic import Field

from scorelog.domain.corrections import Amended, Renamed, Undo, Voided
from scorelog.domain.errors import NotAllowed, Refused
from scorelog.domain.messages import Command, Event, Value
from scorelog.domain.players import Name

HOSTS_COMMANDS = ("rename", "amend", "void")


class Author(NamedTuple):
    """Whoever sends a command: the host, a member, or else somebody with the game's own key."""

    is_host: bool = False
    member: str | None = None
    own_side: frozenset[str] = frozenset()
    """The ids of a member and of their partner."""
    is_late: bool = False
    """Whether a later round has been played that rests on this game."""


HOST, UMPIRE = Author(is_host=True), Author()


class Confirm(Command):
    """Agree to the result that the other side has entered. The host settles a dispute so."""

    type: Literal["confirm"] = "confirm"


class Dispute(Command):
    """Take a member's result out of its table, until the host settles it."""

    type: Literal["dispute"] = "dispute"
    reason: Name | None = Field(default=None, examples=["The second set was 6-3"])


class Confirmed(Event):
    pass


class Disputed(Event):
    reason: str | None = None


class Agreement(Value):
    """How a result stands that a member has entered."""

    entered_by: str = Field(description="The member who made the latest move.")
    status: Literal["unconfirmed", "confirmed", "disputed"] = "unconfirmed"
    answered_by: str | None = Field(default=None, description="Null if it was the host.")
    reason: str | None = None

    def after(self, answer: Confirmed | Disputed, by: str | None) -> "Agreement":
        status = "confirmed" if isinstance(answer, Confirmed) else "disputed"
        return Agreement(entered_by=self.entered_by, status=status, answered_by=by, **dict(answer))


def answer(
    command: Confirm | Dispute, author: Author, agreement: Agreement | None, finished: bool
) -> list[Event]:
    """Decide a confirmation or a dispute. Saying the same again makes no event."""
    confirms = isinstance(command, Confirm)
    if not (author.is_host or author.member):
        raise only_the_host(command.type)
    if not (agreement and finished):
        if finished and confirms and author.is_host:
            return []
        detail = "Only a result that a member has entered is confirmed or disputed."
        raise Refused(detail, code="nothing_to_confirm")
    if agreement.entered_by in author.own_side:
        detail = "Your side entered this result, so it is for the other side to answer."
        raise NotAllowed(detail, code="own_entry")
    if agreement.status == ("confirmed" if confirms else "disputed"):
        return []
    if author.is_late and not confirms:
        raise _too_late()
    is_members_dispute = agreement.status == "disputed" and agreement.answered_by
    if not (author.is_host or agreement.status == "unconfirmed" or is_members_dispute):
        raise _is_answered()
    return [Disputed(reason=command.reason) if isinstance(command, Dispute) else Confirmed()]


def require_may_play(
    command: Command, author: Author, agreement: Agreement | None, finished: bool
) -> None:
    """Refuse a command that is not for a member or an umpire to send, as the game stands."""
    if command.type in HOSTS_COMMANDS:
        raise only_the_host(command.type)
    takes_back = bool(author.member) and type(command) is Undo
    if agreement and agreement.status not in ("unconfirmed", takes_back and "disputed"):
        raise _is_answered()
    if finished and author.member and not takes_back:
        detail = "This game has its result. Whoever entered it can take it back."
        raise Refused(detail, code="result_is_entered")


def require_may_undo(event: Event, by: str | None, author: Author) -> None:
    """Refuse an undo of the host's corrections, and a member's undo of anybody else's move."""
    if isinstance(event, Renamed | Amended | Voided):
        raise only_the_host("undo")
    if author.member and by not in author.own_side:
        raise NotAllowed("You can take back only what your side entered.", code="not_own_entry")
    if author.is_late:
        raise _too_late()


def only_the_host(type: str) -> NotAllowed:
    detail = f'In a competition\'s game, this "{type}" is only for the host.'
    return NotAllowed(detail, code="only_the_host", type=type)


def _is_answered() -> NotAllowed:
    detail = "This result has been confirmed or disputed, so only the host can change it now."
    return NotAllowed(detail, code="result_is_answered")


def _too_late() -> NotAllowed:
    detail = "A later round has been played since, so only the host can change this result."
    return NotAllowed(detail, code="later_round_played")
