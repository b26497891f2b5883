"""Whether a history could have been played: each command is decided again."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from scorelog.domain.agreement import HOST, Author, Confirm, Confirmed, Dispute, Disputed
from scorelog.domain.corrections import Correction, NameErased, Rename, Renamed, Undone, Voided
from scorelog.domain.errors import ScorelogError, Unreadable
from scorelog.domain.game import Context, Fact, Game
from scorelog.domain.history import History
from scorelog.domain.messages import Event, Opened, describe
from scorelog.domain.players import Player, as_named


class Retrace:
    """Takes a game's facts in order. Raises `Unreadable` at one that could not have followed."""

    def __init__(self, game: Game[Any], undone_to: Container[int] | None = None) -> None:
        self._game, self._undone_to = game, undone_to
        self.history: History[Any] | None = None
        self.first_state: object = None
        self._command: list[Fact] = []
        """The facts of the latest command, which may have made more."""
        self._by: str | None = None

    def take(self, fact: Fact, by: str | None = None) -> None:
        if fact.command == fact.version:
            self.settle()
            self._by = by
        elif not self._command or (fact.command, by) != (self._command[0].version, self._by):
            raise _impossible(fact, "it names a command that did not make it")
        self._command.append(fact)

    def finish(self) -> str:
        """Return the game's summary."""
        last = self._command[-1]
        self.settle()
        assert self.history
        try:
            return self._game.view(self.history.state).summary + " (void)" * self.history.voided
        except Exception as error:
            raise _impossible(last, _cause(error)) from error

    def settle(self) -> None:
        """Decide the latest command again, once it is known to have no more facts."""
        facts, self._command = self._command, []
        try:
            cause = self._apply(facts) if facts else None
        except Exception as error:
            cause = _cause(error)
        if cause:
            raise _impossible(facts[0], cause)

    def _apply(self, facts: Sequence[Fact]) -> str | None:
        """Return what is wrong with one command's facts, if the rules have not raised it."""
        events = [fact.event for fact in facts]
        first, game = events[0], self._game
        if any(isinstance(event, Opened | Correction) for event in events) and len(events) > 1:
            return "an opening, an undo, a void or a rename is a command by itself"
        if isinstance(first, Opened):
            if self.history:
                return "the game was open already"
            self.history, facts = History.begin(game, first), ()
            self.first_state, self.history.undone_to = self.history.state, self._undone_to
        assert self.history, "the game had not been opened"
        if (again := list(_redo(self.history, events, self._by))) != events:
            return f"the rules give {', '.join(map(_spelt, again)):.600}"
        for fact in facts:
            self.history.apply(fact, self._by)
        return None


def _redo(history: History[Any], events: Sequence[Event], by: str | None) -> Sequence[Event]:
    first, redo = events[0], history.game.redo
    if isinstance(first, Undone | NameErased):
        return events  # Applying an undo checks it, and a name can be erased from any game.
    history.require_not_voided()
    if isinstance(first, Confirmed | Disputed):
        command = Dispute(reason=first.reason) if isinstance(first, Disputed) else Confirm()
        author = Author(member=by, own_side=frozenset([by])) if by else HOST
        return history.decide(command, replace(Context.recalling(), author=author))
    if isinstance(first, Renamed):
        names = {"from": as_named(Player(name=first.old)), "to": as_named(first.new)}
        return history.decide(Rename(**names, which=first.which), Context.recalling([first.new]))
    return redo(history.state, events) if redo and not isinstance(first, Voided) else events


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return describe(error.errors())
    if isinstance(error, ScorelogError):
        return str(error)
    return f"the rules make no sense of it, and raise {error!r:.200}"


def _spelt(event: Event) -> str:
    return f"{type(event).__name__} {event.model_dump_json(exclude_none=True)}"


def _impossible(fact: Fact, cause: str) -> Unreadable:
    detail = f"could not have followed: {cause.rstrip('.')}"
    return Unreadable(detail, code="could_not_have_followed", version=fact.version)
